package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/plangate/plangate/evaluation/memory"
)

const adviceToSort = "write it unit after unit, episode after episode, and by time"

// A sortedTable is another table's rows in order. It keeps them as sorted parts, all
// but the last in a temporary file, and merges those each time it is poured.
type sortedTable struct {
	ranking   ranking
	texts     dictionary
	unplaced  tally
	partBytes int
	// spillBytes bounds the spool.
	spillBytes int64
	pending    []byte
	parts      []*io.SectionReader
	spool      spool
	held       *memory.Item
}

func (t *sortedTable) close() {
	t.spool.close()
	t.held.Release()
}

// load reads the table twice: for the order of its runs, then for its rows.
func (t *sortedTable) load(ctx context.Context, from table) (err error) {
	if _, err = from.pour(ctx, &meter{to: &t.ranking, item: t.held}); err != nil {
		return err
	}
	t.ranking.settle()
	if t.unplaced, err = from.pour(ctx, &meter{to: t, item: t.held}); err != nil {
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
		for place, text := range b.texts[i*texts:][:texts] {
			if words = append(words, float64(t.texts.number(text))); t.texts.bytes > maxSortedTextBytes {
				return &InputError{Source: t.ranking.shape.source, Row: r.line, Column: t.ranking.shape.texts[place], Problem: fmt.Sprintf(
					"passes the limit of %d MiB of distinct actions and contexts in a log that must be sorted; %s", maxSortedTextBytes>>20, adviceToSort)}
			}
		}
		t.pending = appendRecord(t.pending, t.ranking.index[runKey{r.unit, r.episode}], r, words)
		if len(t.pending) >= t.partBytes {
			if err := t.spill(r.line); err != nil {
				return err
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

// spill writes out the pending records, of which the last is that of a line.
func (t *sortedTable) spill(line int64) error {
	start := t.spool.size
	if start+int64(len(t.pending)) > t.spillBytes {
		return &InputError{Source: t.ranking.shape.source, Row: line, Problem: fmt.Sprintf(
			"passes the limit of %d GiB for the temporary file of a log that must be sorted; %s", maxSpillBytes>>30, adviceToSort)}
	}
	n, err := t.spool.Write(t.sortPending())
	if err != nil {
		return t.failed(err)
	}
	t.parts = append(t.parts, io.NewSectionReader(t.spool.file, start, int64(n)))
	return nil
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
