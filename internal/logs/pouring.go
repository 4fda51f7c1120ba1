package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation/memory"
)

// sniffBytes is how much of an object a format may see to claim it.
const sniffBytes = 64 << 10

// An objectTable is the rows of a source's objects, one object after another.
type objectTable struct {
	snapshot *snapshot
	wanted   selection
	tuning   tuning
}

// A pouring is one pass over an objectTable.
type pouring struct {
	objectTable
	to      sink
	volume  volume
	content *bufio.Reader
	// index is the object being read, and marks are those of its numbers.
	index int
	marks decimalMarks
	// first is the layout that gave the log its shape, and last the latest.
	first, last *layout
	all         tally
	// held counts what is kept of the objects and the decompression window, and parsing the rows under way.
	held, parsing       *memory.Item
	window, mostParsing int
}

func (t objectTable) pour(ctx context.Context, to sink) (tally, error) {
	if err := t.snapshot.list(ctx); err != nil {
		return tally{}, err
	}
	p := &pouring{objectTable: t, to: to, content: bufio.NewReaderSize(nil, sniffBytes), held: newItem(ctx), parsing: newItem(ctx)}
	defer p.held.Release()
	defer p.parsing.Release()
	for i, o := range t.snapshot.objects {
		p.index, p.marks = i, decimalMarks{}
		err := guarded(o.Name, func() error {
			return o.read(ctx, func(raw io.Reader) error { return p.pourObject(ctx, o, raw) })
		})
		if err != nil {
			return tally{}, err
		}
		if o.Name != t.snapshot.source.Name {
			o.copied.close() // Only a log's one file may stay on disk, or that in which a scan stopped.
		}
	}
	p.all.lack = p.all.check(t.snapshot.source.Name, p.first)
	return p.all, nil
}

func (p *pouring) pourObject(ctx context.Context, o *pinned, raw io.Reader) error {
	expanded, err := p.volume.expand(o.Name, raw)
	if err != nil {
		return err
	}
	defer func() { _ = expanded.Close() }()
	p.window = expanded.window
	if err := p.holdObject(); err != nil {
		return err
	}
	p.content.Reset(expanded)
	top, err := p.content.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err != nil && len(bytes.TrimSpace(top)) == 0 {
		return nil
	}
	f, err := formatOf(o.Name, p.wanted.Format, top)
	if err != nil {
		return err
	}
	random := access{object: o, stored: raw, content: p.content, compressed: expanded.compression != ""}
	defer random.copied.close()
	in := &input{
		name: o.Name, content: p.content, wanted: p.wanted, rows: p,
		sealed: expanded.compression != "", growing: o.growing && expanded.compression == "",
		random: random.open,
	}
	unfinished := p.all.skipped.Unfinished
	if err := f.read(ctx, in); err != nil {
		return random.explain(err)
	}
	// The checksums are at the end, however much of the object its format needed.
	if err := skip(p.content, maxLogBytes+1); err != nil || p.last == nil {
		return err
	}
	if p.all.skipped.Unfinished > unfinished && p.last.time == absent && !p.wanted.everyRow {
		p.all.hole = &InputError{Source: o.Name, Problem: "ends in a line that may be cut short, and with no time column the next file " +
			"would seem to follow the row before it; finish the line with a newline, or remove it"}
	}
	return p.marks.check(*p.last)
}

// skip passes over n bytes, or as many as there are.
func skip(content *bufio.Reader, n int64) (err error) {
	for ; n > 0 && err == nil; n -= math.MaxInt32 {
		_, err = content.Discard(int(min(n, math.MaxInt32)))
	}
	return unlessEOF(err)
}

// locate finds the wanted columns in a header. The first gives the log its shape, which the others must share.
func (p *pouring) locate(h header) (layout, error) {
	l, err := h.locate(p.wanted)
	if err != nil {
		return l, err
	}
	l.lineBase = int64(p.index) << lineBits
	if p.last = &l; p.first == nil {
		p.first = &l
		s := l.shape()
		s.source, s.objects = p.snapshot.source.Name, p.snapshot.objects
		p.to.begin(s)
	}
	optional := func(l *layout) []string { return l.namesOf(slices.Concat([]int{l.time, l.unit, l.episode}, l.texts)) }
	have := optional(&l)
	for i, first := range optional(p.first) {
		if (first == "") != (have[i] == "") {
			return l, h.fault(first+have[i], fmt.Sprintf("is in only one of this file and %s; give every file of a log the same columns", p.first.source))
		}
	}
	return l, nil
}

// take hands on a parser's rows, and then returns the fault that it met below them.
func (p *pouring) take(from *parser) error {
	if p.all.hole != nil && len(from.batch.rows) > 0 {
		return p.all.hole
	}
	if err := cmp.Or(p.holdObject(), p.holdParsers(from)); err != nil {
		return err
	}
	if err := p.to.take(from.batch); err != nil {
		return err
	}
	if from.tally.firstEmpty.line > 0 && p.all.empty == nil {
		at := from.tally.firstEmpty
		p.all.empty = &InputError{Source: from.source, Row: at.line, Column: from.name(at.place)}
	}
	p.all.merge(from.tally)
	p.marks.merge(from.numbers.marks)
	return from.err
}

func (p *pouring) holdObject() error {
	return hold(p.held, p.snapshot.bytes(p.tuning.keepBytes)+p.window,
		InputError{Source: p.snapshot.objects[p.index].Name, Problem: "name fewer files, and compress them without --long or --ultra"})
}

// holdParsers counts each of the parsers under way as large as the largest so far.
func (p *pouring) holdParsers(one *parser) error {
	bytes := 2 * p.tuning.workers * (one.batch.bytes() + 16*cap(one.cells) + one.textBytes)
	if bytes <= p.mostParsing || len(one.batch.rows) == 0 {
		return nil
	}
	p.mostParsing = bytes
	return hold(p.parsing, bytes, InputError{Source: one.source, Row: one.batch.rows[0].line & lineMask, Problem: "write shorter rows"})
}
