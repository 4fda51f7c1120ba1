package check

import (
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkDither compares like with like. Dither costs something, so a plan without it can beat a baseline
// whose rule is better than its own. It must also beat that baseline given the plan's dither.
func (s *subject) checkDither(ctx context.Context) (evaluation.Finding, error) {
	rule, name := s.Baseline, "the baseline"
	if rule == nil {
		if name = "the logger"; s.Identification.Logger.BorneOut() {
			rule = s.Fits.Logger
		}
	}
	if rule != nil && (rule.SameRule(s.Plan) || rule.SameDither(s.Plan, s.Actions)) {
		return evaluation.Finding{}, nil
	}
	d, err := s.givenSameDither(ctx, rule)
	f := evaluation.Finding{
		Passed: d.Upper < 0 || !(s.byModel.Difference.Upper < 0), Required: &d,
		Seen:   fmt.Sprintf("Against %s given the plan's own dither, the difference is %.4g, and at most %.4g.", name, d.Value, d.Upper),
		Remedy: fmt.Sprintf("The gain may come only from dropping the dither: improve the plan, or evaluate the Plan of %s with less dither.", name),
	}
	if !linalg.Finite(d.Value + d.Upper) {
		f.Seen = fmt.Sprintf("These logs cannot tell what %s would cost given the plan's own dither.", name)
		f.Remedy = "Name the Plan in production in loggerRef, or log longer."
	}
	return f, err
}

// givenSameDither is the plan's cost less that of a rule with the plan's dither. A nil rule is the logger as the logs show it.
func (s *subject) givenSameDither(ctx context.Context, rule *model.Policy) (evaluation.Interval, error) {
	if rule != nil {
		return s.against(ctx, rule.WithDitherOf(s.Plan, s.Actions))
	}
	dithers := 0
	if len(s.Dithers) == s.Actions {
		dithers = s.Actions
	}
	r, logged := s.atLevel(), s.reducedForm(dithers)
	evidence, other := r.Evidence(sums.AllRows), logged.Evidence(sums.AllRows)
	tables := len(evidence[0])
	for g := range evidence {
		evidence[g] = append(evidence[g], other[g]...)
	}
	statistic := r.Statistic(r.LinearModel, estimator.LoggedBaseline)
	c, err := r.Jackknife(evidence).Compare(ctx, func(e evaluation.Sums) (float64, float64) {
		plan, baseline := statistic(e[:tables])
		return plan, baseline + s.transients - s.priceOfDither(logged, e[tables:], dithers)
	})
	if err != nil || s.replayed == nil {
		return c.Difference, err
	}
	replayed, err := s.replayed.AgainstLogger(ctx, dithers)
	return c.Holding(replayed).Difference, err
}

// against is the plan's cost less a stated policy's, on the richest fit so far.
func (s *subject) against(ctx context.Context, policy model.Policy) (evaluation.Interval, error) {
	r := s.atLevel()
	r.Baseline = &policy
	c, err := r.Compare(ctx, sums.AllRows, nil)
	if err != nil || s.replayed == nil {
		return c.Difference, err
	}
	replayed, err := s.replayed.Against(ctx, policy)
	return c.Holding(replayed).Difference, err
}

// atLevel is the richest fit so far, at the estimate's own level.
func (s *subject) atLevel() *estimator.Regression {
	r := s.WithLags(s.History)
	r.Level.Confidence = s.Fits.Level.Confidence
	return r
}

// reducedForm is the least-squares loop that gives back the logs' own moments, with so many dither columns among its states.
func (s *subject) reducedForm(dithers int) *estimator.Regression {
	r := s.WithLags(max(s.History, s.Summary.TimelineHistory))
	if dithers > 0 {
		r.Problem = s.WithDither.WithLags(r.History)
	}
	r.Instruments = model.Instruments{}
	return r
}

// priceOfDither is what the logger's dither costs beyond the plan's. That is the dither columns' if there are any, and
// otherwise all that the fitted logger leaves unexplained.
func (s *subject) priceOfDither(r *estimator.Regression, e evaluation.Sums, dithers int) float64 {
	m, _ := r.LinearModel(e)
	logger := fit.Logger(r.Problem, e)
	if dithers == 0 {
		return m.Value(logger, r.Cost) - m.Value(logger.WithDitherOf(s.Plan, s.Actions), r.Cost)
	}
	// The logger reads the dither as it does a state, so it is the plant that draws it.
	first, plant := r.Observed()-dithers, m.Linear()
	sizes := make([]float64, dithers)
	for action := range sizes {
		sizes[action] = r.ActionScaler().Scale[action] / r.Scaler.Scale[first+action]
	}
	quiet := m
	quiet.Plant = plant.WithNoise(first, linalg.Rescaled(linalg.Block(s.Plan.Steady().Noise, 0, dithers), sizes))
	return m.Value(logger, r.Cost) - quiet.Value(logger, r.Cost)
}
