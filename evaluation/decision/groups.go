package decision

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

const (
	// mostGroups bounds the stretches of the log that the jackknife gets. They are kept four times
	// finer, so that those of joined parts can still be gathered into groups of about one length.
	mostGroups    = 80
	mostStretches = 4 * mostGroups
	// unitGroups is the number of groups that units are dealt into by their names, so that
	// they need not be sorted.
	unitGroups = 64
)

// groupOf deals a unit into a group. Rows without one are one unit.
func groupOf(unit string) int { return int(xxhash.Sum64String(unit) % unitGroups) }

// A group is the tables of some episodes, one after another, up to the last stage that they reach.
type group []float64

// reach makes room for so many terms.
func (g *group) reach(terms int) {
	if len(*g) < terms {
		*g = append(*g, make([]float64, terms-len(*g))...)
	}
}

func (g *group) join(other group) {
	g.reach(len(other))
	floats.Add((*g)[:len(other)], other)
}

// A grouping keeps sums by unit where there are several, and otherwise by stretch of the log.
type grouping struct {
	// Stretches are in order, and all of the group Unit. Once there is another, ByUnit takes their place.
	Stretches []group
	Unit      int
	ByUnit    []group
}

// stretchLength is the least power of two that cuts so many episodes into at most so many stretches.
func stretchLength(episodes, most int) int { return 1 << bits.Len(uint((episodes-1)/most)) }

// target is the group for a unit's episode that follows so many others, and how many more would fit in it.
func (g *grouping) target(unit, before int) (target *group, space int) {
	if g.admit(unit); len(g.ByUnit) > 0 {
		return &g.ByUnit[unit], math.MaxInt
	}
	length := stretchLength(before+1, mostStretches)
	filled := before & (length - 1)
	if filled == 0 {
		if len(g.Stretches) == mostStretches {
			g.Stretches = gathered(g.Stretches, length)
		}
		g.Stretches = append(g.Stretches, nil)
	}
	return &g.Stretches[len(g.Stretches)-1], length - filled
}

// admit gives up the stretches if a unit is not theirs.
func (g *grouping) admit(unit int) {
	switch {
	case len(g.ByUnit) > 0:
	case len(g.Stretches) == 0:
		g.Unit = unit
	case unit != g.Unit:
		g.deal()
	}
}

func (g *grouping) deal() {
	g.ByUnit = make([]group, unitGroups)
	for _, stretch := range g.Stretches {
		g.ByUnit[g.Unit].join(stretch)
	}
	g.Stretches = nil
}

// join adds later episodes, which makes so many in all. It keeps nothing of later's.
func (g *grouping) join(later grouping, episodes int) {
	if len(later.ByUnit) > 0 && len(g.ByUnit) == 0 {
		g.deal()
	}
	for unit, sums := range later.ByUnit {
		g.ByUnit[unit].join(sums)
	}
	for _, stretch := range later.Stretches {
		if g.admit(later.Unit); len(g.ByUnit) > 0 {
			g.ByUnit[later.Unit].join(stretch)
		} else {
			g.Stretches = append(g.Stretches, slices.Clone(stretch))
		}
	}
	if len(g.Stretches) > mostStretches {
		g.Stretches = gathered(g.Stretches, stretchLength(episodes, mostStretches))
	}
}

// gathered cuts the log into lengths of so many episodes, and adds each stretch to the one that has its
// middle. So the groups follow from the number of episodes, however unequal the log's parts were.
func gathered(stretches []group, length int) (groups []group) {
	start, last := 0, -1
	for _, stretch := range stretches {
		episodes := int(stretch[episodeCount])
		if at := (start + episodes/2) / length; at != last {
			groups, last = append(groups, nil), at
		}
		groups[len(groups)-1].join(stretch)
		start += episodes
	}
	return groups
}

// list is the groups for the jackknife.
func (g *grouping) list(episodes, sides int) (list []evaluation.Sums) {
	for _, sums := range slices.Concat(g.ByUnit, gathered(g.Stretches, stretchLength(episodes, mostGroups))) {
		if terms := []float64(sums); len(terms) > 0 {
			list = append(list, slices.AppendSeq(evaluation.Sums{terms[:episodeTerms]}, slices.Chunk(terms[episodeTerms:], sides*stageTerms)))
		}
	}
	return list
}
