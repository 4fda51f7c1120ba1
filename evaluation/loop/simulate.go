package loop

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A Simulator runs a plan on a stated plant, one row at a time.
type Simulator struct {
	layout model.Layout
	plan   model.Policy
	random *rand.Rand
	// first draws a run's first states.
	first, plant model.LinearGaussian
	// The roots of the noises of first, of the plan and of the plant.
	spread, dither, noise linalg.Matrix

	step            int
	y, chosen, next []float64
	// wanted is chosen without its dither.
	wanted []float64
}

// NewSimulator runs the problem's Plan on its stated Plant. A run starts from Initial or, without
// one, from the loop's stationary law, and a controller's memory from zero.
func NewSimulator(p Problem, random *rand.Rand) (*Simulator, error) {
	problem, err := statedProblem(p)
	if err != nil {
		return nil, err
	}
	return newSimulator(problem, p.Initial, problem.Plan, random)
}

func newSimulator(p *model.Problem, initial *Law, plan model.Policy, random *rand.Rand) (*Simulator, error) {
	start, ok := statedStart(p, initial, plan)
	if !ok {
		return nil, evaluation.Fault("initial", "is needed, because the loop has no stationary law to start from")
	}
	s := &Simulator{plan: plan, random: random, first: start.Pick(p.ObservedAt(0)).Unconditional(), plant: *p.Plant}
	s.layout, _ = p.WithMemory(plan.Steady())
	s.spread, s.dither, s.noise = linalg.Factorise(s.first.Noise).Root(), linalg.Factorise(plan.Steady().Noise).Root(), linalg.Factorise(s.plant.Noise).Root()
	s.y, s.chosen, s.next = make([]float64, s.layout.Full()), make([]float64, s.layout.Actions+s.layout.Memory), make([]float64, s.layout.Observed())
	s.wanted = make([]float64, len(s.chosen))
	s.Restart()
	return s, nil
}

// Restart begins another run.
func (s *Simulator) Restart() {
	clear(s.y)
	s.y[0], s.step = 1, 0
	s.draw(s.first, s.spread, s.next)
}

// Next appends the run's next row, the states and then the actions. A schedule's last step goes on.
func (s *Simulator) Next(rows []float64) ([]float64, error) {
	copy(s.y[1:], s.next)
	_, policy := s.layout.WithMemory(s.plan.At(s.step, 0))
	policy.Predict(s.wanted, s.y)
	s.draw(policy, s.dither, s.chosen)
	copy(s.y[s.layout.At(0, s.layout.Observed()):], s.chosen)
	s.draw(s.plant, s.noise, s.next)
	if s.step++; !linalg.Finite(floats.Sum(s.y)) {
		return rows, evaluation.Fault("plan", "makes the loop overflow")
	}
	return append(rows, s.y[1:s.layout.Size()]...), nil
}

// Dithered lists the actions to which the plan adds dither.
func (s *Simulator) Dithered() (actions []int) {
	for action := range s.layout.Actions {
		if s.plan.Steady().Noise.At(action, action) > 0 {
			actions = append(actions, action)
		}
	}
	return actions
}

// AppendDither appends the dither of each action of Dithered, in the row that Next gave last.
func (s *Simulator) AppendDither(row []float64) []float64 {
	for _, action := range s.Dithered() {
		row = append(row, s.chosen[action]-s.wanted[action])
	}
	return row
}

func (s *Simulator) draw(r model.LinearGaussian, root linalg.Matrix, out []float64) {
	r.Predict(out, s.y)
	for j := range out {
		shock := s.random.NormFloat64()
		for i := j; i < len(out); i++ {
			out[i] += root.At(i, j) * shock
		}
	}
}

func (s *Simulator) run(rows int) (values []float64, err error) {
	values = make([]float64, 0, rows*s.layout.Width())
	for row := 0; row < rows && err == nil; row++ {
		values, err = s.Next(values)
	}
	return values, err
}

// Simulate returns so many rows of one run, one after another.
func Simulate(p Problem, rows int, random *rand.Rand) ([]float64, error) {
	s, err := NewSimulator(p, random)
	if err != nil {
		return nil, err
	}
	return s.run(rows)
}
