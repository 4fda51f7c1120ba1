package assess

import (
	"slices"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// problem translates the resources into the library's question.
func (j *Job) problem() loop.Problem {
	spec := j.evaluation.Spec
	p := loop.Problem{
		States:       j.referents.Plant.Spec.States,
		Actions:      j.referents.Plant.Spec.Actions,
		Plan:         planOf(j.referents.Plan),
		Logger:       planOf(j.referents.Logger),
		Baseline:     planOf(j.referents.Baseline),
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
		p.Context = spec.Logs.Columns.Context
	}
	if spec.History != nil {
		p.History = new(int(*spec.History))
	}
	for _, limit := range j.referents.Plant.Spec.ActionLimits {
		p.Limits = append(p.Limits, loop.Limit(limit))
	}
	if d := j.referents.Plant.Spec.Dynamics; d != nil {
		p.Plant = &loop.Plant{A: d.A, B: d.B, Offset: d.Offset, Noise: d.Noise}
	}
	if c := spec.Cost; c != nil {
		p.Cost = loop.Cost{Q: c.Q, R: c.R, Target: c.Target, Targets: c.Targets}
	}
	if law := spec.Initial; law != nil {
		p.Initial = &loop.Law{Mean: law.Mean, Covariance: law.Covariance}
	}
	return p
}

func planOf(plan *v1alpha1.Plan) loop.Plan {
	switch {
	case plan == nil:
		return nil
	case plan.Spec.Policy != nil:
		p := plan.Spec.Policy
		return loop.Policy{Gain: p.Gain, Offset: p.Offset, Covariance: p.Covariance}
	case plan.Spec.Schedule != nil:
		s := plan.Spec.Schedule
		schedule := loop.Schedule{Offsets: s.Offsets, Covariance: s.Covariance}
		for _, gain := range s.Gains {
			schedule.Gains = append(schedule.Gains, gain)
		}
		return schedule
	default:
		return nil
	}
}

// columns names what to read from the logs, in the order of [loop.Problem.Columns].
func (j *Job) columns() logs.Columns {
	named := j.evaluation.Spec.Logs.Columns
	return logs.Columns{
		Observed: slices.Concat(j.referents.Plant.Spec.States, named.Context),
		Actions:  j.referents.Plant.Spec.Actions,
		Time:     named.Time,
		Unit:     named.Unit,
		Episode:  named.Episode,
	}
}
