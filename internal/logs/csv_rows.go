package logs

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A csvParser turns one chunk of CSV after another into a batch.
type csvParser struct {
	parser
	chunk chunk
}

func (p *csvParser) parse() error {
	text := p.chunk.text
	p.numbers, p.textBytes = newNumberParser(text), cap(text)+len(text)
	r := newCSVReader(text, p.separator)
	if bytes.IndexByte(text, '"') < 0 {
		r.LazyQuotes, r.TrimLeadingSpace = true, false // The reader need not look for a quote in each cell, or before it.
	}
	for {
		start := r.InputOffset()
		cells, err := r.Read()
		var line int
		if err == nil {
			line, _ = r.FieldPos(0)
		} else if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			line = malformed.StartLine
		} else {
			return unlessEOF(err)
		}
		at := p.chunk.firstLine + int64(line) - 1
		raw := text[start:r.InputOffset()]
		if raw[0] == '\r' || raw[0] == '\n' {
			raw = bytes.TrimLeft(raw, "\r\n")
		}
		switch {
		case err != nil && errors.Is(err, csv.ErrBareQuote):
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
			if err := p.parseTexts(at, cells); err != nil {
				return err
			}
		}
	}
}

func (p *csvParser) parseTexts(line int64, cells []string) error {
	for _, place := range p.used {
		p.cells[place].text = strings.TrimSpace(cells[place])
	}
	return p.parseRow(line)
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

// unfinished reports whether a row is the file's last, has no line's end, and so may
// lack part of a cell that is wanted: "0.12" could be the start of "0.125e-3".
func (p *csvParser) unfinished(raw []byte, cells []string) bool {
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
func (p *csvParser) parseUnfinished(line int64, cells []string, wellFormed bool) error {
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
	err := p.parseTexts(line, kept)
	p.tally.firstEmpty = firstEmpty // These cells were not empty in the log.
	return err
}

func (p *csvParser) ragged(line int64, cells int) error {
	counts := fmt.Sprintf("the row has %d cells where the header has %d", cells, len(p.names))
	if cells < len(p.names) {
		return p.cellFault(line, cells, "has no cell: "+counts)
	}
	return p.cellFault(line, len(p.names)-1, fmt.Sprintf("is not the last cell: %s; put a cell that holds %q in quotes", counts, p.separator))
}
