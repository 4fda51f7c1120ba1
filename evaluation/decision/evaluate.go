package decision

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// Evaluate certifies that the log can evaluate the plan and, if it can, estimates the plan's
// reward and its difference from the baseline.
//
// A refusal is part of the result. An error is an [*evaluation.InputError] or a [*RowError], or
// comes from the log or the context.
func Evaluate(ctx context.Context, p Problem, log Log) (Result, error) {
	t, err := Sum(ctx, p, log)
	if err != nil {
		return Result{}, err
	}
	return t.Evaluate(ctx)
}

// Evaluate is [Evaluate] on the episodes that were summed. If none has a settled outcome, the error
// is [evaluation.ErrNoRows].
func (t *Tally) Evaluate(ctx context.Context) (Result, error) {
	left := t.sums.LeftOut
	result := Result{Rows: t.sums.Rows, PendingRows: left.PendingRows, UnfinishedRows: left.UnfinishedRows, UnfinishedEpisodes: left.UnfinishedEpisodes}
	if t.sums.Episodes == 0 {
		return Result{}, evaluation.NoRows(fmt.Sprintf("has no row with a settled outcome: %d are too young, and %d belong to episodes that are not done",
			result.PendingRows, result.UnfinishedRows))
	}
	if result.Goal, result.Certificate = cmp.Or(t.problem.Goal, Maximize), t.certify(); t.episodic() {
		result.Episodes = t.sums.Episodes
	}
	if !result.Certificate.Certified() {
		result.advice = t.advise(result.Certificate)
		return result, nil
	}
	var err error
	if result.Estimate, err = t.estimate(ctx); err != nil {
		return Result{}, err
	}
	result.Warnings = t.warnings(result)
	return result, nil
}

func (t *Tally) episodic() bool { return len(t.sums.Sides[0].Stages) > 1 }

func (t *Tally) estimate(ctx context.Context) (*Estimate, error) {
	level, episodes := t.problem.settings().Level(), float64(t.sums.Episodes)
	if t.problem.Growing {
		level.Growing = t.sums.Episodes
	}
	c, err := evaluation.Jackknife{Groups: t.sums.Groups.list(t.sums.Episodes, len(t.sums.Sides)), Level: level}.Compare(ctx, func(sums evaluation.Sums) (plan, baseline float64) {
		if plan = t.sums.Sides[0].value(sums, 0); len(t.sums.Sides) > 1 {
			return plan, t.sums.Sides[1].value(sums, 1)
		}
		return plan, sums[0][loggedReturn] / sums[0][episodeCount]
	})
	if err != nil {
		return nil, err
	}
	// A log in which every reward is the same says nothing of how far off another might be.
	rewards, quantile := t.sums.Rewards, level.Quantile(c.Freedom)
	if rewards.Low == rewards.High {
		rewards = t.problem.bounds()
	}
	below, above := t.unseen(t.sums.Sides[0])
	e := &Estimate{
		Reward: stretched(t.sums.PlanRoom.widened(c.Plan, rewards, episodes, quantile), below, above), StandardError: c.PlanError,
		Baseline: c.Baseline, DegreesOfFreedom: &c.Freedom,
		EffectiveRewards: evaluation.EffectiveCount(t.sums.Weighted, t.sums.WeightedSquares),
		Clipping:         t.problem.clipping(), ClippedShare: t.sums.Sides[0].Lost / t.sums.Length,
	}
	if len(t.sums.Sides) > 1 {
		baselineBelow, baselineAbove := t.unseen(t.sums.Sides[1])
		below, above = below+baselineAbove, above+baselineBelow
	}
	e.Difference = stretched(t.sums.DifferenceRoom.widened(c.Difference, rewards, episodes, quantile), below, above)

	if width := t.problem.bounds().width(); t.problem.Growing && t.problem.allowsExact() && !t.episodic() {
		// These bounds already count whatever the weights do not cover at the worst reward.
		lower, upper := t.sums.Exact.bounds(episodes, 1-level.Confidence)
		e.Difference, e.DegreesOfFreedom = evaluation.Around(c.Difference.Value, 0).Holding(width*lower, width*upper), nil
	}
	return e, nil
}

func stretched(i evaluation.Interval, below, above float64) evaluation.Interval {
	return i.Holding(i.Lower-below, i.Upper+above)
}

// unseen is how far below and above its estimate a side's reward may lie, from the weight that
// tempering took away and from what the logger never does, at the worst rewards.
func (t *Tally) unseen(side *side) (below, above float64) {
	// The stated bounds count where there are any.
	rewards := t.sums.Rewards
	for _, bound := range []float64{t.problem.bounds().Low, t.problem.bounds().High} {
		if !math.IsInf(bound, 0) {
			rewards = rewards.with(bound)
		}
	}
	residuals := extent{side.Residuals.Low + rewards.Low - t.sums.Rewards.Low, side.Residuals.High + rewards.High - t.sums.Rewards.High}
	if side.normalised {
		// Scaling has already credited that weight with the mean residual.
		residuals = extent{residuals.Low - residuals.High, residuals.High - residuals.Low}
	}
	// A step without support loses the rest of its episode too.
	steps := t.sums.Length / float64(t.sums.Episodes)
	share := side.Lost/float64(t.sums.Episodes) + side.missing()*steps*steps
	return share * max(0, -residuals.Low), share * max(0, residuals.High)
}
