package model

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/policy"
)

// A Policy is a plan in scaled units. Each stage draws the action, and then the plan's own next memory.
type Policy struct {
	// Stages has one for each step, and its last holds from then on.
	Stages []LinearGaussian
	// ByDepth makes that one stage for each number of earlier rows that can be read.
	ByDepth bool
	// Steps is a schedule's length, and otherwise 0.
	Steps int
	// Remembers is true for a policy with memory of its own.
	Remembers bool
	// Stated is the same plan in its own units. It is nil for one that was fitted, and the methods that change a policy's stages leave it as it is.
	Stated *StatedLaw
}

// A StatedLaw is a plan as it runs.
type StatedLaw struct {
	policy.Law
	// Reads has the column of each entry of its x, and Actions the problem's number of each entry of its u.
	Reads, Actions []int
}

// At is the stage for a step of an episode, at which so many earlier rows can be read.
func (p Policy) At(step, depth int) LinearGaussian {
	if p.ByDepth {
		step = depth
	}
	return p.Stages[min(step, len(p.Stages)-1)]
}

// Steady is the stage that holds in the long run.
func (p Policy) Steady() LinearGaussian { return p.Stages[len(p.Stages)-1] }

// withNoise returns the policy with another dither.
func (p Policy) withNoise(noise linalg.Matrix) Policy {
	p.Stages = slices.Clone(p.Stages)
	for i := range p.Stages {
		p.Stages[i].Noise = noise
	}
	return p
}

// DitheredBy adds a dither of the given spread, in scaled units, to each of so many actions.
func (p Policy) DitheredBy(actions int, spread float64) Policy {
	noise := linalg.Scaled(1, p.Steady().Noise)
	for action := range actions {
		noise.Set(action, action, noise.At(action, action)+spread*spread)
	}
	return p.withNoise(noise)
}

// Dithers reports whether the policy dithers every one of so many actions.
func (p Policy) Dithers(actions int) bool {
	return linalg.Factorise(linalg.Block(p.Steady().Noise, 0, actions)).Definite()
}

// Undithered is the policy without its dither.
func (p Policy) Undithered() Policy {
	return p.withNoise(linalg.Scaled(0, p.Steady().Noise))
}

// WithDitherOf is the policy with another's dither on so many actions, in place of its own.
func (p Policy) WithDitherOf(other Policy, actions int) Policy {
	noise := linalg.Scaled(0, p.Steady().Noise)
	linalg.Place(noise, 0, 0, linalg.Block(other.Steady().Noise, 0, actions))
	return p.withNoise(noise)
}

// alike is the distance within which two stated numbers are the same.
const alike = 1e-9

// SameDither reports whether two policies dither so many actions alike.
func (p Policy) SameDither(other Policy, actions int) bool {
	return mat.EqualApprox(linalg.Block(p.Steady().Noise, 0, actions), linalg.Block(other.Steady().Noise, 0, actions), alike)
}

// SameRule reports whether two stated policies differ in nothing but their dither.
func (p Policy) SameRule(other Policy) bool {
	return slices.Equal(p.Stated.Windups, other.Stated.Windups) && slices.EqualFunc(p.Stages, other.Stages, func(a, b LinearGaussian) bool {
		return slices.Equal(a.Reads, b.Reads) && mat.EqualApprox(a.Coefficients, b.Coefficients, alike)
	})
}

// Disturbed is a stated policy with an error of the given mean and variance added to one action.
func (p Policy) Disturbed(action int, mean, variance float64) Policy {
	noise := linalg.Scaled(1, p.Steady().Noise)
	noise.Set(action, action, noise.At(action, action)+variance)
	p = p.withNoise(noise)
	for i, stage := range p.Stages {
		p.Stages[i].Coefficients = linalg.Scaled(1, stage.Coefficients)
		p.Stages[i].Coefficients.RawRowView(action)[0] += mean
	}
	return p
}
