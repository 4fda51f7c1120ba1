package loop

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// Evaluate certifies that the log can evaluate the plan and, if it can, estimates the
// plan's cost and its difference from the baseline, with intervals wide enough to hold
// what the checks found.
//
// A refusal is part of the result. An error is an [*evaluation.InputError], or comes
// from the log or the context.
func Evaluate(ctx context.Context, p Problem, log evaluation.Log) (Result, error) {
	return new(Cache).Evaluate(ctx, p, log)
}

// Evaluate is the function [Evaluate], on the log that this cache is for.
func (c *Cache) Evaluate(ctx context.Context, p Problem, log evaluation.Log) (Result, error) {
	return c.evaluate(ctx, p, log, nil)
}

// A Summer gives the sums of a whole log by a recipe.
type Summer func(context.Context, *Recipe) (*Tally, error)

// EvaluateSums is [Evaluate] on a log of which only the head, from [ReadHead], is at hand. The cache
// is for that head, and keeps none of the log's sums. The problem must be [Problem.Summable].
func (c *Cache) EvaluateSums(ctx context.Context, p Problem, head evaluation.Blocks, sum Summer) (Result, error) {
	if !p.Summable() {
		return Result{}, fault("method", fmt.Sprintf("is %s, which weighs each row by what the whole log shows, so its log cannot be summed in parts: use Auto, Model or FQE", p.Method))
	}
	return c.evaluate(ctx, p, head, sum)
}

// Summable reports whether the method needs no more of a log than its sums.
func (p Problem) Summable() bool { return !p.method().weighted() }

func (c *Cache) evaluate(ctx context.Context, p Problem, log evaluation.Log, sum Summer) (Result, error) {
	if err := cmp.Or(p.Validate(), p.Cost.validateWeighs()); err != nil {
		return Result{}, err
	}
	s, head, err := beginStudy(ctx, p, log, c)
	if err != nil {
		return Result{}, err
	}
	s.source.summer = sum
	if s, err = s.completed(ctx, head); err != nil {
		return Result{}, err
	}
	result := Result{
		Certificate: s.certify(), Horizon: s.horizon,
		Transitions: s.summary.transitions, Episodes: s.summary.episodes, ShortEpisodes: s.summary.shortEpisodes,
	}
	if err := s.describe(ctx, &result); err != nil {
		return Result{}, err
	}
	if !result.Certificate.Certified() {
		return result, nil
	}
	method := result.Certificate.Method
	a, refusal, err := s.answer(ctx, method)
	if result.Certificate.Refusal = refusal; err != nil || refusal != nil {
		return result, err
	}
	if !p.Unchecked {
		if a.Comparison, result.Checks, err = s.check(ctx, method, a.Comparison, result.SpectralRadius); err != nil {
			return Result{}, err
		}
		result.LoggerCheck, err = c.loggerChecks.get(s.source.key, func() (*LoggerCheck, error) { return s.checkLogger(ctx) })
		if err != nil {
			return Result{}, err
		}
	}
	result.Estimate = s.estimate(a)
	result.Warnings = warningsOf(result)
	return result, nil
}

// describe adds what goes with the certificate, whether or not that refuses.
func (s *study) describe(ctx context.Context, result *Result) (err error) {
	if s.problem.Unchecked {
		return nil
	}
	refusal := result.Certificate.Refusal
	determined := s.refuseShort() == nil && (refusal == nil || refusal.Reason != evaluation.NoExcitation)
	if result.Picture = s.picture(determined); refusal != nil {
		if result.advice = s.advise(result.Certificate); result.advice.Step > 0 {
			result.Stepped = new(s.policyOf(s.stepped(result.advice.Step).lasting()))
		}
	}
	if determined {
		result.SpectralRadius, err = s.spectralRadius(ctx)
	}
	return err
}

// An answer is a method's comparison, with what else the method has to report.
type answer struct {
	evaluation.Comparison
	details Estimate
}

func (s *study) answer(ctx context.Context, method Method) (a answer, _ *evaluation.Refusal, err error) {
	switch method {
	case Model:
		a.Comparison, err = s.byModel(ctx, allRows, loggedBaseline)
	case FQE:
		a.Comparison, err = s.byFQE(ctx)
	default:
		return s.at(0).weigh(ctx, method)
	}
	a.details.History = s.history
	return a, nil, err
}

func (s *study) estimate(a answer) *Estimate {
	e := a.details
	e.Cost, e.Baseline, e.Difference = a.Plan, a.Baseline, a.Difference
	if !math.IsInf(a.Freedom, 1) {
		e.DegreesOfFreedom = &a.Freedom
	}
	e.DitherShare = s.ditherShare(-a.Difference.Value)
	return &e
}

// ditherShare is the share of a gain that is only the price of the baseline's dither, less
// that of the plan's own, on the fitted plant.
func (s *study) ditherShare(gain float64) *float64 {
	if !(gain > 0) {
		return nil
	}
	m := s.fittedModel(s.whole())
	price := func(a actor) float64 {
		return m.world.value(a, s.cost) - m.world.value(a.withNoise(scaled(0, a.lasting().noise)), s.cost)
	}
	if share := (price(*cmp.Or(s.baseline, &m.logger)) - price(s.plan)) / gain; finite(share) {
		return new(min(1, max(0, share)))
	}
	return nil
}
