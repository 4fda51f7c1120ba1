package model

import (
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// An Policy is a plan in a frame: the rule for the action, and for its own next memory, at each step.
type Policy struct {
	// Stages has one rule for each step, and its last holds from then on.
	Stages []LinearGaussian
	// ByDepth makes that one rule for each number of earlier rows that can be read.
	ByDepth bool
	// Steps is a schedule's length, and otherwise 0.
	Steps int
	// Remembers is true for a policy with memory of its own.
	Remembers bool
}

func (policy Policy) At(step, depth int) LinearGaussian {
	if policy.ByDepth {
		step = depth
	}
	return policy.Stages[min(step, len(policy.Stages)-1)]
}

// Steady is the rule that holds in the long run.
func (policy Policy) Steady() LinearGaussian { return policy.Stages[len(policy.Stages)-1] }

// withNoise returns the actor with another dither.
func (policy Policy) withNoise(noise linalg.Matrix) Policy {
	policy.Stages = slices.Clone(policy.Stages)
	for i := range policy.Stages {
		policy.Stages[i].Noise = noise
	}
	return policy
}

// DitheredBy adds a dither of the given spread, in the frame, to each of so many actions.
func (policy Policy) DitheredBy(actions int, spread float64) Policy {
	noise := linalg.Scaled(1, policy.Steady().Noise)
	for action := range actions {
		noise.Set(action, action, noise.At(action, action)+spread*spread)
	}
	return policy.withNoise(noise)
}

// Dithers reports whether the actor dithers every one of so many actions.
func (policy Policy) Dithers(actions int) bool {
	return linalg.Factorise(linalg.Block(policy.Steady().Noise, 0, actions)).Definite()
}

// Undithered is the actor without its dither.
func (policy Policy) Undithered() Policy {
	return policy.withNoise(linalg.Scaled(0, policy.Steady().Noise))
}
