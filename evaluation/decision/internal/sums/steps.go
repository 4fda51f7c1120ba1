package sums

import (
	"slices"

	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
)

// stepsAtOnce is about how many steps are added at a time: enough to be worth another goroutine, and
// few enough to stay in a core's cache. No result depends on it.
const stepsAtOnce = 4096

// A position is a step's number in its episode, times unitGroups, plus the group of the episode's unit.
type position uint32

func (p position) step() int { return int(p / unitGroups) }

func (p position) unitGroup() int { return int(p % unitGroups) }

// steps are rows that have been checked and weighed, column by column. They hold nothing of the log's.
type steps struct {
	positions             []position
	times                 []int64
	rewards, propensities []float64
	// These are empty without a reward model.
	modelRewards, modelValues []float64
	// plans has the plan's columns and the baseline's. The weights are the single steps' at first, and
	// then their running products.
	plans [2]contexts.Weighed
	// episodic is false only if every step is an episode's first.
	episodic bool
}

// A span is the steps from one up to another.
type span struct{ from, to int }

// split moves the steps from open on to rest, and removes those that are left out.
func (s *steps) split(open int, leftOut []span, rest *steps) {
	splitColumn(&s.positions, &rest.positions, open, leftOut)
	splitColumn(&s.times, &rest.times, open, leftOut)
	splitColumn(&s.rewards, &rest.rewards, open, leftOut)
	splitColumn(&s.propensities, &rest.propensities, open, leftOut)
	splitColumn(&s.modelRewards, &rest.modelRewards, open, leftOut)
	splitColumn(&s.modelValues, &rest.modelValues, open, leftOut)
	for i := range s.plans {
		splitColumn(&s.plans[i].Weights, &rest.plans[i].Weights, open, leftOut)
		splitColumn(&s.plans[i].Choices, &rest.plans[i].Choices, open, leftOut)
		rest.plans[i].Only = s.plans[i].Only
	}
	rest.episodic = len(rest.positions) > 1
}

func splitColumn[T int64 | float64 | position | contexts.Choice](column, rest *[]T, open int, leftOut []span) {
	all := *column
	if *rest = (*rest)[:0]; len(all) == 0 {
		return
	}
	*rest = append(*rest, all[open:]...)
	kept, from := all[:0], 0
	for _, gap := range leftOut {
		kept, from = append(kept, all[from:gap.from]...), gap.to
	}
	kept = append(kept, all[from:open]...)
	*column = kept
}

// resized gives a column another length, and keeps what it held.
func resized[T float64 | term | position](column []T, length int) []T {
	return slices.Grow(column, max(0, length-len(column)))[:length]
}
