package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// Dynamics moves laws of y through a plant: a linear one, or FQE's map on moments.
type Dynamics interface {
	// Next takes the law just after an action, at the given depth, to that just
	// before the next. It may overwrite the law that it is given.
	Next(l Layout, law Gaussian, depth int) Gaussian
	// Stationary is the law just after an action in the long run, if there is one.
	Stationary(l Layout, policy LinearGaussian) (Gaussian, bool)
}

// A LinearPlant has a stage that draws x' at each depth, and its last holds from then on.
type LinearPlant struct {
	// Stages leave the next inputs at zero, so that a loop closed around them is the plant's own.
	Stages []LinearGaussian
	// Inputs is nil without inputs.
	Inputs *InputModel
}

// Steady is the stage that holds in the long run, with the next inputs at zero.
func (p LinearPlant) Steady() LinearGaussian { return p.Stages[len(p.Stages)-1] }

// At is the stage at a depth, with the inputs moving too.
func (p LinearPlant) At(depth int) LinearGaussian {
	if depth = min(depth, len(p.Stages)-1); p.Inputs != nil {
		return driven(p.Stages[depth], p.Inputs.Pushes[depth], p.Inputs.Lagged[depth])
	}
	return p.Stages[depth]
}

// WithNoise is the plant with its last observations, from the given one on, drawn apart from all else.
func (p LinearPlant) WithNoise(from int, noise linalg.Matrix) LinearPlant {
	p.Stages = slices.Clone(p.Stages)
	for i, stage := range p.Stages {
		own := linalg.Scaled(0, stage.Noise)
		linalg.Place(own, 0, 0, linalg.Block(stage.Noise, 0, from))
		linalg.Place(own, from, from, noise)
		p.Stages[i].Noise = own
	}
	return p
}

// Next takes the law one step on, to just before the next action.
func (p LinearPlant) Next(l Layout, law Gaussian, depth int) Gaussian {
	return law.drawnOver(law.Covariance, p.At(depth), l.Advancing())
}

// Stationary is the long-run law of the policy's loop, if it has one.
func (p LinearPlant) Stationary(l Layout, policy LinearGaussian) (Gaussian, bool) {
	if p.Inputs != nil {
		return p.Inputs.stationary(l, p.Steady(), policy)
	}
	return CloseLoop(l, p.Steady(), policy).Stationary()
}

// A Cohort is the episodes that start with the same depth.
type Cohort struct {
	Law   Gaussian
	Depth int
	Share float64
}

// A Model is a plant and, with a horizon, where its episodes start.
type Model struct {
	Layout
	Plant   Dynamics
	Horizon int
	Starts  []Cohort
}

// Linear is the model's plant, if that is linear.
func (m Model) Linear() LinearPlant {
	plant, _ := m.Plant.(LinearPlant)
	return plant
}

// Follow shows visit the law of y just after each step's action or, without a
// horizon, the stationary law alone. It reports false if there is none. visit must not keep or change a covariance.
func (m Model) Follow(p Policy, visit func(step int, law Gaussian)) bool {
	return m.FollowChanges(p, func(from, to int, law Gaussian) {
		for step := from; step < to; step++ {
			visit(step, law)
		}
	})
}

// FollowChanges is Follow, but a law that no longer changes is shown once, for all the steps from up to to.
func (m Model) FollowChanges(p Policy, visit func(from, to int, law Gaussian)) bool {
	var last Gaussian
	steady := m.varying(p)
	return m.followCohorts(p, func(step int, cohorts []Cohort) bool {
		law := mixture(cohorts)
		if step > steady && law.same(last) {
			visit(step, m.Horizon, law)
			return false
		}
		if step == steady {
			last = law.Padded(len(law.Mean))
		} else if step > steady {
			copy(last.Mean, law.Mean)
			last.Covariance.Copy(law.Covariance)
		}
		visit(step, step+1, law)
		return true
	})
}

