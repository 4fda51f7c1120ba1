package loop

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Simulate runs the problem's Plan on its stated Plant for one run of the given
// number of rows, and returns them one after another: the states, then the actions.
// The run starts from Initial or, without one, from the loop's stationary law, and a
// controller's memory from zero.
func Simulate(p Problem, rows int, random *rand.Rand) ([]float64, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if p.Plant == nil {
		return nil, fault("plant", "needs stated dynamics to be simulated")
	}
	if len(p.Inputs) > 0 {
		return nil, fault("inputs", "have no stated dynamics to be simulated by")
	}
	t := newTask(p, p.layout(), plainFrame(p.layout().width()))
	start, ok := t.statedStart(t.plan)
	if !ok {
		return nil, fault("initial", "is needed, because the loop has no stationary law to start from")
	}
	l, _ := t.seat(t.plan.lasting())
	y, chosen := make([]float64, l.full()), make([]float64, l.actions+l.memory)
	draw := func(r rule, root matrix, out []float64) {
		r.predict(out, y)
		for j := range out {
			shock := random.NormFloat64()
			for i := j; i < len(out); i++ {
				out[i] += root.At(i, j) * shock
			}
		}
	}
	y[0] = 1
	states, actions, next := y[1:t.at(0, t.observed())], y[t.at(0, t.observed()):], make([]float64, t.observed())
	first := start.pick(t.observedAt(0)).asRule()
	draw(first, factorise(first.noise).root(), states)
	dither, noise := factorise(t.plan.lasting().noise).root(), factorise(t.plant.noise).root()
	values := make([]float64, 0, rows*t.width())
	for step := range rows {
		_, policy := l.seat(t.plan.at(step, 0))
		draw(policy, dither, chosen)
		copy(actions, chosen)
		values = append(values, y[1:l.size()]...)
		draw(*t.plant, noise, next)
		copy(states, next)
	}
	if !finite(floats.Sum(y)) {
		return nil, fault("plan", "makes the loop overflow")
	}
	return values, nil
}
