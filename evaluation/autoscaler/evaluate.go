package autoscaler

import (
	"cmp"
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/autoscaler/hpa"
	"github.com/plangate/plangate/internal/background"
)

// Evaluate replays a plan, certifies that the log supports it, and compares it with the baseline.
func (s *Study) Evaluate(ctx context.Context, plan hpa.Spec) (r Result, err error) {
	if err := s.problem.validateSpec("plan", plan); err != nil {
		return r, err
	}
	r = Result{Fitted: s.fitted, Refusal: s.refusal, slo: s.problem.SLO}
	if r.Refusal != nil {
		return r, nil
	}
	// Each model is replayed while the one before it is compared.
	models, next := append([]*model{s.central}, s.alternatives...), 0
	type run struct {
		*model
		path
	}
	var (
		o             outcome
		replicas, slo []float64
		scratch       *path
	)
	for replayed := range background.Ahead(2, func(job *run) bool {
		job.model, next = models[next], next+1
		s.replay(plan, &job.plant, &job.path)
		return next < len(models)
	}, nil) {
		found := s.compare(replayed.model, &replayed.path)
		if scratch = &replayed.path; replayed.model != s.central {
			replicas, slo = append(replicas, found.replicas.Difference.Value), append(slo, found.slo.Difference.Value)
			continue
		}
		o = found
		if r.Unsupported, r.Refusal = o.unsupported, cmp.Or(s.certifyMetrics(scratch), s.certifyStarts(scratch), s.certifySupport(o)); r.Refusal != nil {
			return r, nil
		}
	}
	e := &Estimate{Replicas: o.replicas, SLO: o.slo}
	e.Replicas.Difference = s.withReplayError(widened(e.Replicas.Difference, replicas...))
	e.SLO.Difference = widened(e.SLO.Difference, slo...)
	e.SLO.Difference.Lower = o.slo.Difference.Holding(slo...).Lower // It is the least that the breaches allow already.
	e.SLO.Difference = s.withBreachError(e.SLO.Difference)
	if s.Indicator != nil {
		e.SupportRemedy = s.supportRemedy()
	}
	if s.fitted.Days < 6 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The log covers %.2g days, so the intervals know nothing of the week's other days.", s.fitted.Days))
	}
	if usual := s.usualValue; usual > 0 && s.problem.SLO.Above > 100*usual {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The SLO's column is typically %.4g, and its limit is %g. Check that they are in the same units.", usual, s.problem.SLO.Above))
	}
	r.Estimate = e
	r.Checks, err = s.check(ctx, plan, scratch, e)
	// No plan takes away more breaches than there are, which may be twice those of these days.
	d := &e.SLO.Difference
	d.Lower = min(d.Value, max(d.Lower, -2*e.SLO.Baseline-s.luck()))
	return r, err
}

// withReplayError adds the error of the logger's own replay to each half-width of a difference in replicas.
func (s *Study) withReplayError(d evaluation.Interval) evaluation.Interval {
	return widened(d, d.Value-s.fitted.ReplayError, d.Value+s.fitted.ReplayError)
}

// withBreachError allows for a difference in breaches being out by the same factor as the logger's own replay.
func (s *Study) withBreachError(d evaluation.Interval) evaluation.Interval {
	d.Upper += max(0, d.Value*(s.live.breaches-1))
	return d.Holding(d.Lower * s.live.breaches)
}
