package decision

import (
	"math"
	"math/bits"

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

// firstStepOf is the step at which a stage begins.
func firstStepOf(stage int) int {
	if stage < singleSteps {
		return stage
	}
	return (64 + (stage-singleSteps)%64) << ((stage-singleSteps)/64 + 4)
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
