package loop

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A stepCost is yᵀ curve y + slope · y, with one slope or one for each step.
type stepCost struct {
	curve  matrix
	slopes [][]float64
	// history is 1 if the cost reads the last action too.
	history int
}

// history is how far back the cost reads.
func (c Cost) history() int { return min(1, len(c.Rate)) }

// stepCost rewrites a cost in the task's frame. Its quadratic part is ½ eᵀ W e, with
// e = (x − target, u, Δu) and W = diag(Q, R, Rate).
func (t *task) stepCost(c Cost) stepCost {
	l, errors := t.withHistory(c.history()), t.states+2*t.actions
	weights, reads, prices := dense(c.Q, errors, errors), zeros(errors, l.size()), make([]float64, l.size())
	placeRows(weights, t.states, t.states, c.R)
	placeRows(weights, t.states+t.actions, t.states+t.actions, c.Rate)
	// add puts weight times a column, in its own units, on a function of y.
	add := func(function []float64, weight float64, lag, column int) {
		function[0] += weight * t.frame.centre[column]
		function[l.at(lag, column)] += weight * t.frame.scale[column]
	}
	for state := range t.states {
		add(reads.RawRowView(state), 1, 0, state)
	}
	for state, input := range positions(c.TargetInputs, t.problem.Inputs) {
		if input >= 0 {
			add(reads.RawRowView(state), -1, 0, t.states+input)
		}
	}
	for action := range t.actions {
		add(reads.RawRowView(t.states+action), 1, 0, t.observed()+action)
		if l.history > 0 {
			add(reads.RawRowView(t.states+t.actions+action), 1, 0, t.observed()+action)
			add(reads.RawRowView(t.states+t.actions+action), -1, 1, t.observed()+action)
		}
	}
	for state, price := range c.StatePrices {
		add(prices, price, 0, state)
	}
	for action, price := range c.ActionPrices {
		add(prices, price, 0, t.observed()+action)
	}

	varying := transpose(reads)
	level := slices.Clone(varying.RawRowView(0))
	clear(varying.RawRowView(0))
	cost := stepCost{curve: scaled(0.5, sandwich(varying, weights)), history: l.history}
	targets := c.Targets
	if len(targets) == 0 {
		targets = [][]float64{c.Target}
	}
	for _, target := range targets {
		away := slices.Clone(level)
		floats.Sub(away[:len(target)], target)
		slope := apply(varying, apply(weights, away))
		slope[0] = quadratic(weights, away) / 2
		cost.slopes = append(cost.slopes, floats.AddTo(slope, slope, prices))
	}
	return cost
}

func (c stepCost) slope(step int) []float64 { return c.slopes[min(step, len(c.slopes)-1)] }

// at is the cost of y.
func (c stepCost) at(step int, y []float64) float64 {
	slope := c.slope(step)
	return quadratic(c.curve, y) + floats.Dot(slope, y[:len(slope)])
}

// over writes the cost of each row of y.
func (c stepCost) over(room *scratch, out []float64, step int, y sheet) {
	y.combine(out, c.slope(step))
	room.addQuadratic(out, c.curve, y)
}

// expected is the mean cost under a law of y.
func (c stepCost) expected(step int, law gaussian) float64 {
	return c.at(step, law.mean) + traceOf(c.curve, law.covariance)
}

// form is the symmetric matrix C with cost yᵀ C y, for a cost with one slope.
func (c stepCost) form() matrix {
	constant := make([]float64, order(c.curve))
	constant[0] = 1
	return plus(plus(c.curve, 0.5, outer(constant, c.slope(0))), 0.5, outer(c.slope(0), constant))
}

// variance is the cost's variance under a Gaussian law: 2 tr((C Σ)²) + 4 μᵀ C Σ C μ.
func (c stepCost) variance(law gaussian) float64 {
	form := c.form()
	return 2*traceOf(sandwich(form, law.covariance), law.covariance) + 4*quadratic(law.covariance, apply(form, law.mean))
}
