package loop

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const defaultModelError = 1.0

// A task is a valid Problem, with its defaults filled in, rewritten in a frame.
type task struct {
	layout
	problem Problem
	frame   frame
	horizon int
	plan    actor
	// plant, logger and baseline are nil unless they were stated.
	plant            *rule
	logger, baseline *actor
	cost             stepCost
	// settles is true once the logs have shown that the plan's loop must be stable.
	settles bool
	// smoothings is the τ that the plan, and then the baseline, were certified at for weights.
	smoothings []float64

	modelError, minEffective float64
	level                    evaluation.Level
}

func (p Problem) layout() layout {
	l := layout{states: len(p.States), inputs: len(p.Inputs), actions: len(p.Actions)}
	aims := slices.Concat(p.Cost.TargetInputs, traitsOf(p.Plan).setpoints, traitsOf(p.Logger).setpoints, traitsOf(p.Baseline).setpoints)
	for i, input := range p.Inputs {
		if slices.Contains(aims, input) {
			l.targets |= 1 << i
		}
	}
	return l
}

// storedLayout has the context columns too, as a row of the log does.
func (p Problem) storedLayout() layout {
	l := p.layout()
	l.context = len(p.Context)
	return l
}

func (p Problem) settings() evaluation.Settings {
	return evaluation.Settings{MinEffective: p.MinEffective, Confidence: p.Confidence}
}

func (p Problem) method() Method { return cmp.Or(p.Method, Auto) }

// horizon is the number of steps evaluated, or 0 for the average cost.
func (p Problem) horizon() int {
	return cmp.Or(p.Horizon, traitsOf(p.Plan).steps)
}

func newTask(p Problem, l layout, f frame) *task {
	t := &task{
		layout: l, problem: p, frame: f, horizon: p.horizon(),
		modelError:   *cmp.Or(p.ModelError, new(defaultModelError)),
		minEffective: p.settings().Needed(),
		level:        p.settings().Level(),
	}
	t.plan, t.cost = p.Plan.actor(t, p.ports()), t.stepCost(p.Cost)
	if p.Logger != nil {
		t.logger = new(p.Logger.actor(t, p.ports()))
	}
	if p.Baseline != nil {
		t.baseline = new(p.Baseline.actor(t, p.ports()))
	}
	if p.Plant != nil && l.context == 0 {
		gain := dense(p.Plant.A, t.states, t.width())
		placeRows(gain, 0, t.observed(), p.Plant.B)
		stated := t.stateFrame().rule(f, gain, p.Plant.Offset, dense(p.Plant.Noise, t.states, t.states))
		t.plant = new(stated.spreadTo(span(0, t.states), t.observed()))
	}
	return t
}

func (t *task) stateFrame() frame  { return t.frame.part(0, t.states) }
func (t *task) actionFrame() frame { return t.frame.part(t.observed(), t.width()) }

// start is the law of y in which the states follow the stated law.
func (t *task) start(law Law) gaussian {
	states := t.stateFrame().rule(t.stateFrame(), zeros(t.states, t.states), law.Mean, dense(law.Covariance, t.states, t.states))
	origin := gaussian{make([]float64, t.size()), zeros(t.size(), t.size())}
	origin.mean[0] = 1
	return origin.and(states).pick(t.advancing())
}
