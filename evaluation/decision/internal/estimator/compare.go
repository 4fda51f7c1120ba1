package estimator

import (
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
)

// longStretches is the number of stretches of time that show spells too long for the finer ones.
const longStretches = 8

// statistic values the plan and its baseline, among so many plans.
func (f Form) statistic(plans int) evaluation.Statistic {
	return func(total evaluation.Sums) (plan, baseline float64) {
		if plan = f.value(total, 0, plans); plans > 1 {
			return plan, f.value(total, 1, plans)
		}
		return plan, total[sums.EpisodeTable][sums.LoggedReturn] / total[sums.EpisodeTable][sums.EpisodeCount]
	}
}

// widest holds the jackknife's intervals by unit, by stretch of time and, where those have spells, by long stretch.
// Its standard errors are those of the first of these.
func widest(ctx context.Context, statistic evaluation.Statistic, groups sums.Groups, spells bool, level evaluation.Level) (c evaluation.Comparison, _ error) {
	divisions := [][]evaluation.Sums{groups.InTime}
	if len(groups.ByUnit) > 0 {
		divisions = [][]evaluation.Sums{groups.ByUnit, groups.InTime}
	}
	if spells {
		divisions = append(divisions, evaluation.Merged(groups.InTime, longStretches))
	}
	for i, division := range divisions {
		other, err := evaluation.Jackknife{Groups: division, Level: level}.Compare(ctx, statistic)
		if err != nil {
			return c, err
		}
		if i == 0 {
			c = other
		}
		c = c.Holding(other)
	}
	return c, nil
}

// Compare estimates the plan's reward and the baseline's. The bounds are those stated for a reward, and missing
// has, for each plan, the share of it that the log may not cover.
func Compare(ctx context.Context, f Form, t *sums.Totals, groups sums.Groups, bounds sums.Extent, missing []float64, level evaluation.Level) (evaluation.Comparison, error) {
	c, err := widest(ctx, f.statistic(len(t.Plans)), groups, Spells(f, groups.InTime, len(t.Plans)), level)
	if err != nil {
		return c, err
	}
	// An outcome that the log lacks can reach the stated bounds.
	possible := t.Rewards
	for _, bound := range []float64{bounds.Low, bounds.High} {
		if !math.IsInf(bound, 0) {
			possible = possible.With(bound)
		}
	}
	// A log in which every reward is the same says nothing of how far off another might be.
	unseen, episodes, quantile := possible, float64(t.Episodes), level.Quantile(c.Freedom)
	if t.Rewards.Low == t.Rewards.High {
		unseen = bounds
	}
	total := evaluation.Total(groups.InTime)
	below, above := f.bias(t, total, 0, possible, missing[0])
	c.Plan = stretched(scoreInterval(c.Plan, t.PlanMoments, unseen, episodes, quantile), below, above)
	if len(t.Plans) > 1 {
		baselineBelow, baselineAbove := f.bias(t, total, 1, possible, missing[1])
		below, above = below+baselineAbove, above+baselineBelow
	}
	c.Difference = stretched(scoreInterval(c.Difference, t.DifferenceMoments, unseen, episodes, quantile), below, above)
	return c, nil
}

func stretched(i evaluation.Interval, below, above float64) evaluation.Interval {
	return i.Holding(i.Lower-below, i.Upper+above)
}

// bias is how far below and above its estimate a plan's reward may lie, from the weight that
// clipping took away and from what the logger never does, at the worst rewards.
func (f Form) bias(t *sums.Totals, total evaluation.Sums, plan int, rewards sums.Extent, missing float64) (below, above float64) {
	own := t.Plans[plan]
	residuals := sums.Extent{Low: own.Residuals.Low + rewards.Low - t.Rewards.Low, High: own.Residuals.High + rewards.High - t.Rewards.High}
	// A step without support loses the rest of its episode too.
	steps, credited := t.Length/float64(t.Episodes), 0.0
	if f.Normalised {
		// Scaling has already credited that weight with the mean residual.
		credited = Form{Normalised: true}.value(total, plan, len(t.Plans)) / steps
	}
	share := own.Clipped/float64(t.Episodes) + missing*steps*steps
	return share * max(0, credited-residuals.Low), share * max(0, residuals.High-credited)
}
