package loop

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/policy"
)

// A Simulator runs a plan through its actuators on a stated plant, one row at a time.
type Simulator struct {
	layout model.Layout
	law    *model.StatedLaw
	runner *policy.Runner
	random *rand.Rand
	// first draws a run's first states.
	first, plant model.LinearGaussian
	// The roots of the noises of first and of the plant.
	spread, noise linalg.Matrix
	// dithered has the actions with a dither, and ditheredAt their places in the law.
	dithered, ditheredAt []int

	// x is what the law reads of y.
	y, x, next []float64
}

// NewSimulator runs the problem's Plan on its stated Plant. A run starts from Initial or, without one, from
// the stationary law of the loop without its actuators, and a controller's memory from zero. No rate or
// dead band holds back a run's first actions.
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
	s := &Simulator{layout: p.Layout, law: plan.Stated, random: random, first: start.Pick(p.ObservedAt(0)).Unconditional(), plant: *p.Plant}
	actuators := make([]policy.Actuator, p.Actions)
	for action, actuator := range p.Actuators {
		at := slices.Index(s.law.Actions, action)
		if actuators[at] = actuator; plan.Steady().Noise.At(action, action) > 0 {
			s.dithered, s.ditheredAt = append(s.dithered, action), append(s.ditheredAt, at)
		}
	}
	s.runner = policy.NewRunner(s.law.Law, actuators, random)
	s.spread, s.noise = linalg.Factorise(s.first.Noise).Root(), linalg.Factorise(s.plant.Noise).Root()
	s.y, s.x, s.next = make([]float64, p.Size()), make([]float64, len(s.law.Reads)), make([]float64, p.Observed())
	s.Restart()
	return s, nil
}

// Restart begins another run.
func (s *Simulator) Restart() {
	clear(s.y)
	s.y[0] = 1
	s.runner.Restart(nil)
	s.draw(s.first, s.spread, s.next)
}

// Next appends the run's next row, the states and then the actions. A schedule's last step goes on.
func (s *Simulator) Next(rows []float64) ([]float64, error) {
	copy(s.y[1:], s.next)
	for i, column := range s.law.Reads {
		s.x[i] = s.next[column]
	}
	for i, u := range s.runner.Step(s.x) {
		s.y[s.layout.At(0, s.layout.Observed()+s.law.Actions[i])] = u
	}
	s.skipDraws()
	s.draw(s.plant, s.noise, s.next)
	if !linalg.Finite(floats.Sum(s.y)) {
		return rows, evaluation.Fault("plan", "makes the loop overflow")
	}
	return append(rows, s.y[1:]...), nil
}

// skipDraws makes a step take one draw for each action and each entry of the memory, so that a seed
// gives the plant the same noise with and without dither.
func (s *Simulator) skipDraws() {
	skipped := s.law.Stages[0].Memory()
	if len(s.dithered) == 0 {
		skipped += s.layout.Actions
	}
	for range skipped {
		s.random.NormFloat64()
	}
}

// Dithered lists the actions to which the plan adds dither.
func (s *Simulator) Dithered() []int { return slices.Clone(s.dithered) }

// AppendDither appends the dither of each action of Dithered, before its actuator, in the row that Next gave last.
func (s *Simulator) AppendDither(row []float64) []float64 {
	for _, at := range s.ditheredAt {
		row = append(row, s.runner.Dither()[at])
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
