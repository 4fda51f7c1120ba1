package decision

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation/decision/internal/balance"
	"github.com/plangate/plangate/evaluation/decision/internal/label"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// mostSegments is the most values of a column whose shares are tested.
const mostSegments = 256

// Segments counts a split's draws by the values of columns that are no context, on which its table says that they do not depend.
type Segments struct {
	split   *Split
	columns []segmentColumn
	// known is by place in a block's labels.
	known []draw
	// counted is nil unless units keep their actions, and then has those whose one draw was taken.
	counted map[uint64]bool
}

// A segmentColumn has a part for each value, by its place in values. It has no parts once it has too many values.
type segmentColumn struct {
	name   string
	values []string
	places map[string]int64
	parts  balance.Division
}

// Segments starts to count by these columns, in a second scan of the rows that [Split.Fill] has taken. It replaces any earlier count.
func (s *Split) Segments(columns []string) *Segments {
	s.segments = &Segments{split: s}
	for _, name := range columns {
		s.segments.columns = append(s.segments.columns, segmentColumn{name: name, places: map[string]int64{}, parts: balance.Division{}})
	}
	if s.unitsKeepActions() {
		s.segments.counted = map[uint64]bool{}
	}
	return s.segments
}

// SetUncounted names the columns whose values could not be counted. The split may depend on them, so they allow no pass.
func (s *Split) SetUncounted(columns []string) { s.uncounted = columns }

// Add counts a block's rows by their labels and units, and by their cells, which come row after row. It reports
// whether any column still has few values.
func (g *Segments) Add(b *rowblock.Block, cells []string) (more bool, err error) {
	if g.known, err = g.split.draws(g.known, b); err != nil {
		return false, err
	}
	for i, at := range b.Labelled {
		if unit := cell(b.Units, i); unit != "" && g.counted != nil {
			key := xxhash.Sum64String(unit)
			if key > g.split.greatest || g.counted[key] {
				continue
			}
			g.counted[key] = true
		}
		for column := range g.columns {
			g.columns[column].add(cells[i*len(g.columns)+column], g.known[at].drawn)
		}
	}
	for _, c := range g.columns {
		more = more || c.parts != nil
	}
	return more, nil
}

// mixes reports whether a column was counted, and its values do not keep one action each. The segments may be nil.
func (g *Segments) mixes(column string) bool {
	if g == nil {
		return false
	}
	var rows, mixed float64
	for _, c := range g.columns {
		if c.name != column {
			continue
		}
		for _, p := range c.parts {
			if rows += p.Draws; slices.Max(p.Observed[:]) < p.Draws {
				mixed += p.Draws
			}
		}
	}
	return mixed > mostMixed*rows
}

func (c *segmentColumn) add(value string, d *balance.Draw) {
	if c.parts == nil {
		return
	}
	value = label.Shorten(value)
	place, seen := c.places[value]
	if !seen {
		if len(c.values) == mostSegments {
			*c = segmentColumn{}
			return
		}
		value, place = strings.Clone(value), int64(len(c.values))
		c.values, c.places[value] = append(c.values, value), place
	}
	c.parts.Part(place).Add(d)
}
