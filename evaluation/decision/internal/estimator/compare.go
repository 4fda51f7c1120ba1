package estimator

import (
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
)

// Compare estimates the plan's reward and the baseline's. The bounds are those stated for a reward, and missing
// has, for each plan, the share of it that the log is known not to cover.
func Compare(ctx context.Context, f Form, t *sums.Totals, bounds sums.Extent, missing []float64, level evaluation.Level) (evaluation.Comparison, error) {
	plans := len(t.Plans)
	c, err := evaluation.Jackknife{Groups: t.Groups(), Level: level}.Compare(ctx, func(total evaluation.Sums) (plan, baseline float64) {
		if plan = f.value(total, 0, plans); plans > 1 {
			return plan, f.value(total, 1, plans)
		}
		return plan, total[sums.EpisodeTable][sums.LoggedReturn] / total[sums.EpisodeTable][sums.EpisodeCount]
	})
	if err != nil {
		return c, err
	}
	// A log in which every reward is the same says nothing of how far off another might be.
	rewards, episodes, quantile := t.Rewards, float64(t.Episodes), level.Quantile(c.Freedom)
	if rewards.Low == rewards.High {
		rewards = bounds
	}
	below, above := f.bias(t, t.Plans[0], bounds, missing[0])
	c.Plan = stretched(scoreInterval(c.Plan, t.PlanMoments, rewards, episodes, quantile), below, above)
	if plans > 1 {
		baselineBelow, baselineAbove := f.bias(t, t.Plans[1], bounds, missing[1])
		below, above = below+baselineAbove, above+baselineBelow
	}
	c.Difference = stretched(scoreInterval(c.Difference, t.DifferenceMoments, rewards, episodes, quantile), below, above)
	return c, nil
}

func stretched(i evaluation.Interval, below, above float64) evaluation.Interval {
	return i.Holding(i.Lower-below, i.Upper+above)
}

// bias is how far below and above its estimate a plan's reward may lie, from the weight that
// clipping took away and from what the logger never does, at the worst rewards.
func (f Form) bias(t *sums.Totals, plan *sums.Plan, bounds sums.Extent, missing float64) (below, above float64) {
	// The stated bounds count where there are any.
	rewards := t.Rewards
	for _, bound := range []float64{bounds.Low, bounds.High} {
		if !math.IsInf(bound, 0) {
			rewards = rewards.With(bound)
		}
	}
	residuals := sums.Extent{Low: plan.Residuals.Low + rewards.Low - t.Rewards.Low, High: plan.Residuals.High + rewards.High - t.Rewards.High}
	if f.Normalised {
		// Scaling has already credited that weight with the mean residual.
		residuals = sums.Extent{Low: residuals.Low - residuals.High, High: residuals.High - residuals.Low}
	}
	// A step without support loses the rest of its episode too.
	steps := t.Length / float64(t.Episodes)
	share := plan.Clipped/float64(t.Episodes) + missing*steps*steps
	return share * max(0, -residuals.Low), share * max(0, residuals.High)
}
