package decision

import (
	"cmp"
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/certificate"
	"github.com/plangate/plangate/evaluation/decision/internal/estimator"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
)

// Evaluate certifies that the log can evaluate the plan and, if it can, estimates the plan's
// reward and its difference from the baseline.
//
// A refusal is part of the result. An error is an [*evaluation.InputError] or an [*evaluation.RowError], or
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
	result, err := count(t.totals)
	if err != nil {
		return Result{}, err
	}
	result.Goal = cmp.Or(t.problem.Goal, Maximize)
	groups := t.totals.Groups()
	supports := t.supports(groups)
	if result.Certificate = t.certify(supports); !result.Certificate.Certified() {
		result.advice = t.advise(result.Certificate)
		return result, nil
	}
	if result.Estimate, result.Checks, err = t.estimate(ctx, groups, supports); err != nil {
		return Result{}, err
	}
	result.Warnings = warnings(result, t.totals.Rewards, t.spec.Bounds)
	return result, nil
}

// count begins a result with the rows that are used, and those that are left out.
func count(t *sums.Totals) (Result, error) {
	left := t.LeftOut
	if t.Episodes == 0 {
		return Result{}, evaluation.NoRows(fmt.Sprintf("has no row with a settled outcome: %d are too young, and %d belong to episodes that are not done",
			left.PendingRows, left.UnfinishedRows))
	}
	result := Result{Rows: t.Rows, PendingRows: left.PendingRows, UnfinishedRows: left.UnfinishedRows, UnfinishedEpisodes: left.UnfinishedEpisodes}
	if t.Episodic() {
		result.Episodes = t.Episodes
	}
	return result, nil
}

func (t *Tally) estimate(ctx context.Context, groups sums.Groups, supports []*certificate.Support) (*Estimate, []evaluation.Check, error) {
	totals, form, level := t.totals, forms[t.problem.method()], t.problem.settings().Level()
	if t.problem.Growing {
		level.Growing = totals.Episodes
	}
	var missing []float64
	for _, support := range supports {
		missing = append(missing, support.Missing())
	}
	c, err := estimator.Compare(ctx, form, totals, groups, t.spec.Bounds, missing, level)
	if err != nil {
		return nil, nil, err
	}
	freedom := new(c.Freedom)
	if t.problem.Growing && t.spec.AllowsExact() && !totals.Episodic() {
		exact := estimator.Exact(c.Difference.Value, totals, t.spec.Bounds, level.Confidence)
		if len(groups.ByUnit) > 0 || estimator.Spells(form, groups.InTime, len(totals.Plans)) {
			// The exact interval takes each row for a fresh draw.
			exact = exact.Holding(c.Difference.Lower, c.Difference.Upper)
		}
		c.Difference, freedom = exact, nil
	}
	c, checks, err := subject{t, groups.InTime, c, level}.check(ctx)
	return &Estimate{
		Reward: c.Plan, StandardError: c.PlanError, Baseline: c.Baseline, Difference: c.Difference, DegreesOfFreedom: freedom,
		EffectiveRewards: samplesize.Effective(totals.Weighted, totals.WeightedSquares),
		Clipping:         t.spec.ClipRule, ClippedShare: totals.Plans[0].Clipped / totals.Length, MissingShare: min(1, missing[0]),
	}, checks, err
}
