package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
)

// shownValues is how many of a column's values a message lists.
const shownValues = 12

// A filter keeps the rows that have one of some values in a column.
type filter struct {
	place  int
	listed []string
	keeps  map[string]bool
}

func newFilter(place int, listed []string) filter {
	f := filter{place: place, listed: listed, keeps: map[string]bool{}}
	for _, value := range listed {
		f.keeps[cells.Label(value)] = true
	}
	return f
}

// filters finds the columns of logs.where or logs.match, which may also have another use.
func (h Header) filters(where map[string][]string) ([]filter, error) {
	var filters []filter
	for _, name := range slices.Sorted(maps.Keys(where)) {
		place, err := h.find(name)
		if err != nil {
			return nil, err
		}
		filters = append(filters, newFilter(place, where[name]))
	}
	return filters, nil
}

func (f *filter) admits(cell string) bool { return f.keeps[cells.Label(cell)] }

// keeps reports whether every filter admits the row.
func (p *Parser) keeps() bool {
	for i := range p.where {
		if f := &p.where[i]; !f.admits(p.cells[f.place].Text) {
			return false
		}
	}
	return true
}

// dropsUnit reports whether a filter on the unit's column leaves out the row, and so every row of its unit.
func (p *Parser) dropsUnit() bool {
	for i := range p.where {
		if f := &p.where[i]; f.place == p.unit && !f.admits(p.cells[f.place].Text) {
			return !p.long && namesUnit(p.cells[f.place].Text)
		}
	}
	return false
}

// countFiltered counts rows that the filters do not admit, and that have this row's cells in their columns.
func (p *Parser) countFiltered(rows int64) {
	p.stats.Skipped.Filtered += rows
	for i := range p.where {
		p.stats.seen.note(i, p.cells[p.where[i].place].Text)
	}
}

// seenValues has the first distinct values in each filter's column, one more than is shown.
type seenValues [][]string

func (s *seenValues) note(filter int, value string) {
	for len(*s) <= filter {
		*s = append(*s, nil)
	}
	if seen := (*s)[filter]; len(seen) <= shownValues && !slices.Contains(seen, value) {
		(*s)[filter] = append(seen, strings.Clone(value))
	}
}

func (s *seenValues) merge(later seenValues) {
	for filter, values := range later {
		for _, value := range values {
			s.note(filter, value)
		}
	}
}

// explain says why the filters kept none of this many rows.
func (s *seenValues) explain(l Layout, rows int64) string {
	var each []string
	for i, f := range l.where {
		each = append(each, fmt.Sprintf("column %s must be one of [%s], and has [%s]", cells.Quote(l.ColumnName(f.place)), quoteSome(f.listed), quoteSome((*s)[i])))
	}
	return fmt.Sprintf("logs.where keeps none of its %d rows: %s; list values that occur together, spelt as in the log", rows, strings.Join(each, "; "))
}

func quoteSome(values []string) string {
	var quoted []string
	for _, value := range values[:min(shownValues, len(values))] {
		quoted = append(quoted, cells.Quote(value))
	}
	if len(values) > shownValues {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
