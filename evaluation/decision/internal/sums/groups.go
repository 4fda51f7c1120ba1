package sums

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/series"
)

const (
	// mostGroups bounds the stretches of the log that the jackknife gets. They are kept four times
	// finer, so that those of joined parts can still be gathered into groups of about one length.
	mostGroups    = 80
	mostStretches = 4 * mostGroups
	// mostPeriods bounds the stretches of time. With fewer than fewestPeriods, the times do not order the log.
	mostPeriods, fewestPeriods = 2 * mostGroups, 8
	// unitGroups is the number of groups that units are hashed into by their names, so that
	// they need not be sorted.
	unitGroups = 64
)

// groupOf hashes a unit into a group. Rows without one are one unit.
func groupOf(unit string) int { return int(xxhash.Sum64String(unit) % unitGroups) }

// A Grouping keeps the sums of all episodes three times over.
type Grouping struct {
	// ByUnit has an empty group where no unit falls.
	ByUnit [unitGroups]evaluation.Sums
	// ByTime is the same however the log was cut or ordered.
	ByTime evaluation.Stretches
	// Stretches are in the order in which the episodes were read. Those of joined parts are a plain list, since
	// a part's stretches begin wherever the part does, and not at multiples of their length.
	Stretches []evaluation.Sums
}

// join adds later episodes, which makes so many in all. It keeps nothing of later's.
func (g *Grouping) join(later *Grouping, episodes int) {
	for unit, group := range later.ByUnit {
		g.ByUnit[unit].Add(1, group)
	}
	byTime := evaluation.Groups{Limit: mostPeriods}
	byTime.AddStretches(g.ByTime)
	byTime.AddStretches(later.ByTime)
	g.ByTime = byTime.Stretches()
	for _, stretch := range later.Stretches {
		g.Stretches = append(g.Stretches, evaluation.Total([]evaluation.Sums{stretch}))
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

// Groups are a log's episodes in two divisions, in each of which neighbours may err together.
type Groups struct {
	// ByUnit is empty unless there are several units. InTime is in order, and of about equal sizes.
	ByUnit, InTime []evaluation.Sums
}

// Groups returns the groups for the intervals and the checks.
func (t *Totals) Groups() Groups {
	g := Groups{
		ByUnit: slices.DeleteFunc(slices.Clone(t.Grouping.ByUnit[:]), func(group evaluation.Sums) bool { return len(group) == 0 }),
		InTime: gathered(t.Grouping.ByTime.Sums, t.Episodes, mostGroups),
	}
	if len(g.ByUnit) == 1 {
		g.ByUnit = nil
	}
	if len(g.InTime) < fewestPeriods {
		g.InTime = gathered(t.Grouping.Stretches, t.Episodes, mostGroups)
	}
	return g
}

// MeanWeights returns the mean of one plan's single weights in each group.
func MeanWeights(groups []evaluation.Sums, plan int) series.Series {
	means := make(series.Series, len(groups))
	for i, group := range groups {
		terms := group[EpisodeTable]
		means[i] = series.Group{Size: terms[StepCount], Mean: terms[StepWeights+plan] / terms[StepCount]}
	}
	return means
}

// MeanPropensities returns two series that move when the logger does. One is each group's mean propensity. The other
// is how far, to first order, the logger's probability of the plan's actions lies from its mean over all the groups.
// It sees two actions trade their probabilities, which leaves the first as it was.
func MeanPropensities(groups []evaluation.Sums) (logged, planned series.Series) {
	total := evaluation.Total(groups)[EpisodeTable]
	mean := total[WeightedPropensities] / total[StepWeights]
	for _, group := range groups {
		terms := group[EpisodeTable]
		steps := terms[StepCount]
		logged = append(logged, series.Group{Size: steps, Mean: terms[Propensities] / steps})
		planned = append(planned, series.Group{Size: steps, Mean: (terms[WeightedPropensities] - mean*terms[StepWeights]) / steps})
	}
	return logged, planned
}
