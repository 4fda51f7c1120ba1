package logs

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A parser turns one chunk after another into a batch.
type parser struct {
	layout
	done    chan struct{}
	chunk   chunk
	numbers numberParser
	dates   dateParser

	// batch holds the rows above the first fault, which is err.
	batch batch
	tally tally
	err   error
}

func (p *parser) parse(c chunk) {
	p.chunk, p.numbers, p.tally = c, newNumberParser(c.text), tally{}
	p.batch.reset()
	p.err = p.parseRows()
	p.tally.marks = p.numbers.marks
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
	return len(cells) < len(p.names) || len(cells) == len(p.names) && last != '"' && p.uses(len(cells)-1)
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

func (p *parser) parseRow(line int64, cells []string) error {
	if !p.keeps(cells) {
		return p.parseFiltered(line, cells)
	}
	p.tally.hasMatch = true
	r := row{line: line}
	placed, err := p.parseKeys(&r, cells)
	if err != nil {
		return err
	}
	values := p.batch.values
	empty, lacksState := 0, false
	for i, place := range p.values {
		cell := strings.TrimSpace(cells[place])
		if cell == "" {
			p.noteEmpty(spot{line, place})
			values, empty, lacksState = append(values, math.NaN()), empty+1, lacksState || i < p.observed
			continue
		}
		value, ok := p.numbers.parse(cell, spot{line, place})
		if !ok {
			return p.cellFault(line, place, explainNumber(cell, p.name(place)))
		}
		values = append(values, value)
	}
	switch {
	case !placed:
		p.tally.skipped.EmptyCell++
		return nil
	case empty == 0:
		r.content, p.tally.hasWhole = whole, true
	case !lacksState && empty == len(p.values)-p.observed:
		r.content = actionless
	default:
		r.content = incomplete
	}
	p.batch.rows, p.batch.values = append(p.batch.rows, r), values
	return nil
}

// parseFiltered reads only where a filtered row lies in its run. In a log with time, a row
// that does not say is left to show as a gap.
func (p *parser) parseFiltered(line int64, cells []string) error {
	p.tally.skipped.Filtered++
	for i, f := range p.where {
		p.tally.sightings.note(i, strings.TrimSpace(cells[f.place]))
	}
	r, marks, firstEmpty := row{line: line, content: filtered}, p.numbers.marks, p.tally.firstEmpty
	placed, err := p.parseKeys(&r, cells)
	p.numbers.marks, p.tally.firstEmpty = marks, firstEmpty // This row says nothing of the kept ones.
	if placed {
		p.batch.rows, p.batch.values = append(p.batch.rows, r), append(p.batch.values, make([]float64, len(p.values))...)
	}
	if p.time != absent {
		return nil
	}
	return err
}

func (p *parser) noteEmpty(at spot) { p.tally.firstEmpty = cmp.Or(p.tally.firstEmpty, at) }

// parseKeys reads a row's time, unit and episode, and reports whether all are there.
// Leaving out a row that lacks one is safe only where time shows the gap.
func (p *parser) parseKeys(r *row, cells []string) (placed bool, err error) {
	for _, place := range [...]int{p.time, p.unit, p.episode} {
		if place == absent {
			continue
		}
		switch cell := strings.TrimSpace(cells[place]); {
		case cell == "" && p.time == absent:
			return false, p.cellFault(r.line, place, "is empty, so the row's run is unknown; fill it in, or name a time column in logs.columns.time")
		case cell == "":
			p.noteEmpty(spot{r.line, place})
			return false, nil
		case place == p.episode:
			r.episode = xxhash.Sum64String(cell)
		case place == p.unit && len(cell) > maxUnitBytes:
			return false, p.cellFault(r.line, place, fmt.Sprintf("is longer than the limit of %d bytes for a unit's name", maxUnitBytes))
		case place == p.unit:
			r.unit = cell
		default:
			var ok bool
			if looksLikeDate(cell) {
				r.time, ok = p.dates.parse(cell)
			} else {
				r.time, ok = p.numbers.parse(cell, spot{r.line, place})
			}
			if !ok {
				return false, p.cellFault(r.line, place, explainTime(cell, p.name(place)))
			}
		}
	}
	return true, nil
}
