package format

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A Table is the rows of a snapshot's objects, one object after another.
type Table struct {
	Snapshot *objects.Snapshot
	// Formats are those to choose from, in the order of preference.
	Formats []Format
	Wanted  Selection
	// ChunkBytes is how much text is parsed at a time, by each of so many workers.
	ChunkBytes, Workers int
	// From has the objects of which only the rows after a bookmark are wanted.
	From Bookmarks
}

// A scan is one pass over the objects.
type scan struct {
	Table
	to table.Sink
	// content is the object being read, index its place in the snapshot, and marks are those of its numbers.
	content *objects.Content
	index   int
	marks   cells.DecimalMarks
	// resumed names the last object that was read from its bookmark on.
	resumed string
	// first is the layout that gave the log its shape, and last the latest.
	first, last *Layout
	all         Stats
	clocks      clockChange
	booleans    *booleanCheck
	breaks      *table.Breaks

	// held counts what is kept of the objects and the decompression window, and parsing the rows under way.
	held, parsing *memory.Item
	mostParsing   int
}

// Scan gives every row to the sink, and counts those that have no place in a run.
func (t Table) Scan(ctx context.Context, to table.Sink) (Stats, error) {
	s := &scan{Table: t, to: to, breaks: new(table.Breaks), held: table.NewMemoryItem(ctx), parsing: table.NewMemoryItem(ctx)}
	s.all.Bookmarks, s.booleans = Bookmarks{}, &booleanCheck{numbers: map[series]float64{}}
	defer s.held.Release()
	defer s.parsing.Release()
	err := t.Snapshot.ReadAll(ctx, func(index int, c *objects.Content) error {
		s.content, s.index, s.marks = c, index, cells.DecimalMarks{}
		if err := s.readObject(ctx); err != nil || t.From[c.Name] == nil || s.resumed == c.Name {
			return err
		}
		return objects.Unavailable(c.Name, errNotResumed)
	})
	if err == nil {
		err = s.clocks.check()
	}
	if err != nil {
		return Stats{}, err
	}
	s.all.Plans.Source, s.all.Plans.Logger = t.Snapshot.Name(), t.Wanted.Logger
	s.all.NoRows = s.all.check(t.Snapshot.Name(), s.first)
	return s.all, nil
}

func (s *scan) readObject(ctx context.Context) error {
	if err := s.reserveObject(); err != nil {
		return err
	}
	top, err := s.content.Peek(objects.PeekBytes)
	if objects.IgnoreEOF(err) != nil || err != nil && len(bytes.TrimSpace(top)) == 0 {
		return objects.IgnoreEOF(err)
	}
	f, err := choose(s.Formats, s.content.Name, s.Wanted.Format, top)
	if err != nil {
		return err
	}
	plain := isPlainText(top)
	in := &Input{Content: s.content, Wanted: s.Wanted, Workers: s.Workers, scan: s}
	if err := f.Read(ctx, in); err != nil {
		return err
	}
	if in.lines != nil && in.lines.waiting() {
		s.skipUnfinished()
	}
	// The checksums are at the end, however much of the object its format needed.
	if err := s.content.Skip(math.MaxInt64); err != nil || s.last == nil {
		return err
	}
	if plain {
		s.leaveBookmark(in)
	}
	return s.last.checkMarks(s.marks)
}

// skipUnfinished counts a last line that waits for its end.
func (s *scan) skipUnfinished() {
	if s.all.Skipped.Unfinished++; s.last != nil && s.last.time == Absent && !s.Wanted.KeepEveryRow {
		s.all.Truncated = &objects.InputError{Source: s.content.Name, Problem: "ends in a line that may be cut short, and with no time column the next file " +
			"would seem to follow the row before it; finish the line with a newline, or remove it"}
	}
}

// Begin takes the layout of the object being read.
func (s *scan) Begin(l *Layout) error {
	l.lineBase = table.JoinLine(s.index, 0)
	if s.last = l; s.first == nil {
		s.first = l
		shape := l.shape()
		shape.Source, shape.Objects, shape.Breaks = s.Snapshot.Name(), s.Snapshot.Names(), s.breaks
		s.to.Begin(shape)
	}
	optional := func(l *Layout) []string {
		return l.namesOf(slices.Concat([]int{l.time, l.unit, l.episode, l.plan}, l.texts))
	}
	have := optional(l)
	for i, first := range optional(s.first) {
		if (first == "") != (have[i] == "") {
			return l.Fault(first+have[i], fmt.Sprintf("is in only one of this file and %s; give every file of a log the same columns", s.first.source))
		}
	}
	return nil
}

func (s *scan) Write(from *Parser) error {
	if s.all.Truncated != nil && len(from.batch.Rows) > 0 {
		return s.all.Truncated
	}
	if err := cmp.Or(s.reserveObject(), s.reserveParsers(from)); err != nil {
		return err
	}
	if err := s.order(from); err != nil {
		return err
	}
	if err := s.to.Write(from.batch); err != nil {
		return err
	}
	if at := from.stats.firstEmpty; at.Line > 0 && s.all.empty == nil {
		s.all.empty = &objects.InputError{Source: from.source, Row: at.Line, Column: from.ColumnName(at.Place)}
	}
	s.all.merge(from.stats)
	s.marks.Merge(from.numbers.Marks)
	return cmp.Or(s.booleans.add(from), from.Err)
}

// order applies to a parser's rows what depends on those before them.
func (s *scan) order(from *Parser) error {
	if s.breaks.Add(from.breaks); s.breaks.Len() > maxBreaks {
		return from.CellFault(0, Absent, fmt.Sprintf("passes the limit of %d repeated headers and lines of text in a log without time; name a time column in logs.columns.time", maxBreaks))
	}
	if len(from.batch.Rows) == 0 || from.time == Absent || from.location == nil {
		return nil
	}
	return s.clocks.settle(from)
}

func (s *scan) reserveObject() error {
	return table.Reserve(s.held, s.Snapshot.Bytes()+s.content.WindowBytes,
		objects.InputError{Source: s.content.Name, Problem: "name fewer files, and compress them without --long or --ultra"})
}

// reserveParsers counts each of the parsers under way as large as the largest so far.
func (s *scan) reserveParsers(one *Parser) error {
	size := 2 * s.Workers * (one.batch.Bytes() + 16*cap(one.cells) + one.TextBytes)
	if size <= s.mostParsing || len(one.batch.Rows) == 0 {
		return nil
	}
	s.mostParsing = size
	_, line := table.SplitLine(one.batch.Rows[0].Line)
	return table.Reserve(s.parsing, size, objects.InputError{Source: one.source, Row: line, Problem: "write shorter rows"})
}
