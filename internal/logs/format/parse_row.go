package format

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
)

// ParseRow adds the row whose cells were Set. From here on, nothing depends on the format.
func (p *Parser) ParseRow(line int64) error {
	if len(p.match) > 0 && !p.matches() {
		p.Ignore(1)
		return nil
	}
	if p.isFiltered() {
		if kept, err := p.applyFilters(line); !kept {
			return err
		}
	}
	p.stats.hasMatch = true
	at := p.room(1)
	r := p.rowAt(at)
	placed, err := p.parseKeys(r, line)
	if err == nil {
		r.Presence, err = p.parseValues(p.valuesAt(at), line)
	}
	switch {
	case err != nil:
		return err
	case !placed:
		p.stats.Skipped.EmptyCell++
		return nil
	case r.Presence == table.Whole:
		p.stats.HasWhole = true
	}
	if p.plan != Absent {
		p.countPlan(p.cells[p.plan].Text, r.Presence == table.Whole)
	}
	for _, text := range p.presentTexts {
		p.textsAt(at)[text.slot] = cells.Label(p.cells[text.place].Text)
	}
	p.keep(1)
	return nil
}

// applyFilters reports whether the filters and the window keep the row, and deals with it if they do not.
func (p *Parser) applyFilters(line int64) (kept bool, _ error) {
	kept = p.keeps()
	switch outside, err := p.outside(line); {
	case err != nil && kept:
		return false, err
	case err == nil && outside:
		if p.stats.Skipped.OutOfRange++; p.episode == Absent {
			return false, nil // It lies before or after every row of its run that is kept.
		}
	case kept && p.dropsUnsettled && isUnsettled(p.cells[p.plan].Text):
		p.stats.Skipped.Filtered++
		p.stats.hasMatch = true
	case kept && p.dropsOthers && !p.mayBeLogger(p.cells[p.plan].Text):
		p.stats.Skipped.Filtered++
		p.stats.hasMatch = true
		p.countPlan(p.cells[p.plan].Text, false)
	case kept:
		return true, nil
	default:
		p.countFiltered(1)
	}
	return false, p.parseFiltered(line)
}

// parseValues has NaN for a number that is not there. Where every row is kept, such a row is still whole.
func (p *Parser) parseValues(values []float64, line int64) (table.Presence, error) {
	empty, lacksState := 0, false
	for _, v := range p.presentValues {
		c, at := &p.cells[v.place], cells.Position{Line: line, Place: v.place}
		value, ok := c.Number, c.IsNumber
		if !ok && c.Text != "" {
			value, ok = p.numbers.Parse(c.Text, at)
		}
		if !ok || c.IsBoolean || p.sentinels != nil {
			var err error
			if value, err = p.parseWord(at, value, ok && !c.IsBoolean); err != nil {
				return table.Incomplete, err
			}
			if math.IsNaN(value) && !p.everyRow {
				p.noteEmpty(at)
				empty, lacksState = empty+1, lacksState || v.slot < p.observed
			}
		}
		values[v.slot] = value
	}
	switch {
	case empty == 0:
		return table.Whole, nil
	case lacksState || slices.ContainsFunc(values[p.observed+p.dithers:len(p.values)], cells.IsFinite):
		return table.Incomplete, nil
	default:
		clear(values[p.observed:][:p.dithers])
		return table.Actionless, nil
	}
}

// parseWord finishes a cell that is not a number, or that could be one of logs.missing. It gives NaN for a missing reading.
func (p *Parser) parseWord(at cells.Position, value float64, isNumber bool) (float64, error) {
	text, sentinels := p.cells[at.Place].Text, p.sentinelsAt(at.Place)
	switch {
	case isNumber && !sentinels.HasNumber(value):
		return value, nil
	case isNumber || cells.IsMissing(text) || sentinels.HasText(text):
		return math.NaN(), nil
	}
	if value, ok := cells.ParseBoolean(text); ok {
		p.noteBoolean(at)
		return value, nil
	}
	return 0, p.unreadable(at.Line, at.Place, cells.ExplainNumber(text, p.ColumnName(at.Place)))
}

