package sums

import "math/bits"

// The tables of a group of episodes.
const (
	EpisodeTable = iota
	// StageTable has the terms of one stage after another, up to the last that the episodes reach.
	StageTable
	groupTables
)

// The terms of the EpisodeTable, which are sums over episodes.
const (
	EpisodeCount = iota
	LoggedReturn
	StartValue
	// Propensities sums the steps' propensities, and WeightedPropensities those times the plan's single weights.
	Propensities
	WeightedPropensities
	// StepCount counts the episodes' steps. StepWeights sums their single weights under the plan, and the
	// term after it those under the baseline.
	StepCount
	StepWeights
	episodeTerms = StepWeights + 2
)

// A stage has these terms for the plan, and then for the baseline.
const (
	// Reached sums the weights at the stage's first step.
	Reached = iota
	// Ended sums the last weights of the episodes that end in the stage. They stand in at all
	// later stages, with a reward of 0, so no episode is padded.
	Ended
	// WeightedResidual sums discount × weight × residual.
	WeightedResidual
	StageTerms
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

// FirstStepOf is the step at which a stage begins.
func FirstStepOf(stage int) int {
	if stage < singleSteps {
		return stage
	}
	return (64 + (stage-singleSteps)%64) << ((stage-singleSteps)/64 + 4)
}
