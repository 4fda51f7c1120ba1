package sums

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
)

const (
	// mostGroups bounds the stretches of the log that the jackknife gets. They are kept four times
	// finer, so that those of joined parts can still be gathered into groups of about one length.
	mostGroups    = 80
	mostStretches = 4 * mostGroups
	// unitGroups is the number of groups that units are hashed into by their names, so that
	// they need not be sorted.
	unitGroups = 64
)

// groupOf hashes a unit into a group. Rows without one are one unit.
func groupOf(unit string) int { return int(xxhash.Sum64String(unit) % unitGroups) }

// A Grouping keeps sums by unit where there are several, and otherwise by stretch of the log.
//
// One scan's stretches come from an [evaluation.Groups]. Those of joined parts are a plain list, since
// a part's stretches begin wherever the part does, and not at multiples of their length.
type Grouping struct {
	// Stretches are in order, and all of the group Unit. Once there is another, ByUnit takes their place.
	Stretches []evaluation.Sums
	Unit      int
	ByUnit    []evaluation.Sums
}

// groupByUnit gives up the stretches.
func (g *Grouping) groupByUnit() {
	g.ByUnit = make([]evaluation.Sums, unitGroups)
	g.ByUnit[g.Unit], g.Stretches = evaluation.Total(g.Stretches), nil
}

// join adds later episodes, which makes so many in all. It keeps nothing of later's.
func (g *Grouping) join(later Grouping, episodes int) {
	if len(g.ByUnit) == 0 && (len(later.ByUnit) > 0 || len(g.Stretches) > 0 && later.Unit != g.Unit) {
		g.groupByUnit()
	}
	if len(g.ByUnit) > 0 {
		for unit, group := range later.ByUnit {
			g.ByUnit[unit].Add(1, group)
		}
		for _, stretch := range later.Stretches {
			g.ByUnit[later.Unit].Add(1, stretch)
		}
		return
	}
	for _, stretch := range later.Stretches {
		g.Unit, g.Stretches = later.Unit, append(g.Stretches, evaluation.Total([]evaluation.Sums{stretch}))
	}
	if len(g.Stretches) > mostStretches {
		g.Stretches = gathered(g.Stretches, episodes, mostStretches)
	}
}

// gathered cuts so many episodes into at most so many groups, whose length is a power of two, and adds each
// stretch to the group that has its middle. So the groups follow from the number of episodes, however
// unequal the log's parts were.
func gathered(stretches []evaluation.Sums, episodes, most int) (groups []evaluation.Sums) {
	length, start, last := 1<<bits.Len(uint((episodes-1)/most)), 0, -1
	for _, stretch := range stretches {
		count := int(stretch[EpisodeTable][EpisodeCount])
		if at := (start + count/2) / length; at != last {
			groups, last = append(groups, nil), at
		}
		groups[len(groups)-1].Add(1, stretch)
		start += count
	}
	return groups
}

// Groups returns the groups of episodes for the jackknife.
func (t *Totals) Groups() []evaluation.Sums {
	groups := slices.Concat(t.Grouping.ByUnit, gathered(t.Grouping.Stretches, t.Episodes, mostGroups))
	return slices.DeleteFunc(groups, func(group evaluation.Sums) bool { return len(group) == 0 })
}
