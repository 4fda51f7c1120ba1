package decision

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
)

// A group's first table has the sums over episodes. Each further table is a stage's.
const (
	episodeCount = iota
	loggedReturn
	startValue
	episodeTerms
)

// A stage's table has these for the plan, and then for the baseline.
const (
	// reached sums the weights at the stage's first step.
	reached = iota
	// ended sums the last weights of the episodes that end in the stage. They stand in at all
	// later stages, with a reward of 0, so no episode is padded.
	ended
	// weightedResidual sums discount × weight × residual.
	weightedResidual
	stageTerms
)

// singleSteps is how many steps are each a stage of their own. Later stages grow with the
// step, 64 to an octave, so that the sums stay small however long an episode is.
const singleSteps = 1024

// stageOf is a step's stage, and whether the step is its first.
func stageOf(step int) (stage int, first bool) {
	if step < singleSteps {
		return step, true
	}
	shift := bits.Len(uint(step)) - 7
	return singleSteps + 64*(shift-4) + step>>shift - 64, step&(1<<shift-1) == 0
}

// value is one side's estimate from summed groups.
func (e estimator) value(sums evaluation.Sums, side int) float64 {
	episodes := sums.At(0)
	if len(episodes) == 0 || !(episodes[episodeCount] > 0) {
		return math.NaN()
	}
	value, gone := 0.0, 0.0
	if e.modelled {
		value = episodes[startValue] / episodes[episodeCount]
	}
	for _, table := range sums[1:] {
		if len(table) == 0 {
			break
		}
		terms, weight := table[side*stageTerms:], episodes[episodeCount]
		if e.normalised {
			weight = terms[reached] + gone
		}
		if gone += terms[ended]; terms[weightedResidual] != 0 {
			value += terms[weightedResidual] / weight
		}
	}
	return value
}

const (
	// mostGroups bounds the stretches of the log that are kept.
	mostGroups = 80
	// unitGroups is the number of groups that units are dealt into by their names, so that
	// they need not be sorted.
	unitGroups = 64
)

// A grouping keeps sums by unit where there are several, and otherwise by stretch of the log.
type grouping struct {
	byUnit  [unitGroups]evaluation.Sums
	units   int
	byOrder evaluation.Groups
	// stretch is the sums since the episode numbered since.
	stretch evaluation.Sums
	since   int64
}

// groupOf deals a unit into a group. Rows without one are one unit.
func groupOf(unit string) int { return int(xxhash.Sum64String(unit) % unitGroups) }

// targets lists the sums that an episode is to be added to. Stretches are kept only until a
// second unit is seen.
func (g *grouping) targets(list []*evaluation.Sums, episode int64, unitGroup int) []*evaluation.Sums {
	if len(g.byUnit[unitGroup]) == 0 {
		g.units++
	}
	if list = append(list[:0], &g.byUnit[unitGroup]); g.units > 1 {
		return list
	}
	if !g.byOrder.Together(g.since, episode) {
		g.flush()
		g.since = episode
	}
	return append(list, &g.stretch)
}

func (g *grouping) flush() {
	g.byOrder.Add(g.since, g.stretch)
	g.stretch.Reset()
}

func (g *grouping) groups() []evaluation.Sums {
	if g.units > 1 {
		return slices.DeleteFunc(slices.Clone(g.byUnit[:]), func(sums evaluation.Sums) bool { return len(sums) == 0 })
	}
	g.flush()
	return g.byOrder.List()
}
