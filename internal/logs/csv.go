package logs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// readCSV reads cells that are separated by commas, semicolons, tabs or bars.
func readCSV(_ context.Context, in *input) error {
	text := in.text()
	top, err := fill(text, nil, maxRowBytes)
	if err != nil && (!errors.Is(err, io.EOF) || len(bytes.TrimSpace(top)) == 0) {
		return unlessEOF(err)
	}
	if bytes.IndexByte(top, '\n') < 0 && bytes.IndexByte(top, '\r') >= 0 {
		// The lines end in bare carriage returns, as a spreadsheet on a Mac can save them.
		top, text = bytes.ReplaceAll(top, []byte("\r"), []byte("\n")), transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		}))
	}
	h, err := headerOf(in, top)
	if err != nil {
		return err
	}
	l, err := in.rows.locate(h)
	if err != nil {
		return err
	}
	if strings.ContainsRune(strings.Join(h.names, ""), '\r') {
		return h.fault("", bareReturns)
	}
	l.ending = ending{sealed: in.sealed, growing: in.growing, sample: top[h.end:]}
	chunks := &chunker{r: io.MultiReader(bytes.NewReader(top[h.end:]), text), size: in.rows.tuning.chunkBytes, line: 1 + countLines(top[:h.end])}
	for p := range parseAll(&l, chunks, in.rows.tuning.workers) {
		if err := in.rows.take(&p.parser); err != nil {
			return err
		}
	}
	return nil
}

func headerOf(in *input, top []byte) (header, error) {
	h := header{source: in.name, rename: in.wanted.Rename}
	if len(in.wanted.Header) > 0 {
		return h.given(top, in.wanted.Header)
	}
	if h = h.search(top, in.wanted.required()); len(h.names) == 0 || h.end == maxRowBytes {
		return h, &InputError{Source: in.name, Problem: fmt.Sprintf("has no CSV header in its first %d bytes; the limit for a line is %d", len(top), maxRowBytes)}
	}
	return h, nil
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// parseAll parses several chunks at once, and yields their parsers in the file's
// order. No goroutine outlives the loop over it.
func parseAll(l *layout, chunks *chunker, workers int) iter.Seq[*csvParser] {
	return ahead(2*workers, func(p *csvParser) bool {
		p.start(l)
		p.err = guarded(l.source, func() (err error) {
			p.chunk, err = chunks.next(p.chunk.text)
			return err
		})
		return p.err == nil
	}, func(p *csvParser) {
		// A failure to read explains whatever the parser makes of the rest.
		unread := unlessEOF(p.err)
		p.err = cmp.Or(unread, guarded(l.source, p.parse))
	})
}
