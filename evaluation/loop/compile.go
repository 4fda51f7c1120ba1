package loop

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// compile rewrites a valid problem in scaled units. The layout may have the first context columns, and
// the scaler is for the layout's columns.
func (p Problem) compile(l model.Layout, s model.Scaler) *model.Problem {
	problem := &model.Problem{Layout: l, Names: slices.Concat(p.States, p.Inputs, p.context()[:l.Context], p.Actions), Scaler: s, Horizon: p.horizon()}
	problem.Plan, problem.Cost = p.compilePlan(problem, p.Plan), compileCost(problem, p.Cost)
	for action := range p.Actions {
		problem.Actuators = append(problem.Actuators, p.actuatorOf(action))
	}
	if p.Logger != nil {
		problem.Logger = new(p.compilePlan(problem, p.Logger))
	}
	if p.Baseline != nil {
		problem.Baseline = new(p.compilePlan(problem, p.Baseline))
	}
	if p.Plant != nil && l.Context == 0 {
		gain := linalg.FromRows(p.Plant.A, problem.States, problem.Width())
		linalg.PlaceRows(gain, 0, problem.Observed(), p.Plant.B)
		stated := problem.StateScaler().LinearGaussian(s, gain, p.Plant.Offset, linalg.FromRows(p.Plant.Noise, problem.States, problem.States))
		problem.Plant = new(stated.SpreadTo(linalg.Span(0, problem.States), problem.Observed()))
	}
	return problem
}

// history is how far back the cost reads.
func (c Cost) history() int { return min(1, len(c.Rate)) }

// compileCost rewrites a cost in the problem's scaled units. Its quadratic part is ½ eᵀ W e, with
// e = (x − target, u, Δu) and W = diag(Q, R, Rate).
func compileCost(p *model.Problem, c Cost) model.Cost {
	l, errors := p.WithHistory(c.history()), p.States+2*p.Actions
	weights, reads, prices := linalg.FromRows(c.Q, errors, errors), linalg.Zeros(errors, l.Size()), make([]float64, l.Size())
	linalg.PlaceRows(weights, p.States, p.States, c.R)
	linalg.PlaceRows(weights, p.States+p.Actions, p.States+p.Actions, c.Rate)
	// add puts weight times a column, in its own units, on a function of y.
	add := func(function []float64, weight float64, lag, column int) {
		function[0] += weight * p.Scaler.Centre[column]
		function[l.At(lag, column)] += weight * p.Scaler.Scale[column]
	}
	for state := range p.States {
		add(reads.RawRowView(state), 1, 0, state)
	}
	for state, input := range positions(c.TargetInputs, p.Names[p.States:][:p.Inputs]) {
		if input >= 0 {
			add(reads.RawRowView(state), -1, 0, p.States+input)
		}
	}
	for action := range p.Actions {
		add(reads.RawRowView(p.States+action), 1, 0, p.Observed()+action)
		if l.History > 0 {
			add(reads.RawRowView(p.States+p.Actions+action), 1, 0, p.Observed()+action)
			add(reads.RawRowView(p.States+p.Actions+action), -1, 1, p.Observed()+action)
		}
	}
	for state, price := range c.StatePrices {
		add(prices, price, 0, state)
	}
	for action, price := range c.ActionPrices {
		add(prices, price, 0, p.Observed()+action)
	}

	varying := linalg.Transpose(reads)
	level := slices.Clone(varying.RawRowView(0))
	clear(varying.RawRowView(0))
	cost := model.Cost{Curve: linalg.Scaled(0.5, linalg.Sandwich(varying, weights)), History: l.History}
	targets := c.Targets
	if len(targets) == 0 {
		targets = [][]float64{c.Target}
	}
	for _, target := range targets {
		away := slices.Clone(level)
		floats.Sub(away[:len(target)], target)
		slope := linalg.Apply(varying, linalg.Apply(weights, away))
		slope[0] = linalg.Quadratic(weights, away) / 2
		cost.Slopes = append(cost.Slopes, floats.AddTo(slope, slope, prices))
		cost.Levels = append(cost.Levels, away[:p.States])
	}
	for state, price := range c.Absolute {
		if price != 0 {
			cost.Distances = append(cost.Distances, model.Distance{State: state, Weights: linalg.Transpose(varying).RawRowView(state), Price: price})
		}
	}
	for _, r := range c.Outside {
		state, bounds := slices.Index(p.Names, r.State), Limit{Min: r.Min, Max: r.Max}.bounds()
		for side, bound := range bounds {
			bounds[side] = (bound - p.Scaler.Centre[state]) / p.Scaler.Scale[state]
		}
		cost.Bands = append(cost.Bands, model.Band{At: l.At(0, state), Bounds: bounds, Price: r.Price})
	}
	return cost
}

// withContext is the problem with so many of the columns beside the loop in its fits, or nil for none.
func (p Problem) withContext(s sums.Source, columns int) *model.Problem {
	if columns == 0 {
		return nil
	}
	l := s.Layout
	l.Context = columns
	return p.compile(l, s.Scaler.Pick(sums.View{Stored: s.Layout, Seen: l}.Columns()))
}
