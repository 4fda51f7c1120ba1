package assess

import (
	"slices"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs/looplog"
)

// loopProblem translates the resources into the library's question.
func (j *Job) loopProblem() loop.Problem {
	spec := j.evaluation.Spec
	p := loop.Problem{
		States:       j.referents.Plant.Spec.States,
		Actions:      j.referents.Plant.Spec.Actions,
		Inputs:       j.referents.Plant.Spec.Inputs,
		Plan:         loopPlanOf(j.referents.Plan),
		Logger:       loopPlanOf(j.referents.Logger),
		Baseline:     loopPlanOf(j.referents.Baseline),
		Method:       loop.Method(spec.Method),
		Horizon:      int(spec.Horizon),
		Smoothing:    spec.Smoothing,
		ModelError:   spec.ModelError,
		MinEffective: spec.MinEffective,
		Confidence:   spec.Confidence,
		Growing:      spec.Interval != nil,
		Resamples:    int(spec.Bootstrap.Resamples),
		MaxRefused:   spec.Bootstrap.MaxRefused,
	}
	if spec.Logs != nil {
		p.Context, p.Randomised = spec.Logs.Columns.Context, spec.Logs.Randomised
	}
	if logger := j.referents.Logger; logger != nil {
		p.LoggerName = "Plan " + logger.Name
	}
	if spec.History != nil {
		p.History = new(int(*spec.History))
	}
	for _, limit := range j.referents.Plant.Spec.ActionLimits {
		p.Limits = append(p.Limits, loop.Limit{Action: limit.Action, Step: limit.Step, Deadband: limit.Deadband, Rate: limit.Rate, Min: limit.Min, Max: limit.Max})
	}
	if d := j.referents.Plant.Spec.Dynamics; d != nil {
		p.Plant = &loop.Plant{A: d.A, B: d.B, Offset: d.Offset, Noise: d.Noise}
	}
	if c := spec.Cost; c != nil {
		p.Cost = costOf(c)
	}
	if law := spec.Initial; law != nil {
		p.Initial = &loop.Law{Mean: law.Mean, Covariance: law.Covariance}
	}
	return p
}

func costOf(c *v1alpha1.Cost) loop.Cost {
	cost := loop.Cost{Q: c.Q, R: c.R, Target: c.Target, Targets: c.Targets, TargetInputs: c.TargetInputs, Rate: c.Rate}
	if c.Linear != nil {
		cost.StatePrices, cost.ActionPrices = c.Linear.States, c.Linear.Actions
	}
	if c.Absolute != nil {
		cost.Absolute = c.Absolute.States
	}
	for _, r := range c.Outside {
		cost.Outside = append(cost.Outside, loop.Range(r))
	}
	return cost
}

func loopPlanOf(plan *v1alpha1.Plan) loop.Plan {
	switch {
	case plan == nil:
		return nil
	case len(plan.Spec.States) == 0 && len(plan.Spec.Actions) == 0:
		return formOf(plan.Spec)
	default:
		return loop.Named{States: plan.Spec.States, Actions: plan.Spec.Actions, Plan: formOf(plan.Spec)}
	}
}

// formOf translates the one form of plan that the spec holds.
func formOf(spec v1alpha1.PlanSpec) loop.Plan {
	switch {
	case spec.Policy != nil:
		p := spec.Policy
		return loop.Policy{Gain: p.Gain, Offset: p.Offset, Covariance: p.Covariance}
	case spec.Schedule != nil:
		s := spec.Schedule
		schedule := loop.Schedule{Offsets: s.Offsets, Covariance: s.Covariance}
		for _, gain := range s.Gains {
			schedule.Gains = append(schedule.Gains, gain)
		}
		return schedule
	case spec.Controller != nil:
		c := spec.Controller
		return loop.Controller{A: c.A, B: c.B, MemoryOffset: c.MemoryOffset, C: c.C, D: c.D, Offset: c.Offset, Covariance: c.Covariance}
	case len(spec.PID) > 0:
		var pid loop.PID
		for _, each := range spec.PID {
			pid = append(pid, loop.PIDLoop(each))
		}
		return pid
	default:
		return nil
	}
}

// loopColumns names what to read from the logs, in the order of [loop.Problem.Columns].
func (j *Job) loopColumns() looplog.Columns {
	named := j.evaluation.Spec.Logs.Columns
	return looplog.Columns{
		Observed: slices.Concat(j.referents.Plant.Spec.States, j.referents.Plant.Spec.Inputs, named.Context),
		Actions:  j.referents.Plant.Spec.Actions,
		Dither:   plain(named.Dither),
		Time:     named.Time,
		Unit:     named.Unit,
		Episode:  named.Episode,
		Where:    j.where(),
		Options:  j.options(),
	}
}
