package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
)

// Validate returns the problem's first fault as an [*evaluation.InputError], or nil.
func (p Problem) Validate() error {
	if err := p.validateNames(); err != nil {
		return err
	}
	if p.Plan == nil {
		return evaluation.Fault("plan", "is missing")
	}
	d := dimensions{states: axis{len(p.States), "state"}, actions: axis{len(p.Actions), "action"}}
	return cmp.Or(
		p.Plant.validate(d, p.ports()),
		p.Plan.validate("plan", p.ports()),
		p.validateLogger(),
		p.validateMemory(),
		p.validateHorizon(),
		p.validateBaseline(),
		p.validateLimits(),
		p.Cost.validate(d, p.horizon()),
		p.validateTargetInputs(),
		p.validateRanges(),
		p.Initial.validate(d),
		p.validateSettings(),
	)
}

type dimensions struct{ states, actions axis }

func (p Problem) validateNames() error {
	names := p.Columns()
	switch {
	case len(p.States) == 0:
		return evaluation.Fault("states", "needs at least one name")
	case len(p.Actions) == 0:
		return evaluation.Fault("actions", "needs at least one name")
	case len(p.Context) > MaxContext:
		return evaluation.Fault("context", fmt.Sprintf("names %d columns, and the limit is %d", len(p.Context), MaxContext))
	case p.layout().Width() > MaxVariables:
		return evaluation.Fault("states", fmt.Sprintf("with the inputs and actions number %d together, and the limit is %d", p.layout().Width(), MaxVariables))
	}
	if len(p.Dither) != 0 && len(p.Dither) != len(p.Actions) {
		return evaluation.Fault("dither", fmt.Sprintf("has %d names, and needs one for each of the %d actions", len(p.Dither), len(p.Actions)))
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			if slices.Contains(p.Dither, name) {
				return evaluation.Fault("dither", fmt.Sprintf("names %q, which is in use already", name))
			}
			if slices.Contains(p.Context, name) {
				return evaluation.Fault("context", fmt.Sprintf("names %q, which is in use already", name))
			}
			return evaluation.Fault("states", fmt.Sprintf("with the inputs and actions name %q twice", name))
		}
	}
	return nil
}

func (p *Plant) validate(d dimensions, ports ports) error {
	if p == nil {
		return nil
	}
	reads := ports.x()
	if len(p.A) > 0 && len(p.A[0]) == d.states.length {
		reads = d.states
	}
	return cmp.Or(
		checkMatrix("plant.a", p.A, d.states, reads),
		checkMatrix("plant.b", p.B, d.states, d.actions),
		checkVector("plant.offset", p.Offset, d.states),
		checkCovariance("plant.noise", p.Noise, d.states),
	)
}

func (p Problem) validateLogger() error {
	switch {
	case p.Logger == nil:
		return nil
	case p.Logger.traits().steps > 0:
		return evaluation.Fault("logger.schedule", "cannot be the logger: name a policy, or leave the logger to be fitted")
	}
	return p.Logger.validate("logger", p.ports())
}

func (p Problem) validateBaseline() error {
	if p.Baseline == nil {
		return nil
	}
	if steps := p.Baseline.traits().steps; steps > 0 && steps != p.horizon() {
		return evaluation.Fault("baseline.schedule", fmt.Sprintf("has %d steps, so the evaluation needs that horizon", steps))
	}
	return p.Baseline.validate("baseline", p.ports())
}

// remembers reports whether the plan or the baseline has memory, which only Model can follow.
func (p Problem) remembers() bool {
	return traitsOf(p.Plan).remembers || traitsOf(p.Baseline).remembers
}

func (p Problem) validateMemory() error {
	switch method := p.method(); {
	case p.remembers() && method != Auto && method != Model && method != Replay:
		return evaluation.Fault("method", fmt.Sprintf("%s cannot evaluate a plan with memory: use Auto or Model", method))
	case traitsOf(p.Logger).remembers && method.weighted():
		return evaluation.Fault("method", fmt.Sprintf("%s cannot weigh against a logger with memory: use Auto or Model", method))
	case p.Cost.history() > 0 && method.weighted():
		return evaluation.Fault("cost.rate", fmt.Sprintf("reads two steps, and the weights of %s only one: use Auto, FQE or Model", method))
	}
	return nil
}

func (p Problem) validateLimits() error {
	for i, limit := range p.Limits {
		switch field := fmt.Sprintf("actionLimits[%d]", i); {
		case !slices.Contains(p.Actions, limit.Action):
			return evaluation.Fault(field+".action", fmt.Sprintf("is %q, which is not one of the actions", limit.Action))
		case !(limit.bounds()[0] < limit.bounds()[1]):
			return evaluation.Fault(field+".min", "must be below max")
		case limit.Rate > 0 && limit.Rate < limit.Step:
			return evaluation.Fault(field+".rate", "must be at least step")
		default:
			if err := cmp.Or(evaluation.NotNegative(field+".step", &limit.Step), evaluation.NotNegative(field+".deadband", &limit.Deadband), evaluation.NotNegative(field+".rate", &limit.Rate)); err != nil {
				return err
			}
		}
	}
	if field, method := p.nonlinear(), p.method(); field != "" && method != Auto && method != Replay {
		return evaluation.Fault("method", fmt.Sprintf("%s cannot evaluate what %s states: use Auto or Replay", method, field))
	}
	return nil
}