// unreadable is the fault of a cell that is no number or time. It tells the problem, unless the row shows a larger one.
func (p *Parser) unreadable(line int64, place int, problem string) error {
	text := p.cells[place].Text
	switch {
	case strings.HasPrefix(text, "[") && slices.Contains(p.Names, "eps_id"):
		problem = "is a list, since each line holds a batch of steps, as RLlib writes them; write one step on each line, " +
			"with that step's item of each list"
	case p.Line > 0 && line == p.Line+1 && !strings.EqualFold(text, p.ColumnName(place)) && p.seemsUnits():
		problem = cells.Quote(text) + " seems to be in a row of units under the header; remove that row"
	}
	return p.CellFault(line, place, problem)
}

// seemsUnits reports whether the row has several cells that need a number or a time, and all are words, as °C and m3/h are.
func (p *Parser) seemsUnits() bool {
	places := linksOf(append(slices.Clone(p.values), p.time))
	return len(places) > 1 && !slices.ContainsFunc(places, func(v link) bool {
		c := p.cells[v.place]
		return c.IsNumber || hasFigure.MatchString(c.Text)
	})
}

// hasFigure matches a digit that is not the power of a unit.
var hasFigure = regexp.MustCompile(`(^|[^\pL^])\d`)

// parseFiltered reads only where a filtered row lies in its run. In a log with time, a row
// that does not say is left to show as a gap. A unit that is left out whole has no run to break.
func (p *Parser) parseFiltered(line int64) error {
	if p.everyRow && (p.episode == Absent || p.cells[p.episode].IsEmpty()) || !p.everyRow && p.dropsUnit() {
		return nil
	}
	at, marks, firstEmpty := p.room(1), p.numbers.Marks, p.stats.firstEmpty
	placed, err := p.parseKeys(p.rowAt(at), line)
	p.numbers.Marks, p.stats.firstEmpty = marks, firstEmpty // This row says nothing of the kept ones.
	if placed {
		p.rowAt(at).Presence = table.Filtered
		for _, v := range p.presentValues {
			p.valuesAt(at)[v.slot] = 0
		}
		clear(p.textsAt(at)[:len(p.texts)])
		p.keep(1)
	}
	if p.time != Absent && !p.everyRow {
		return nil
	}
	return err
}

func (p *Parser) noteEmpty(at cells.Position) { p.stats.firstEmpty = cmp.Or(p.stats.firstEmpty, at) }

// parseKeys sets a row's line, time, unit and episode, and reports whether all are there.
// Leaving out a row that lacks one is safe only where time shows the gap.
func (p *Parser) parseKeys(r *table.Row, line int64) (placed bool, _ error) {
	r.Line = p.lineBase + line
	for _, place := range p.keys {
		c := &p.cells[place]
		empty := c.IsEmpty()
		if place == p.time {
			at, err := p.parseTime(line)
			if err != nil {
				return false, err
			}
			if r.Time, empty = at.time, math.IsNaN(at.time) && !p.timeOptional; at.later > 0 && p.window.mayHold(at) {
				p.repeats = append(p.repeats, repeat{r.Line, at.later})
			}
		}
		switch {
		case empty && p.everyRow:
			return false, p.CellFault(line, place, "is empty, and leaving out a decision could bias the answer; fill it in")
		case empty && p.time == Absent:
			return false, p.CellFault(line, place, "is empty, so the row's run is unknown; fill it in, or name a time column in logs.columns.time")
		case empty:
			p.noteEmpty(cells.Position{Line: line, Place: place})
			return false, nil
		case place == p.episode:
			r.Episode = table.EpisodeOf(c.Text)
		case place == p.unit && !namesUnit(c.Text):
			return false, p.CellFault(line, place, fmt.Sprintf("is longer than the limit of %d bytes for a unit's name", maxUnitBytes))
		case place == p.unit:
			r.Unit = c.Text
		}
	}
	return true, nil
}

func namesUnit(label string) bool { return label != "" && len(label) <= maxUnitBytes }
