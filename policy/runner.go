package policy

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Runner runs a law. A step allocates nothing. It is for one goroutine at a time.
type Runner struct {
	law       Law
	actuators []Actuator
	// root is the lower triangle that takes standard normal draws to the dither, or nil without one.
	root   [][]float64
	random *rand.Rand

	step            int
	memory, next    []float64
	actions, dither []float64
	// excess is by how much each actuator fell short of its command.
	excess []float64
}

// NewRunner starts a law whose matrices have the right sizes, with one actuator for each action. Only a law with dither needs a random source.
func NewRunner(law Law, actuators []Actuator, random *rand.Rand) *Runner {
	count, memory := len(actuators), law.Stages[0].Memory()
	r := &Runner{
		law: law, actuators: actuators, root: cholesky(law.Stages[0].Covariance), random: random,
		memory: make([]float64, memory), next: make([]float64, memory),
		actions: make([]float64, count), dither: make([]float64, count), excess: make([]float64, count),
	}
	r.Restart(nil)
	return r
}

// Restart returns to the first step, with no memory. last is where the actuators stand, or nil if the first actions are free of their rates and dead bands.
func (r *Runner) Restart(last []float64) {
	r.step = 0
	clear(r.memory)
	for i := range r.actions {
		r.actions[i] = math.NaN()
	}
	copy(r.actions, last)
}

// Step returns the actions for some observations. They are valid until the next call, and must not be changed.
func (r *Runner) Step(x []float64) []float64 {
	c := &r.law.Stages[min(r.step, len(r.law.Stages)-1)]
	r.step++
	if r.root != nil {
		r.draw()
	}
	for i := range r.actions {
		command := entry(c.Offset, i) + product(c.C, i, r.memory) + product(c.D, i, x) + r.dither[i]
		action, wanted := r.actuators[i].move(r.actions[i], command)
		r.actions[i], r.excess[i] = action, wanted-action
	}
	for i := range r.next {
		r.next[i] = entry(c.MemoryOffset, i) + product(c.A, i, r.memory) + product(c.B, i, x)
	}
	for _, w := range r.law.Windups {
		if push := c.C[w.Action][w.Entry] * (r.next[w.Entry] - r.memory[w.Entry]); push*r.excess[w.Action] > 0 {
			r.next[w.Entry] = r.memory[w.Entry]
		}
	}
	r.memory, r.next = r.next, r.memory
	return r.actions
}

// tryStep is Step, unless that meets a number that is not finite. Then time passes, and the memory and the actions stay as they were.
// last is room for the actions.
func (r *Runner) tryStep(x, last []float64) (ok bool) {
	copy(last, r.actions)
	if r.Step(x); allFinite(x) && allFinite(r.actions) && allFinite(r.excess) && allFinite(r.memory) {
		return true
	}
	r.memory, r.next = r.next, r.memory
	copy(r.actions, last)
	clear(r.dither)
	return false
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return !finite(x) })
}

// Dither is what the last step added to each command, before its actuator. It is valid until the next step.
func (r *Runner) Dither() []float64 { return r.dither }

func (r *Runner) draw() {
	clear(r.dither)
	for j := range r.dither {
		shock := r.random.NormFloat64()
		for i := j; i < len(r.dither); i++ {
			r.dither[i] += r.root[i][j] * shock
		}
	}
}

// entry is that of a vector, which is zero if it is empty.
func entry(v []float64, i int) float64 {
	if len(v) == 0 {
		return 0
	}
	return v[i]
}

// product is one row of a v. An empty matrix is zero.
func product(a [][]float64, row int, v []float64) float64 {
	if len(a) == 0 {
		return 0
	}
	return dot(a[row], v)
}

func dot(weights, values []float64) (sum float64) {
	for i, value := range values[:len(weights)] {
		sum += weights[i] * value
	}
	return sum
}

// cholesky is the lower triangle L of a positive semidefinite L Lᵀ, or nil if that is zero.
func cholesky(covariance [][]float64) (root [][]float64) {
	const dependent = 1e-11
	if !slices.ContainsFunc(slices.Concat(covariance...), func(v float64) bool { return v != 0 }) {
		return nil
	}
	for i, row := range covariance {
		own := make([]float64, i+1)
		for j, above := range root {
			if above[j] > 0 {
				own[j] = (row[j] - dot(above[:j], own)) / above[j]
			}
		}
		if left := row[i] - dot(own, own); left > dependent*row[i] {
			own[i] = math.Sqrt(left)
		}
		root = append(root, own)
	}
	return root
}
