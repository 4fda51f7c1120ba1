package logs

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// parseRow adds a row's cells to the batch. From here on, nothing depends on the format.
func (p *parser) parseRow(line int64, cells []string) error {
	kept := p.keeps(cells)
	switch outside, err := p.outside(line, cells); {
	case err != nil && kept:
		return err
	case err == nil && outside:
		if p.tally.skipped.OutOfRange++; p.episode == absent {
			return nil // It lies before or after every row of its run that is kept.
		}
		return p.parseFiltered(line, cells)
	case !kept:
		p.tally.skipped.Filtered++
		for i, f := range p.where {
			p.tally.sightings.note(i, strings.TrimSpace(cells[f.place]))
		}
		return p.parseFiltered(line, cells)
	}
	p.tally.hasMatch = true
	r := row{line: line}
	placed, err := p.parseKeys(&r, cells)
	if err != nil {
		return err
	}
	if p.everyRow {
		return p.parseWhole(r, cells)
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
		value, ok := p.number(cell, spot{line, place})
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

// parseWhole keeps a row whatever it lacks, with NaN for a number that is not there.
func (p *parser) parseWhole(r row, cells []string) error {
	values := p.batch.values
	for _, place := range p.values {
		value := math.NaN()
		if cell := cellAt(cells, place); cell != "" {
			number, ok := p.number(cell, spot{r.line, place})
			if ok {
				value = number
			} else if !spellsNoNumber(cell) {
				return p.cellFault(r.line, place, explainNumber(cell, p.name(place)))
			}
		}
		values = append(values, value)
	}
	for _, place := range p.texts {
		p.batch.texts = append(p.batch.texts, Label(cellAt(cells, place)))
	}
	p.batch.rows, p.batch.values, p.tally.hasWhole = append(p.batch.rows, r), values, true
	return nil
}

// cellAt is a cell without the spaces around it, and empty for a column that is absent.
func cellAt(cells []string, place int) string {
	if place == absent {
		return ""
	}
	return strings.TrimSpace(cells[place])
}

// parseFiltered reads only where a filtered row lies in its run. In a log with time, a row
// that does not say is left to show as a gap.
func (p *parser) parseFiltered(line int64, cells []string) error {
	if p.everyRow && cellAt(cells, p.episode) == "" {
		return nil
	}
	r, marks, firstEmpty := row{line: line, content: filtered}, p.numbers.marks, p.tally.firstEmpty
	placed, err := p.parseKeys(&r, cells)
	p.numbers.marks, p.tally.firstEmpty = marks, firstEmpty // This row says nothing of the kept ones.
	if placed {
		p.batch.rows, p.batch.values = append(p.batch.rows, r), append(p.batch.values, make([]float64, len(p.values))...)
		p.batch.texts = append(p.batch.texts, make([]string, len(p.texts))...)
	}
	if p.time != absent && !p.everyRow {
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
		case cell == "" && p.everyRow:
			return false, p.cellFault(r.line, place, "is empty, and leaving out a decision could bias the answer; fill it in")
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
			if r.time, err = p.parseTime(cell, r.line); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}
