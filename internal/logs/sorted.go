package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A sortedTable is another table's rows in order. It keeps them as sorted parts, all
// but the last in a temporary file, and merges those each time it is poured.
type sortedTable struct {
	ranking   ranking
	texts     dictionary
	unplaced  tally
	partBytes int
	pending   []byte
	parts     []*io.SectionReader
	spool     spool
}

// load reads the table twice: for the order of its runs, then for its rows.
func (t *sortedTable) load(ctx context.Context, from table) (err error) {
	if _, err = from.pour(ctx, &t.ranking); err != nil {
		return err
	}
	t.ranking.settle()
	if t.unplaced, err = from.pour(ctx, t); err != nil {
		return err
	}
	last := t.sortPending()
	t.parts, t.pending = append(t.parts, io.NewSectionReader(bytes.NewReader(last), 0, int64(len(last)))), nil
	return nil
}

func (t *sortedTable) begin(shape) {}

func (t *sortedTable) take(b batch) error {
	width, texts := t.ranking.shape.width, len(t.ranking.shape.texts)
	var words []float64
	for i, r := range b.rows {
		words = append(words[:0], b.values[i*width:][:width]...)
		for _, text := range b.texts[i*texts:][:texts] {
			words = append(words, float64(t.texts.number(text)))
		}
		if t.texts.bytes > maxSortedTextBytes {
			return &InputError{Source: t.ranking.shape.source, Row: r.line, Problem: fmt.Sprintf(
				"passes the limit of %d MiB of distinct actions and contexts in a log that must be sorted; write it unit after unit, episode after episode, and by time", maxSortedTextBytes>>20)}
		}
		t.pending = appendRecord(t.pending, t.ranking.index[runKey{r.unit, r.episode}], r, words)
		if len(t.pending) >= t.partBytes {
			if err := t.spill(); err != nil {
				return t.failed(err)
			}
		}
	}
	return nil
}

// sortPending empties the pending records, and returns them in order.
func (t *sortedTable) sortPending() []byte {
	records := slices.Collect(slices.Chunk(t.pending, recordBytes(t.ranking.shape)))
	slices.SortFunc(records, func(a, b []byte) int { return record(a).compare(b) })
	t.pending = t.pending[:0]
	return slices.Concat(records...)
}

func (t *sortedTable) spill() error {
	start := t.spool.size
	n, err := t.spool.Write(t.sortPending())
	t.parts = append(t.parts, io.NewSectionReader(t.spool.file, start, int64(n)))
	return err
}

func (t *sortedTable) failed(err error) error {
	return &UnavailableError{Source: t.ranking.shape.source, Err: fmt.Errorf("sorting its rows in a temporary file: %w", err)}
}

// A cursor is a part's least record that is not yet poured.
type cursor struct {
	record record
	rest   *bufio.Reader
}

func (t *sortedTable) pour(ctx context.Context, to sink) (tally, error) {
	to.begin(t.ranking.shape)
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
		rest := bufio.NewReaderSize(io.NewSectionReader(part, 0, part.Size()), int(min(part.Size(), pageBytes)))
		if err := advance(cursor{make(record, recordBytes(t.ranking.shape)), rest}); err != nil {
			return tally{}, err
		}
	}
	var b batch
	for len(queue) > 0 {
		if err := ctx.Err(); err != nil {
			return tally{}, err
		}
		for b.reset(); len(queue) > 0 && len(b.rows) < blockRows; {
			least := queue[0]
			least.record.appendTo(&b, t.ranking.runs, t.ranking.shape.width, t.texts.all)
			queue = slices.Delete(queue, 0, 1)
			if err := advance(least); err != nil {
				return tally{}, err
			}
		}
		if err := to.take(b); err != nil {
			return tally{}, err
		}
	}
	return t.unplaced, nil
}