// varying is the number of steps after which neither the plant's stage nor the policy's changes.
func (m Model) varying(p Policy) int { return max(m.History+1, len(m.Linear().Stages), len(p.Stages)) }

// followCohorts is Follow for each cohort apart, for as long as visit returns true. They are joined once their depths no longer matter.
func (m Model) followCohorts(p Policy, visit func(step int, cohorts []Cohort) bool) bool {
	if m.Horizon == 0 {
		law, ok := m.Plant.Stationary(m.Layout, p.Steady())
		if ok {
			visit(0, []Cohort{{Law: law, Share: 1}})
		}
		return ok
	}
	if len(m.Starts) == 0 {
		return false // All of them were in the group that is left out.
	}
	l, _ := m.WithMemory(p.Steady())
	cohorts, acting := slices.Clone(m.Starts), l.Acting()
	for i, c := range cohorts {
		cohorts[i].Law = c.Law.Padded(l.Full())
	}
	for step := range m.Horizon {
		for i, c := range cohorts {
			_, policy := l.WithMemory(p.At(step, c.Depth+step))
			from := acting
			if c.Depth+step == 0 && l.History > 0 {
				// A first action is no change, so it stands in for the one before.
				from = slices.Clone(acting)
				copy(from[l.At(1, l.Observed()):], linalg.Gather(acting, l.ActionsAt(0)))
			}
			cohorts[i].Law = c.Law.drawnOver(c.Law.Covariance, policy, from)
		}
		if step >= m.History {
			cohorts = append(cohorts[:0], Cohort{Law: mixture(cohorts), Share: 1})
		}
		if !visit(step, cohorts) || step == m.Horizon-1 {
			break
		}
		for i, c := range cohorts {
			cohorts[i].Law = m.Plant.Next(l, c.Law, c.Depth+step)
		}
	}
	return true
}

// mixture has the mean and covariance of the cohorts together.
func mixture(cohorts []Cohort) Gaussian {
	if len(cohorts) == 1 {
		return cohorts[0].Law
	}
	moments := linalg.Zeros(cohorts[0].Law.Covariance.Dims())
	for _, c := range cohorts {
		floats.AddScaled(linalg.Data(moments), c.Share, linalg.Data(c.Law.Covariance))
		linalg.AddOuter(moments, c.Share, c.Law.Mean)
	}
	return FromGram(moments)
}

// Value is the policy's average cost a step, or its cost over the horizon. It is NaN
// if the loop has none.
func (m Model) Value(policy Policy, cost Cost) float64 {
	// A linear loop is followed only until its stages no longer change, and the rest is summed at once.
	total, last := 0.0, m.varying(policy)-1
	plant, linear := m.Plant.(LinearPlant)
	ok := m.followCohorts(policy, func(step int, cohorts []Cohort) bool {
		if linear && step == last && step < m.Horizon-1 {
			total += companionOf(m.Layout, plant.At(step), policy.Steady()).total(cost, mixture(cohorts), step, m.Horizon)
			return false
		}
		sum, shares := 0.0, 0.0
		for _, c := range cohorts {
			sum, shares = sum+c.Share*cost.Expected(step, c.Law), shares+c.Share
		}
		total += sum / shares
		return true
	})
	if !ok || !linalg.Finite(total) {
		return math.NaN()
	}
	return total
}

// Pooled is the second moments of y over all the policy's steps, if it has them.
func (m Model) Pooled(policy Policy) (linalg.Matrix, bool) {
	moments := linalg.Zeros(m.Size(), m.Size())
	ok := m.FollowChanges(policy, func(from, to int, law Gaussian) {
		moments = linalg.Plus(moments, float64(to-from)/float64(max(1, m.Horizon)), linalg.Block(law.Moments(), 0, m.Size()))
	})
	return moments, ok && linalg.AllFinite(linalg.Data(moments))
}
