package logs

import (
	"cmp"
	"fmt"
	"math"
)

// parseRow adds the row in p.cells to the batch. From here on, nothing depends on the format.
func (p *parser) parseRow(line int64) error {
	if p.isFiltered() {
		if kept, err := p.sift(line); !kept {
			return err
		}
	}
	p.tally.hasMatch = true
	at := p.room(1)
	r := p.rowAt(at)
	placed, err := p.parseKeys(r, line)
	if err == nil {
		r.content, err = p.parseValues(p.valuesAt(at), line)
	}
	switch {
	case err != nil:
		return err
	case !placed:
		p.tally.skipped.EmptyCell++
		return nil
	case r.content == whole:
		p.tally.hasWhole = true
	}
	for _, text := range p.presentTexts {
		p.textsAt(at)[text.slot] = Label(p.cells[text.place].text)
	}
	p.keep(1)
	return nil
}

// sift reports whether the filters and the window keep the row, and deals with it if they do not.
func (p *parser) sift(line int64) (kept bool, _ error) {
	kept = p.keeps()
	switch outside, err := p.outside(line); {
	case err != nil && kept:
		return false, err
	case err == nil && outside:
		if p.tally.skipped.OutOfRange++; p.episode == absent {
			return false, nil // It lies before or after every row of its run that is kept.
		}
	case kept:
		return true, nil
	default:
		p.tally.skipped.Filtered++
		for i := range p.where {
			p.tally.sightings.note(i, p.cells[p.where[i].place].text)
		}
	}
	return false, p.parseFiltered(line)
}

// parseValues has NaN for a number that is not there. Where every row is kept, such a row is still whole.
func (p *parser) parseValues(values []float64, line int64) (content, error) {
	empty, lacksState := 0, false
	for _, v := range p.presentValues {
		c, at := &p.cells[v.place], spot{line, v.place}
		value, ok := c.number, c.isNumber
		if !ok && c.text != "" {
			value, ok = p.numbers.parse(c.text, at)
		}
		switch {
		case ok:
		case p.everyRow && spellsNoNumber(c.text):
			value = math.NaN()
		case c.isEmpty():
			p.noteEmpty(at)
			value, empty, lacksState = math.NaN(), empty+1, lacksState || v.slot < p.observed
		default:
			return incomplete, p.cellFault(line, v.place, explainNumber(c.text, p.name(v.place)))
		}
		values[v.slot] = value
	}
	switch {
	case empty == 0:
		return whole, nil
	case !lacksState && empty == len(p.values)-p.observed:
		return actionless, nil
	default:
		return incomplete, nil
	}
}

// parseFiltered reads only where a filtered row lies in its run. In a log with time, a row
// that does not say is left to show as a gap.
func (p *parser) parseFiltered(line int64) error {
	if p.everyRow && (p.episode == absent || p.cells[p.episode].isEmpty()) {
		return nil
	}
	at, marks, firstEmpty := p.room(1), p.numbers.marks, p.tally.firstEmpty
	placed, err := p.parseKeys(p.rowAt(at), line)
	p.numbers.marks, p.tally.firstEmpty = marks, firstEmpty // This row says nothing of the kept ones.
	if placed {
		p.rowAt(at).content = filtered
		for _, v := range p.presentValues {
			p.valuesAt(at)[v.slot] = 0
		}
		clear(p.textsAt(at)[:len(p.texts)])
		p.keep(1)
	}
	if p.time != absent && !p.everyRow {
		return nil
	}
	return err
}

func (p *parser) noteEmpty(at spot) { p.tally.firstEmpty = cmp.Or(p.tally.firstEmpty, at) }

// parseKeys sets a row's line, time, unit and episode, and reports whether all are there.
// Leaving out a row that lacks one is safe only where time shows the gap.
func (p *parser) parseKeys(r *row, line int64) (placed bool, err error) {
	r.line = p.lineBase + line
	for _, place := range p.keys {
		switch c := &p.cells[place]; {
		case c.isEmpty() && p.everyRow:
			return false, p.cellFault(line, place, "is empty, and leaving out a decision could bias the answer; fill it in")
		case c.isEmpty() && p.time == absent:
			return false, p.cellFault(line, place, "is empty, so the row's run is unknown; fill it in, or name a time column in logs.columns.time")
		case c.isEmpty():
			p.noteEmpty(spot{line, place})
			return false, nil
		case place == p.episode:
			r.episode = episodeOf(c.text)
		case place == p.unit && !namesUnit(c.text):
			return false, p.cellFault(line, place, fmt.Sprintf("is longer than the limit of %d bytes for a unit's name", maxUnitBytes))
		case place == p.unit:
			r.unit = c.text
		default:
			if r.time, err = p.parseTime(c, line); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

func namesUnit(label string) bool { return label != "" && len(label) <= maxUnitBytes }
