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
	if err := p.Validate(); err != nil {
		return Result{}, err
	}
	s := newScan(p)
	if err := log.Scan(ctx, s.take); err != nil {
		return Result{}, err
	}
	if err := s.closeEpisode(); err != nil {
		return Result{}, err
	}
	result := s.counts
	if s.episodes == 0 {
		return Result{}, evaluation.NoRows(fmt.Sprintf("has no row with a settled outcome: %d are too young, and %d belong to episodes that are not done",
			result.PendingRows, result.UnfinishedRows))
	}
	if result.Goal, result.Certificate = cmp.Or(p.Goal, Maximize), s.certify(); s.episodic() {
		result.Episodes = int(s.episodes)
	}
	if !result.Certificate.Certified() {
		result.advice = s.advise(result.Certificate)
		return result, nil
	}
	var err error
	if result.Estimate, err = s.estimate(ctx); err != nil {
		return Result{}, err
	}
	result.Warnings = s.warnings(result)
	return result, nil
}

func (s *scan) episodic() bool { return len(s.sides[0].stages) > 1 }

func (s *scan) estimate(ctx context.Context) (*Estimate, error) {
	level, episodes := s.problem.settings().Level(), float64(s.episodes)
	if s.problem.Growing {
		level.Growing = int(s.episodes)
	}
	c, err := evaluation.Jackknife{Groups: s.grouping.groups(), Level: level}.Compare(ctx, func(sums evaluation.Sums) (plan, baseline float64) {
		if plan = s.sides[0].value(sums, 0); len(s.sides) > 1 {
			return plan, s.sides[1].value(sums, 1)
		}
		return plan, sums[0][loggedReturn] / sums[0][episodeCount]
	})
	if err != nil {
		return nil, err
	}
	// A log in which every reward is the same says nothing of how far off another might be.
	rewards, quantile := s.rewards, level.Quantile(c.Freedom)
	if rewards.low == rewards.high {
		rewards = s.bounds
	}
	below, above := s.unseen(s.sides[0])
	e := &Estimate{
		Reward: stretched(s.planRoom.widened(c.Plan, rewards, episodes, quantile), below, above), StandardError: c.PlanError,
		Baseline: c.Baseline, DegreesOfFreedom: &c.Freedom,
		EffectiveRewards: evaluation.EffectiveCount(s.weighted, s.weightedSquares),
		Clipping:         s.problem.clipping(), ClippedShare: s.sides[0].lost / s.length,
	}
	if len(s.sides) > 1 {
		baselineBelow, baselineAbove := s.unseen(s.sides[1])
		below, above = below+baselineAbove, above+baselineBelow
	}
	e.Difference = stretched(s.differenceRoom.widened(c.Difference, rewards, episodes, quantile), below, above)

	if width := s.bounds.high - s.bounds.low; s.problem.Growing && !math.IsInf(width, 0) && !s.episodic() && len(s.sides) == 1 {
		// These bounds already count whatever the weights do not cover at the worst reward.
		lower, upper := s.exact.bounds(1 - level.Confidence)
		e.Difference, e.DegreesOfFreedom = evaluation.Around(c.Difference.Value, 0).Holding(width*lower, width*upper), nil
	}
	return e, nil
}

func stretched(i evaluation.Interval, below, above float64) evaluation.Interval {
	return i.Holding(i.Lower-below, i.Upper+above)
}

// unseen is how far below and above its estimate a side's reward may lie, from the weight that
// tempering took away and from what the logger never does, at the worst rewards.
func (s *scan) unseen(side *side) (below, above float64) {
	// The stated bounds count where there are any.
	rewards := s.rewards
	for _, bound := range []float64{s.bounds.low, s.bounds.high} {
		if !math.IsInf(bound, 0) {
			rewards.add(bound)
		}
	}
	residuals := extent{side.residuals.low + rewards.low - s.rewards.low, side.residuals.high + rewards.high - s.rewards.high}
	if side.normalised {
		// Scaling has already credited that weight with the mean residual.
		residuals = extent{residuals.low - residuals.high, residuals.high - residuals.low}
	}
	// A step without support loses the rest of its episode too.
	steps := s.length / float64(s.episodes)
	share := side.lost/float64(s.episodes) + side.missing()*steps*steps
	return share * max(0, -residuals.low), share * max(0, residuals.high)
}
