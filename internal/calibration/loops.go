package calibration

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// The most states and actions that a simulated loop has.
const mostStates, mostActions = 3, 2

type (
	vector = [mostStates]float64
	action = [mostActions]float64
	// gains has a row for each action.
	gains = [mostActions]vector
)

// A Loop is a linear plant, its cost, and the policy that logs it.
type Loop struct {
	Name            string
	states, actions int
	a               [mostStates]vector
	// b has each action's effect on the states.
	b      [mostActions]vector
	spread vector
	// q and r weigh the squares of the states' distances from target, and of the actions.
	q, target vector
	r         action
	logger    policy
}

// Loops lists the loops that the scenarios are run on.
var Loops = []Loop{
	{
		Name: "market", states: 2, actions: 1,
		a: [mostStates]vector{{0.85, 0.15}, {0.25, 0.75}}, b: [mostActions]vector{{-0.6, -0.2}}, spread: vector{math.Sqrt(0.05), math.Sqrt(0.03)},
		q: vector{2, 1}, r: action{0.4}, logger: policy{gain: gains{{0.3, 0.2}}, offset: action{0.1}, dither: action{0.25}},
	},
	{
		Name: "mixer", states: 3, actions: 1,
		a: [mostStates]vector{{0.6, 0.4, 0}, {-0.4, 0.6, 0.1}, {0.2, 0, 0.7}}, b: [mostActions]vector{{0.8, 0.1, -0.3}}, spread: vector{0.3, 0.2, 0.15},
		q: vector{1, 1, 0.5}, r: action{0.2}, logger: policy{gain: gains{{-0.1, -0.1, 0}}, offset: action{-0.1}, dither: action{0.3}},
	},
	{
		Name: "queue", states: 2, actions: 1,
		a: [mostStates]vector{{0.9, 0}, {0.3, 0.5}}, b: [mostActions]vector{{-1.5, 0.2}}, spread: vector{0.6, 0.3},
		q: vector{1, 2}, r: action{1}, logger: policy{gain: gains{{0.15, 0}}, offset: action{0.05}, dither: action{0.2}},
	},
	{
		Name: "tank", states: 1, actions: 1,
		a: [mostStates]vector{{0.85}}, b: [mostActions]vector{{0.7}}, spread: vector{0.35},
		q: vector{1}, r: action{0.1}, logger: policy{gain: gains{{-0.15}}, offset: action{0.05}, dither: action{0.16}},
	},
	{
		Name: "kiln", states: 3, actions: 2,
		a: [mostStates]vector{{0.8, 0.1, 0}, {0.15, 0.7, 0.1}, {0, -0.2, 0.85}}, b: [mostActions]vector{{0.7, 0.2, 0}, {-0.1, 0.3, 0.6}}, spread: vector{0.3, 0.2, 0.3},
		q: vector{1, 0.5, 1}, r: action{0.2, 0.3}, logger: policy{gain: gains{{-0.15, 0, 0}, {0, 0, -0.1}}, offset: action{0.05, -0.03}, dither: action{0.16, 0.16}},
	},
}

// lqGain is the gain that is best on the Loop, by iterating Riccati's equation.
func (l Loop) lqGain() (gain gains) {
	n, m := l.states, l.actions
	a, b := mat.NewDense(n, n, nil), mat.NewDense(n, m, nil)
	for i := range n {
		a.SetRow(i, l.a[i][:n])
	}
	for k := range m {
		b.SetCol(k, l.b[k][:n])
	}
	p := mat.NewDense(n, n, nil)
	var curve, slope, feedback, closed mat.Dense
	for range 500 {
		curve.Product(b.T(), p, b)
		curve.Add(&curve, mat.NewDiagDense(m, l.r[:m]))
		slope.Product(b.T(), p, a)
		_ = feedback.Solve(&curve, &slope) // Every action has a price, so curve is positive definite.
		closed.Mul(b, &feedback)
		closed.Sub(a, &closed)
		p.Product(a.T(), mat.DenseCopyOf(p), &closed)
		p.Add(p, mat.NewDiagDense(n, l.q[:n]))
	}
	for k := range m {
		for i := range n {
			gain[k][i] = -feedback.At(k, i)
		}
	}
	return gain
}
