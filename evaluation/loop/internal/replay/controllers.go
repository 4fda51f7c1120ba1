package replay

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/policy"
)

// asLogged takes the logged actions.
type asLogged struct{}

func (asLogged) restart([]float64) {}

func (asLogged) act(*walker) {}

// A stated runs a plan as a service would, in its own units.
type stated struct {
	*policy.Runner
	// reads and writes have a port for each entry of the plan's x and u.
	reads, writes []port
	x, u          []float64
	// steps has the actuators'.
	steps []float64
}

// A port is one of the observed columns or of the actions, with its scaling.
type port struct {
	column        int
	centre, scale float64
}

func portsOf(columns []int, scaler model.Scaler) (ports []port) {
	for _, column := range columns {
		ports = append(ports, port{column, scaler.Centre[column], scaler.Scale[column]})
	}
	return ports
}

// statedController draws the same dither in every replay, so that replays differ only in their plants.
func statedController(p *model.Problem, plan model.Policy) controller {
	law, order := plan.Stated.Law, plan.Stated.Actions
	law.Stages = slices.Clone(law.Stages)
	law.Stages[0].Covariance = linalg.ToRows(linalg.Rescaled(linalg.Pick(plan.Steady().Noise, order, order), linalg.Gather(p.ActionScaler().Scale, order)))
	var actuators []policy.Actuator
	var steps []float64
	for _, action := range order {
		actuators, steps = append(actuators, p.Actuators[action]), append(steps, p.Actuators[action].Step)
	}
	return &stated{
		Runner: policy.NewRunner(law, actuators, rand.New(rand.NewPCG(1, 2))), reads: portsOf(plan.Stated.Reads, p.Scaler), writes: portsOf(order, p.ActionScaler()),
		x: make([]float64, len(plan.Stated.Reads)), u: make([]float64, len(order)), steps: steps,
	}
}

func (s *stated) restart(last []float64) {
	for i, p := range s.writes {
		if s.u[i] = math.NaN(); last != nil {
			s.u[i] = onLattice(p.centre+p.scale*last[p.column], s.steps[i])
		}
	}
	s.Restart(s.u)
}

// onLattice is where an actuator with a step can stand.
func onLattice(value, step float64) float64 {
	value, _ = (&policy.Actuator{Step: step}).Apply(math.NaN(), value)
	return value
}

func (s *stated) act(w *walker) {
	values, x := w.values, s.x[:len(s.reads)]
	for i, p := range s.reads {
		x[i] = p.centre + p.scale*values[p.column]
	}
	for i, u := range s.Step(x) {
		p := &s.writes[i]
		values[w.observed+p.column] = (u - p.centre) / p.scale
	}
}
