package loop

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// A Simulator runs a plan on a stated plant, one row at a time.
type Simulator struct {
	layout
	plan   actor
	random *rand.Rand
	// first draws a run's first states.
	first, plant rule
	// The roots of the noises of first, of the plan and of the plant.
	spread, dither, noise matrix

	step            int
	y, chosen, next []float64
}

// NewSimulator runs the problem's Plan on its stated Plant. A run starts from Initial or, without
// one, from the loop's stationary law, and a controller's memory from zero.
func NewSimulator(p Problem, random *rand.Rand) (*Simulator, error) {
	t, err := statedTask(p)
	if err != nil {
		return nil, err
	}
	return t.simulator(t.plan, random)
}

func (t *task) simulator(plan actor, random *rand.Rand) (*Simulator, error) {
	start, ok := t.statedStart(plan)
	if !ok {
		return nil, fault("initial", "is needed, because the loop has no stationary law to start from")
	}
	s := &Simulator{plan: plan, random: random, first: start.pick(t.observedAt(0)).asRule(), plant: *t.plant}
	s.layout, _ = t.seat(plan.lasting())
	s.spread, s.dither, s.noise = factorise(s.first.noise).root(), factorise(plan.lasting().noise).root(), factorise(s.plant.noise).root()
	s.y, s.chosen, s.next = make([]float64, s.full()), make([]float64, s.actions+s.memory), make([]float64, s.observed())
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
	_, policy := s.seat(s.plan.at(s.step, 0))
	s.draw(policy, s.dither, s.chosen)
	copy(s.y[s.at(0, s.observed()):], s.chosen)
	s.draw(s.plant, s.noise, s.next)
	if s.step++; !finite(floats.Sum(s.y)) {
		return rows, fault("plan", "makes the loop overflow")
	}
	return append(rows, s.y[1:s.size()]...), nil
}

func (s *Simulator) draw(r rule, root matrix, out []float64) {
	r.predict(out, s.y)
	for j := range out {
		shock := s.random.NormFloat64()
		for i := j; i < len(out); i++ {
			out[i] += root.At(i, j) * shock
		}
	}
}

func (s *Simulator) run(rows int) (values []float64, err error) {
	values = make([]float64, 0, rows*s.width())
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
