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
	law *model.StatedLaw
	// observed and actions scale the log's columns, and x and u are room for the plan's.
	observed, actions model.Scaler
	x, u              []float64
	// steps has the actuators'.
	steps []float64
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
		Runner: policy.NewRunner(law, actuators, rand.New(rand.NewPCG(1, 2))), law: plan.Stated, observed: p.Scaler, actions: p.ActionScaler(),
		x: make([]float64, len(plan.Stated.Reads)), u: make([]float64, len(order)), steps: steps,
	}
}

func (s *stated) restart(last []float64) {
	for i, action := range s.law.Actions {
		if s.u[i] = math.NaN(); last != nil {
			s.u[i] = onLattice(s.actions.Centre[action]+s.actions.Scale[action]*last[action], s.steps[i])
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
	for i, column := range s.law.Reads {
		s.x[i] = s.observed.Centre[column] + s.observed.Scale[column]*w.values[column]
	}
	actions := w.values[len(w.values)-len(s.u):]
	for i, u := range s.Step(s.x) {
		action := s.law.Actions[i]
		actions[action] = (u - s.actions.Centre[action]) / s.actions.Scale[action]
	}
}
