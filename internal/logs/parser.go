package logs

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A parser turns one chunk after another into a batch.
type parser struct {
	layout
	chunk   chunk
	numbers numberParser
	dates   dateParser

	// For a typed format, typed is the row being parsed, used has the places that are read,
	// labels says which of those are read as text, and pending counts the batch's rows.
	typed   []cell
	used    []int
	labels  []bool
	pending int

	// batch holds the rows above the first fault, which is err.
	batch batch
	tally tally
	err   error
}

func (p *parser) parse(c chunk) error {
	p.chunk, p.numbers, p.tally = c, newNumberParser(c.text), tally{}
	p.batch.reset()
	return p.parseRows()
}

func (p *parser) parseRows() error {
	text := p.chunk.text
	r := newCSVReader(text, p.separator)
	for {
		start := r.InputOffset()
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var line int
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			line = malformed.StartLine
		} else {
			line, _ = r.FieldPos(0)
		}
		at := p.chunk.firstLine + int64(line) - 1
		raw := bytes.TrimLeft(text[start:r.InputOffset()], "\r\n")
		switch {
		case errors.Is(err, csv.ErrBareQuote):
			return p.cellFault(at, absent, `has a quote inside a cell; put the cell in quotes and write that quote as ""`)
		case len(raw) > maxRowBytes:
			return p.cellFault(at, absent, fmt.Sprintf("is longer than the limit of %d bytes, or has a quote that never closes", maxRowBytes))
		case err == nil && !slices.ContainsFunc(cells, hasText):
		case p.unfinished(raw, cells):
			if err := p.parseUnfinished(at, cells, err == nil); err != nil {
				return err
			}
		case err != nil:
			return p.cellFault(at, absent, "has a quote that does not close at the end of its cell")
		case len(cells) != len(p.names):
			return p.ragged(at, len(cells))
		default:
			if err := p.parseRow(at, cells); err != nil {
				return err
			}
		}
	}
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

// unfinished reports whether a row is the file's last, has no line's end, and so may
// lack part of a cell that is wanted: "0.12" could be the start of "0.125e-3".
func (p *parser) unfinished(raw []byte, cells []string) bool {
	last := raw[len(raw)-1]
	if last == '\n' || last == '\r' || bytes.IndexByte(raw, '\n') >= 0 {
		return false
	}
	if len(cells) != len(p.names) {
		return len(cells) < len(p.names)
	}
	place := len(cells) - 1
	return last != '"' && p.uses(place) && !p.ending.isWhole(cells, p.separator, p.isLabel(place))
}

// parseUnfinished keeps the states of an unfinished row, as the last of its run, if only
// actions are in doubt. Otherwise it skips the row.
func (p *parser) parseUnfinished(line int64, cells []string, wellFormed bool) error {
	p.tally.hasUnended = true
	actions := p.values[p.observed:]
	for place := len(cells) - 1; wellFormed && place < len(p.names); place++ {
		wellFormed = !p.uses(place) || slices.Contains(actions, place)
	}
	if !wellFormed {
		p.tally.skipped.Unfinished++
		return nil
	}
	kept := make([]string, len(p.names))
	copy(kept, cells)
	for _, place := range actions {
		kept[place] = ""
	}
	firstEmpty := p.tally.firstEmpty
	err := p.parseRow(line, kept)
	p.tally.firstEmpty = firstEmpty // These cells were not empty in the log.
	return err
}

func (p *parser) ragged(line int64, cells int) error {
	counts := fmt.Sprintf("the row has %d cells where the header has %d", cells, len(p.names))
	if cells < len(p.names) {
		return p.cellFault(line, cells, "has no cell: "+counts)
	}
	return p.cellFault(line, len(p.names)-1, fmt.Sprintf("is not the last cell: %s; put a cell that holds %q in quotes", counts, p.separator))
}
