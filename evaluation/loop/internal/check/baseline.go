package check

import (
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkBaseline asks whether the logs' mean cost is what the logger costs. It is not when
// the logs are full of transients, which the plan's average cost does not pay for.
func (s *subject) checkBaseline(ctx context.Context) (evaluation.Finding, error) {
	// Where slow inputs leave the logger unknown, only many starts are worth the doubt: the
	// jackknife sees a few.
	unknown := s.Inputs > 0 && s.Horizon == 0 && s.Logger == nil && s.Summary.Runs < sums.FewestClusters
	if s.Baseline != nil || unknown {
		return evaluation.Finding{}, nil
	}
	gap, err := s.CompareBy(ctx, sums.AllRows, func(e evaluation.Sums) (float64, float64) {
		m, _ := s.LinearModel(e)
		return estimator.ModelledBaseline(s.Problem, m, e), fit.MeanLoggedCost(e)
	})
	if err != nil {
		return evaluation.Finding{}, err
	}
	if math.Abs(gap.Difference.Value) <= disagreement*gap.DifferenceError {
		f := passed("The logs' mean cost is what the logger costs on the fitted plant.")
		// A gap too small to show can still tip a verdict, and where there is none this is free.
		if !s.Method.Weighted() {
			f.Relaxed = new(s.byModel)
			f.Relaxed.Difference = s.byModel.Difference.Moved(-gap.Difference.Value)
		}
		return f, nil
	}
	relaxed, err := s.Compare(ctx, sums.AllRows, estimator.ModelledBaseline)
	if !gap.Bounded() {
		return failed(relaxed, "The logger's loop is too near to unstable for the logs' mean cost to be its lasting cost.",
			"Log a longer steady period, name the policy in production as the baseline, or set a horizon."), err
	}
	s.transients = gap.Difference.Value
	return failed(relaxed, fmt.Sprintf("The logs' mean cost is %.4g, but the logger costs %.4g on the fitted plant, as when episodes start far from where they settle or actions were clipped.", gap.Baseline, gap.Plan.Value),
		"Set a horizon to compare from the same starts, or name the policy in production as the baseline."), err
}
