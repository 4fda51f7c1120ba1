package loop

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

const (
	defaultModelError   = 1.0
	defaultMinEffective = 100.0
	defaultConfidence   = 0.95
)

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

	modelError, minEffective float64
	level                    evaluation.Level
}

func (p Problem) layout() layout { return layout{states: len(p.States), actions: len(p.Actions)} }

// storedLayout has the context columns too, as a row of the log does.
func (p Problem) storedLayout() layout {
	l := p.layout()
	l.context = len(p.Context)
	return l
}

func (p Problem) method() Method { return cmp.Or(p.Method, Auto) }

// horizon is the number of steps evaluated, or 0 for the average cost.
func (p Problem) horizon() int {
	if schedule, ok := p.Plan.(Schedule); ok && p.Horizon == 0 {
		return schedule.steps()
	}
	return p.Horizon
}

func newTask(p Problem, l layout, f frame) *task {
	t := &task{
		layout: l, problem: p, frame: f, horizon: p.horizon(),
		modelError:   *cmp.Or(p.ModelError, new(defaultModelError)),
		minEffective: *cmp.Or(p.MinEffective, new(defaultMinEffective)),
		level:        evaluation.Level{Confidence: *cmp.Or(p.Confidence, new(defaultConfidence))},
	}
	t.plan, t.cost = p.Plan.actor(t), t.stepCost(p.Cost)
	if p.Logger != nil {
		t.logger = new(p.Logger.actor(t))
	}
	if p.Baseline != nil {
		t.baseline = new(p.Baseline.actor(t))
	}
	if p.Plant != nil && l.context == 0 {
		gain := zeros(t.states, t.width())
		place(gain, 0, 0, dense(p.Plant.A, t.states, t.states))
		place(gain, 0, t.observed(), dense(p.Plant.B, t.states, t.actions))
		t.plant = new(t.stateFrame().rule(f, gain, p.Plant.Offset, p.Plant.Noise))
	}
	return t
}

func (t *task) stateFrame() frame  { return t.frame.part(0, t.states) }
func (t *task) actionFrame() frame { return t.frame.part(t.observed(), t.width()) }

// stepCost rewrites ½ (z − aim)ᵀ W (z − aim), with W = diag(Q, R) and aim = (target, 0).
func (t *task) stepCost(c Cost) stepCost {
	weights := zeros(t.width(), t.width())
	place(weights, 0, 0, dense(c.Q, t.states, t.states))
	place(weights, t.observed(), t.observed(), dense(c.R, t.actions, t.actions))
	cost := stepCost{curve: zeros(1+t.width(), 1+t.width())}
	place(cost.curve, 1, 1, scaled(0.5, rescaled(weights, t.frame.scale)))
	targets := c.Targets
	if len(targets) == 0 {
		targets = [][]float64{c.Target}
	}
	for _, target := range targets {
		aim := make([]float64, t.width())
		copy(aim, target)
		away := minus(t.frame.centre, aim)
		slope := append([]float64{quadratic(weights, away) / 2}, apply(weights, away)...)
		floats.Mul(slope[1:], t.frame.scale)
		cost.slopes = append(cost.slopes, slope)
	}
	return cost
}

// start is the law of y in which the states follow the stated law.
func (t *task) start(law Law) gaussian {
	states := t.stateFrame().rule(t.stateFrame(), zeros(t.states, t.states), law.Mean, law.Covariance)
	origin := gaussian{make([]float64, t.size()), zeros(t.size(), t.size())}
	origin.mean[0] = 1
	return origin.and(states).pick(t.advancing())
}
