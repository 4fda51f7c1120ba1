package extsort

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A Table is another table's rows in order. It keeps them as sorted parts, all
// but the last in a temporary file, and merges those each time it is scanned.
type Table struct {
	ranking   ranking
	texts     dictionary
	partBytes int
	// spillBytes bounds the temporary file.
	spillBytes int64
	pending    []byte
	parts      []*io.SectionReader
	file       objects.TempFile
	held       *memory.Item
}

// Sort reads the rows that scan gives, twice, and sorts up to partBytes of them in memory at a time. The caller must close the table.
func Sort(ctx context.Context, partBytes int, scan func(table.Sink) error) (*Table, error) {
	t := &Table{partBytes: partBytes, spillBytes: maxSpillBytes, held: table.NewMemoryItem(ctx)}
	if err := t.load(scan); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close removes the temporary file, and releases the memory.
func (t *Table) Close() {
	t.file.Close()
	t.held.Release()
}

// load reads its rows twice: for the order of its runs, then for its rows.
func (t *Table) load(scan func(table.Sink) error) error {
	if err := scan(table.Metered(&t.ranking, t.held)); err != nil {
		return err
	}
	t.ranking.sort()
	if err := scan(table.Metered(loader{t}, t.held)); err != nil {
		return err
	}
	last := t.sortPending()
	t.parts, t.pending = append(t.parts, io.NewSectionReader(bytes.NewReader(last), 0, int64(len(last)))), nil
	return nil
}

// A loader is the sink that adds rows to a table, once their runs are ranked.
type loader struct{ *Table }

func (loader) Begin(table.Shape) {}

func (t loader) Write(b table.Batch) error {
	width, texts := t.ranking.shape.Width, len(t.ranking.shape.Texts)
	var words []float64
	for i, r := range b.Rows {
		words = append(words[:0], b.Values[i*width:][:width]...)
		for place, text := range b.Texts[i*texts:][:texts] {
			if words = append(words, float64(t.texts.number(text))); t.texts.bytes > maxSortedTextBytes {
				return &objects.InputError{Source: t.ranking.shape.Source, Row: r.Line, Column: t.ranking.shape.Texts[place], Problem: fmt.Sprintf(
					"passes the limit of %d MiB of distinct actions and contexts in a log that must be sorted; %s", maxSortedTextBytes>>20, table.AdviceToOrder)}
			}
		}
		t.pending = appendRecord(t.pending, t.ranking.index[runKey{r.Unit, r.Episode}], r, words)
		if len(t.pending) >= t.partBytes {
			if err := t.spill(r.Line); err != nil {
				return err
			}
		}
	}
	return nil
}

// sortPending empties the pending records, and returns them in order.
func (t *Table) sortPending() []byte {
	records := slices.Collect(slices.Chunk(t.pending, recordBytes(t.ranking.shape)))
	slices.SortFunc(records, func(a, b []byte) int { return record(a).compare(b) })
	t.pending = t.pending[:0]
	return slices.Concat(records...)
}

// spill writes out the pending records, of which the last is that of a line.
func (t *Table) spill(line int64) error {
	start := t.file.Size()
	if start+int64(len(t.pending)) > t.spillBytes {
		return &objects.InputError{Source: t.ranking.shape.Source, Row: line, Problem: fmt.Sprintf(
			"passes the limit of %d GiB for the temporary file of a log that must be sorted; %s", maxSpillBytes>>30, table.AdviceToOrder)}
	}
	n, err := t.file.Write(t.sortPending())
	if err != nil {
		return t.failed(err)
	}
	t.parts = append(t.parts, io.NewSectionReader(&t.file, start, int64(n)))
	return nil
}

func (t *Table) failed(err error) error {
	return &objects.UnavailableError{Source: t.ranking.shape.Source, Err: fmt.Errorf("sorting its rows in a temporary file: %w", err)}
}

// A cursor is a part's least record that is not yet scanned.
type cursor struct {
	record record
	rest   *bufio.Reader
}

// Scan gives every row to the sink, in order.
func (t *Table) Scan(ctx context.Context, to table.Sink) error {
	to.Begin(t.ranking.shape)
	// queue is kept in order, least record first.
	var queue []cursor
	advance := func(c cursor) error {
		if _, err := io.ReadFull(c.rest, c.record); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return t.failed(err)
		}
		i, _ := slices.BinarySearchFunc(queue, c, func(a, b cursor) int { return a.record.compare(b.record) })
		queue = slices.Insert(queue, i, c)
		return nil
	}
	for _, part := range t.parts {
		rest := bufio.NewReaderSize(io.NewSectionReader(part, 0, part.Size()), int(min(part.Size(), mergeBytes)))
		if err := advance(cursor{make(record, recordBytes(t.ranking.shape)), rest}); err != nil {
			return err
		}
	}
	var b table.Batch
	for len(queue) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		for b.Reset(); len(queue) > 0 && len(b.Rows) < batchRows; {
			least := queue[0]
			least.record.appendTo(&b, t.ranking.runs, t.ranking.shape.Width, t.texts.all)
			queue = slices.Delete(queue, 0, 1)
			if err := advance(least); err != nil {
				return err
			}
		}
		if err := to.Write(b); err != nil {
			return err
		}
	}
	return nil
}

// Bytes counts the pending records twice, since sorting copies them, and a buffer for merging each part.
func (t loader) Bytes() int {
	return t.ranking.Bytes() + t.texts.bytes + 2*cap(t.pending) + mergeBytes*len(t.parts)
}
