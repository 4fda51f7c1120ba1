package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// Validate returns the problem's first fault as an [*evaluation.InputError], or nil.
func (p Problem) Validate() error {
	if err := p.validateNames(); err != nil {
		return err
	}
	if p.Plan == nil {
		return fault("plan", "is missing")
	}
	d := dimensions{states: axis{len(p.States), "state"}, actions: axis{len(p.Actions), "action"}}
	return cmp.Or(
		p.Plant.validate(d),
		p.Plan.validate("plan", d),
		p.validateLogger(d),
		p.validateHorizon(),
		p.validateBaseline(d),
		p.validateLimits(),
		p.Cost.validate(d, p.horizon()),
		p.Initial.validate(d),
		p.validateSettings(),
	)
}

func fault(field, problem string) error {
	return &evaluation.InputError{Field: field, Problem: problem}
}

type dimensions struct{ states, actions axis }

func (p Problem) validateNames() error {
	names := p.Columns()
	switch {
	case len(p.States) == 0:
		return fault("states", "needs at least one name")
	case len(p.Actions) == 0:
		return fault("actions", "needs at least one name")
	case len(p.Context) > MaxContext:
		return fault("context", fmt.Sprintf("names %d columns, and the limit is %d", len(p.Context), MaxContext))
	case p.layout().width() > MaxVariables:
		return fault("states", fmt.Sprintf("and actions number %d together, and the limit is %d", p.layout().width(), MaxVariables))
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			if slices.Contains(p.Context, name) {
				return fault("context", fmt.Sprintf("names %q, which is in use already", name))
			}
			return fault("states", fmt.Sprintf("and actions name %q twice", name))
		}
	}
	return nil
}

func (p *Plant) validate(d dimensions) error {
	if p == nil {
		return nil
	}
	return cmp.Or(
		checkMatrix("plant.a", p.A, d.states, d.states),
		checkMatrix("plant.b", p.B, d.states, d.actions),
		checkVector("plant.offset", p.Offset, d.states),
		checkCovariance("plant.noise", p.Noise, d.states),
	)
}

func (p Policy) validate(field string, d dimensions) error {
	return cmp.Or(
		checkMatrix(field+".policy.gain", p.Gain, d.actions, d.states),
		checkVector(field+".policy.offset", p.Offset, d.actions),
		checkCovariance(field+".policy.covariance", p.Covariance, d.actions),
	)
}

func (s Schedule) validate(field string, d dimensions) error {
	field += ".schedule"
	switch {
	case s.steps() == 0:
		return fault(field, "has no steps: give offsets, gains or both")
	case s.steps() > MaxHorizon:
		return fault(field, fmt.Sprintf("has %d steps, and the limit is %d", s.steps(), MaxHorizon))
	case len(s.Gains) > 0 && len(s.Offsets) > 0 && len(s.Gains) != len(s.Offsets):
		return fault(field+".gains", fmt.Sprintf("has %d steps, but offsets has %d", len(s.Gains), len(s.Offsets)))
	}
	for step, gain := range s.Gains {
		if err := checkMatrix(fmt.Sprintf("%s.gains[%d]", field, step), gain, d.actions, d.states); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkMatrix(field+".offsets", s.Offsets, axis{s.steps(), "step"}, d.actions),
		checkCovariance(field+".covariance", s.Covariance, d.actions),
	)
}

func (p Problem) validateLogger(d dimensions) error {
	switch p.Logger.(type) {
	case nil:
		return nil
	case Schedule:
		return fault("logger.schedule", "cannot be the logger: name a policy, or leave the logger to be fitted")
	}
	return p.Logger.validate("logger", d)
}

func (p Problem) validateBaseline(d dimensions) error {
	if p.Baseline == nil {
		return nil
	}
	if schedule, ok := p.Baseline.(Schedule); ok && schedule.steps() != p.horizon() {
		return fault("baseline.schedule", fmt.Sprintf("has %d steps, so the evaluation needs that horizon", schedule.steps()))
	}
	return p.Baseline.validate("baseline", d)
}