func (p Problem) validateRanges() error {
	for i, r := range p.Cost.Outside {
		field, bounds := fmt.Sprintf("cost.outside[%d]", i), Limit{Min: r.Min, Max: r.Max}.bounds()
		switch {
		case !slices.Contains(p.States, r.State):
			return checkName(field+".state", r.State, p.States)
		case r.Min == nil && r.Max == nil:
			return evaluation.Fault(field, "needs min, max or both")
		case !(bounds[0] < bounds[1]):
			return evaluation.Fault(field+".min", "must be below max")
		case !(r.Price > 0) || math.IsInf(r.Price, 1):
			return evaluation.Fault(field+".price", "must be above 0")
		}
	}
	return nil
}

func (p Problem) validateHorizon() error {
	method, names := p.method(), estimator.Names()
	steps := p.Plan.traits().steps
	scheduled := steps > 0
	switch {
	case method != Auto && !slices.Contains(names, string(method)):
		return evaluation.Fault("method", fmt.Sprintf("is %q, which is none of Auto, %s and %s", method, strings.Join(names[:len(names)-1], ", "), names[len(names)-1]))
	case p.Horizon < 0 || p.Horizon > MaxHorizon:
		return evaluation.Fault("horizon", fmt.Sprintf("is %d, and must be from 1 to %d", p.Horizon, MaxHorizon))
	case scheduled && method.stationary():
		return evaluation.Fault("method", fmt.Sprintf("%s reads stationary laws, and a schedule ends: use Auto, FQE, Model or PDIS", method))
	case scheduled && p.horizon() != steps:
		return evaluation.Fault("horizon", fmt.Sprintf("is %d, but the schedule has %d steps: leave it out", p.Horizon, steps))
	case p.Horizon > 0 && method.stationary():
		return evaluation.Fault("horizon", fmt.Sprintf("cannot go with %s, which estimates the average cost a step: leave it out, or use Auto, FQE, Model or PDIS", method))
	case p.horizon() == 0 && method == PDIS:
		return evaluation.Fault("horizon", "is needed by PDIS, which estimates the cost over a number of steps")
	}
	return nil
}

func (c Cost) validate(d dimensions, horizon int) error {
	switch {
	case len(c.Targets) > 0 && len(c.Target) > 0:
		return evaluation.Fault("cost.targets", "cannot go with target: give one of them")
	case len(c.Targets) > 0 && horizon == 0:
		return evaluation.Fault("cost.targets", "needs a horizon: for the average cost a step, give one target")
	}
	return cmp.Or(
		checkSymmetric("cost.q", c.Q, d.states),
		checkSymmetric("cost.r", c.R, d.actions),
		checkSymmetric("cost.rate", c.Rate, d.actions),
		checkVector("cost.linear.states", c.StatePrices, d.states),
		checkVector("cost.linear.actions", c.ActionPrices, d.actions),
		checkVector("cost.absolute.states", c.Absolute, d.states),
		checkVector("cost.target", c.Target, d.states),
		checkMatrix("cost.targets", c.Targets, axis{horizon + 1, "state from the start to the horizon"}, d.states),
	)
}

func (p Problem) validateTargetInputs() error {
	names := p.Cost.TargetInputs
	if len(names) > 0 && len(names) != len(p.States) {
		return evaluation.Fault("cost.targetInputs", fmt.Sprintf(`has length %d, and needs %d: an input for each state, or "" for one with a fixed target`, len(names), len(p.States)))
	}
	for i, name := range names {
		if err := checkName(fmt.Sprintf("cost.targetInputs[%d]", i), name, p.Inputs); name != "" && err != nil {
			return err
		}
	}
	return nil
}

// validateWeighs refuses a cost under which every plan is as good as any other.
func (c Cost) validateWeighs() error {
	if len(c.Outside) == 0 && !slices.ContainsFunc(slices.Concat(slices.Concat(c.Q, c.R, c.Rate, [][]float64{c.StatePrices, c.ActionPrices, c.Absolute})...), func(v float64) bool { return v != 0 }) {
		return evaluation.Fault("cost", "is zero for every plan: give q, r, linear, rate, absolute or outside")
	}
	return nil
}

func (l *Law) validate(d dimensions) error {
	if l == nil {
		return nil
	}
	return cmp.Or(
		checkVector("initial.mean", l.Mean, d.states),
		checkCovariance("initial.covariance", l.Covariance, d.states),
	)
}

func (p Problem) validateSettings() error {
	switch history := *cmp.Or(p.History, new(0)); {
	case history < 0 || history > MaxHistory:
		return evaluation.Fault("history", fmt.Sprintf("is %d, and must be from 0 to %d", history, MaxHistory))
	case history > 0 && p.method().weighted():
		return evaluation.Fault("history", fmt.Sprintf("cannot go with %s, whose weights read the present state alone: leave it out, or use Auto, FQE or Model", p.Method))
	case p.History != nil && p.Method == Replay:
		return evaluation.Fault("history", "cannot go with Replay, which finds the plant's memory in the logs: leave it out")
	case p.Method == FQE && p.layout().WithHistory(max(history, p.Cost.history())).Size()-1 > MaxVariables:
		return evaluation.Fault("history", fmt.Sprintf("gives FQE more than %d variables: lower it, or use Auto or Model", MaxVariables))
	case p.Resamples < 0 || p.Resamples > MaxResamples || p.Resamples == 1:
		return evaluation.Fault("bootstrap.resamples", fmt.Sprintf("is %d, and must be from 2 to %d", p.Resamples, MaxResamples))
	}
	return cmp.Or(
		evaluation.NotNegative("bootstrap.maxRefused", p.MaxRefused),
		evaluation.NotNegative("smoothing", p.Smoothing),
		evaluation.NotNegative("modelError", p.ModelError),
		p.settings().Validate(),
	)
}
