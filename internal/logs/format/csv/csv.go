package csv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/plangate/plangate/internal/background"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// Read reads cells that are separated by commas, semicolons, tabs or bars.
func Read(_ context.Context, in *format.Input) error {
	text := in.Text()
	top, err := objects.Fill(text, nil, format.MaxRowBytes)
	if err != nil && (!errors.Is(err, io.EOF) || len(bytes.TrimSpace(top)) == 0) {
		return objects.IgnoreEOF(err)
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
	h.DecimalCommas = h.separator == ';'
	h.fewest = h.needed(in.Wanted.Ignore)
	above := headingOf(top[:h.end])
	in.Preview = h.previewer(top, above)
	l, err := in.Begin(h.Header)
	if err != nil && in.Lacks(h.Names) && bytes.Contains(top, []byte("\n{\"")) {
		return h.CellFault(0, format.Absent, "has lines of JSON below other text; set logs.format to JSONLines, and say which lines are rows in logs.match")
	}
	if err != nil {
		return err
	}
	if strings.ContainsRune(strings.Join(h.Names, ""), '\r') {
		return h.Fault("", format.BareReturns)
	}
	chunks := in.Chunks(io.MultiReader(bytes.NewReader(top[h.end:]), text), 1+format.CountLines(top[:h.end]), rowsEnd)
	if err := in.Resume(chunks); err != nil {
		return err
	}
	next := func(p *parser) bool {
		p.Start(l)
		p.separator, p.heading, p.fewest, p.Err = h.separator, above, h.fewest, chunks.Next(&p.chunk)
		return p.Err == nil
	}
	parse := func(p *parser) {
		// A failure to read explains whatever the parser makes of the rest.
		p.Err = cmp.Or(objects.IgnoreEOF(p.Err), objects.Guard(in.Name, p.parse))
	}
	for p := range background.Ahead(2*in.Workers, next, parse) {
		if err := in.Write(&p.Parser); err != nil {
			return err
		}
	}
	return nil
}

// rowsEnd is the offset after the last line's end that is outside quotes, or 0.
func rowsEnd(text []byte) int {
	quotes := bytes.Count(text, []byte{'"'})
	for end := len(text); ; {
		newline := bytes.LastIndexByte(text[:end], '\n')
		quotes -= bytes.Count(text[newline+1:end], []byte{'"'})
		if quotes%2 == 0 {
			return newline + 1
		}
		end = newline
	}
}