func (p Problem) validateLimits() error {
	for i, limit := range p.Limits {
		switch field := fmt.Sprintf("actionLimits[%d]", i); {
		case !slices.Contains(p.Actions, limit.Action):
			return fault(field+".action", fmt.Sprintf("is %q, which is not one of the actions", limit.Action))
		case !(limit.bounds()[0] < limit.bounds()[1]):
			return fault(field+".min", "must be below max")
		}
	}
	return nil
}

func (p Problem) validateHorizon() error {
	method := p.method()
	schedule, scheduled := p.Plan.(Schedule)
	switch {
	case !slices.Contains([]Method{Auto, PDIS, MIS, DR, FQE, Model}, method):
		return fault("method", fmt.Sprintf("is %q, which is none of Auto, PDIS, MIS, DR, FQE and Model", method))
	case p.Horizon < 0 || p.Horizon > MaxHorizon:
		return fault("horizon", fmt.Sprintf("is %d, and must be from 1 to %d", p.Horizon, MaxHorizon))
	case scheduled && method.stationary():
		return fault("method", fmt.Sprintf("%s reads stationary laws, and a schedule ends: use Auto, FQE, Model or PDIS", method))
	case scheduled && p.horizon() != schedule.steps():
		return fault("horizon", fmt.Sprintf("is %d, but the schedule has %d steps: leave it out", p.Horizon, schedule.steps()))
	case p.Horizon > 0 && method.stationary():
		return fault("horizon", fmt.Sprintf("cannot go with %s, which estimates the average cost a step: leave it out, or use Auto, FQE, Model or PDIS", method))
	case p.horizon() == 0 && method == PDIS:
		return fault("horizon", "is needed by PDIS, which estimates the cost over a number of steps")
	}
	return nil
}

func (c Cost) validate(d dimensions, horizon int) error {
	switch {
	case len(c.Targets) > 0 && len(c.Target) > 0:
		return fault("cost.targets", "cannot go with target: give one of them")
	case len(c.Targets) > 0 && horizon == 0:
		return fault("cost.targets", "needs a horizon: for the average cost a step, give one target")
	}
	return cmp.Or(
		checkSymmetric("cost.q", c.Q, d.states),
		checkSymmetric("cost.r", c.R, d.actions),
		checkVector("cost.target", c.Target, d.states),
		checkMatrix("cost.targets", c.Targets, axis{horizon + 1, "state from the start to the horizon"}, d.states),
	)
}

// validateWeighs refuses a cost under which every plan is as good as any other.
func (c Cost) validateWeighs() error {
	if !slices.ContainsFunc(slices.Concat(slices.Concat(c.Q, c.R)...), func(v float64) bool { return v != 0 }) {
		return fault("cost", "is zero for every plan: give q, r or both")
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
	if c := p.Confidence; c != nil && !(*c > 0 && *c < 1) {
		return fault("confidence", fmt.Sprintf("is %g, and must lie between 0 and 1, such as 0.95", *c))
	}
	switch history := *cmp.Or(p.History, new(0)); {
	case history < 0 || history > MaxHistory:
		return fault("history", fmt.Sprintf("is %d, and must be from 0 to %d", history, MaxHistory))
	case history > 0 && p.method().weighted():
		return fault("history", fmt.Sprintf("cannot go with %s, whose weights read the present state alone: leave it out, or use Auto, FQE or Model", p.Method))
	case p.Method == FQE && p.layout().withHistory(history).size()-1 > MaxVariables:
		return fault("history", fmt.Sprintf("gives FQE more than %d variables: lower it, or use Auto or Model", MaxVariables))
	case p.Resamples < 0 || p.Resamples > MaxResamples || p.Resamples == 1:
		return fault("bootstrap.resamples", fmt.Sprintf("is %d, and must be from 2 to %d", p.Resamples, MaxResamples))
	}
	return cmp.Or(
		checkAtLeast("bootstrap.maxRefused", p.MaxRefused, 0),
		checkAtLeast("smoothing", p.Smoothing, 0),
		checkAtLeast("modelError", p.ModelError, 0),
		checkAtLeast("minEffective", p.MinEffective, 0),
	)
}

func checkAtLeast(field string, value *float64, least float64) error {
	if value != nil && (!(*value >= least) || math.IsInf(*value, 1)) {
		return fault(field, fmt.Sprintf("is %g, and must be a finite number of at least %g", *value, least))
	}
	return nil
}
