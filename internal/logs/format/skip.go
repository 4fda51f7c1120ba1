package format

import (
	"math"
	"time"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
)

// Bounds gives the least and the greatest value that a column of the file has in some rows, as a vector of two. It reports
// false unless every row has a value, and the two are equal or else are whole numbers, timestamps or dates.
type Bounds func(place int) (Vector, bool)

// Skip counts so many rows as left out, if their bounds show that ParseRow would do just that with each. Otherwise it
// reports false, and they must be parsed.
func (p *Parser) Skip(firstLine, rows int64, bounds Bounds) bool {
	// An episode needs its rows that are left out, and each row may or may not be a line that logs.match takes.
	if p.episode != Absent || len(p.match) > 0 {
		return false
	}
	if overflow, _ := table.SplitLine(firstLine + rows); overflow != 0 {
		return false // Only a damaged file claims so many.
	}
	if p.window != nil {
		first, last, ok := p.timeSpan(firstLine, bounds)
		if ok && (last < p.window.since || first >= p.window.until) {
			p.stats.Skipped.OutOfRange += rows
			return true
		}
		if !ok || first < p.window.since || last >= p.window.until {
			return false // Each row's time says under which cause it counts.
		}
	}
	// Among loops, a filtered row breaks its run, so the run must have no other.
	if !p.setFilterCells(bounds) || p.keeps() || !p.everyRow && !p.dropsUnit() {
		return false
	}
	p.countFiltered(rows)
	return true
}

// timeSpan gives the Unix seconds between which all of some rows lie, if each is sure to have one date.
func (p *Parser) timeSpan(line int64, bounds Bounds) (first, last float64, ok bool) {
	// With these settings, a value between two times need not be a time.
	if p.timeFormat != "" || p.date != Absent || p.sentinelsAt(p.time) != nil {
		return 0, 0, false
	}
	var ends [2]float64
	for i := range ends {
		if !p.setBound(p.time, bounds, i) {
			return 0, 0, false
		}
		at, err := p.parseTime(line)
		if err != nil {
			return 0, 0, false
		}
		ends[i] = at.time
	}
	// A number's size gives its unit, so numbers are in the order of their times only within one size.
	units := cells.PerSecond(ends[0])
	first, last = ends[0]/units, ends[1]/units
	return first, last, ends[0] >= cells.EarliestDate && ends[1] < math.MaxInt64 && cells.PerSecond(ends[1]) == units && !p.nearClockChange(first, last)
}

// nearClockChange reports whether a time of the zone between two others could be one that its clocks skipped or repeated.
func (l *Layout) nearClockChange(first, last float64) bool {
	const margin = 2 * 24 * 60 * 60
	if l.location == nil {
		return false
	}
	_, change := time.Unix(int64(first)-margin, 0).In(l.location).ZoneBounds()
	return !change.IsZero() && cells.UnixSeconds(change) <= last+margin
}

// setFilterCells sets the cells of logs.where, if each column has one value throughout. No less will do, since
// spellings that sort far apart are one label, and a filter that keeps no row lists the values that it saw.
func (p *Parser) setFilterCells(bounds Bounds) bool {
	for _, f := range p.where {
		if !p.setBound(f.place, bounds, 0) {
			return false
		}
		least := p.cells[f.place]
		if !p.setBound(f.place, bounds, 1) || p.cells[f.place] != least {
			return false
		}
	}
	return true
}

// setBound sets a cell to the least value of its column, which is 0, or the greatest. A folder's has its one value already.
func (p *Parser) setBound(place int, bounds Bounds, which int) bool {
	if p.isFolder(place) {
		return true
	}
	v, ok := bounds(place)
	if ok {
		p.setFrom(place, &v, which)
	}
	return ok
}
