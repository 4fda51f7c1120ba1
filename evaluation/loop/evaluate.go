package loop

import (
	"cmp"
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// Evaluate certifies that the log can evaluate the plan and, if it can, estimates the
// plan's cost and its difference from the logs' own.
//
// A refusal is part of the result. An error is an [*evaluation.InputError], or comes
// from the log or the context.
func Evaluate(ctx context.Context, p Problem, log evaluation.Log) (Result, error) {
	if err := cmp.Or(p.Validate(), p.Cost.validateWeighs()); err != nil {
		return Result{}, err
	}
	s, err := newStudy(ctx, p, log)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Certificate: s.certify(s.plan), Horizon: s.horizon,
		Transitions: s.summary.transitions, Episodes: s.summary.episodes, ShortEpisodes: s.summary.shortEpisodes,
	}
	switch c := &result.Certificate; {
	case !c.Certified():
	case c.Method.weighted():
		simple := s.at(0)
		w := simple.assumedModel(simple.whole()).weighing(c.Method, c.Samples)
		result.Estimate, c.Refusal, err = s.weigh(ctx, w.prepare(s.plan, *cmp.Or(c.Smoothing, new(0.0))))
	default:
		var comparison evaluation.Comparison
		comparison, err = s.regression(ctx, c.Method)
		result.Estimate = newEstimate(comparison)
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

func newEstimate(c evaluation.Comparison) *Estimate {
	e := &Estimate{Cost: c.Plan, Baseline: c.Baseline, Difference: c.Difference}
	if !math.IsInf(c.Freedom, 1) {
		e.DegreesOfFreedom = &c.Freedom
	}
	return e
}
