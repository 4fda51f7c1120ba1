package logs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A csvTable is the rows of a CSV file, in the file's order.
type csvTable struct {
	snapshot *snapshot
	wanted   selection
	tuning   tuning
}

func (t csvTable) pour(ctx context.Context, to sink) (Skipped, error) {
	var all tally
	err := t.snapshot.read(ctx, func(raw io.Reader) error {
		layout, chunks, err := t.readHeader(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return err
		}
		to.begin(layout.shape())
		for p := range parseAll(layout, chunks, t.tuning.workers) {
			if err := to.take(p.batch); err != nil {
				return err
			}
			if p.err != nil {
				return p.err
			}
			all.merge(p.tally)
		}
		return all.check(layout)
	})
	return all.skipped, err
}

// readHeader returns the file's layout, and the text below its header.
func (t csvTable) readHeader(text io.Reader) (layout, *chunker, error) {
	source := t.snapshot.source.Name
	top, err := fill(text, nil, maxRowBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return layout{}, nil, err
	}
	if len(bytes.TrimSpace(top)) == 0 {
		return layout{}, nil, &InputError{Source: source, Problem: "is empty; a log needs a header and a row for each step", Empty: true}
	}
	h := findHeader(source, top, t.wanted.required())
	if len(h.names) == 0 || h.end == maxRowBytes {
		return layout{}, nil, &InputError{Source: source, Problem: fmt.Sprintf("has no CSV header in its first %d bytes", len(top))}
	}
	l, err := h.locate(t.wanted)
	if err == nil && strings.ContainsRune(strings.Join(h.names, ""), '\r') {
		err = h.fault("", bareReturns)
	}
	below := io.MultiReader(bytes.NewReader(top[h.end:]), text)
	return l, &chunker{r: below, size: t.tuning.chunkBytes, line: 1 + countLines(top[:h.end])}, err
}

// parseAll parses several chunks at once, and yields their parsers in the file's
// order. No goroutine outlives the loop over it.
func parseAll(l layout, chunks *chunker, workers int) iter.Seq[*parser] {
	return func(yield func(*parser) bool) {
		idle, busy := make(chan *parser, 2*workers), make(chan *parser, 2*workers)
		for range cap(idle) {
			idle <- &parser{layout: l, done: make(chan struct{}, 1)}
		}
		var running sync.WaitGroup
		defer running.Wait()
		defer close(idle)
		running.Go(func() {
			defer close(busy)
			for p := range idle {
				c, err := chunks.next(p.chunk.text)
				running.Go(func() {
					if p.parse(c); err != nil && !errors.Is(err, io.EOF) {
						p.err = err
					}
					p.done <- struct{}{}
				})
				if busy <- p; err != nil {
					return
				}
			}
		})
		for p := range busy {
			if <-p.done; !yield(p) {
				return
			}
			idle <- p
		}
	}
}
