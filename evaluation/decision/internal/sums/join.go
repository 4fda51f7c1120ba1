package sums

import (
	"errors"
	"slices"
)

// ErrOtherSpec says that some totals have the key of another spec.
var ErrOtherSpec = errors.New("the sums were made for another plan, baseline, context, method, clip or reward: sum the log again")

// Join returns the totals of the episodes of one part after another, all of which must have the spec's key.
// An error names the row at which the whole log passes a limit.
func Join(spec *Spec, parts []*Totals) (*Totals, error) {
	if !slices.ContainsFunc(parts[1:], (*Totals).hasRows) {
		return parts[0], nil
	}
	joined := newTotals(spec)
	for _, part := range parts {
		if err := joined.absorb(part.record()); err != nil {
			return nil, err
		}
	}
	joined.finish()
	return joined, nil
}

func (t *Totals) hasRows() bool { return t.Rows+t.LeftOut.PendingRows+t.LeftOut.UnfinishedRows > 0 }

// absorb adds later episodes to totals that are still being made.
func (t *Totals) absorb(later *record) error {
	for i, plan := range t.Plans {
		if err := plan.contexts.Join(later.Occurrences[i]); err != nil {
			return err
		}
	}
	t.join(&later.Totals)
	return nil
}

// join adds later episodes, and keeps nothing of later's.
func (t *Totals) join(later *Totals) {
	t.LeftOut.PendingRows += later.LeftOut.PendingRows
	t.LeftOut.UnfinishedRows += later.LeftOut.UnfinishedRows
	t.LeftOut.UnfinishedEpisodes += later.LeftOut.UnfinishedEpisodes
	if later.Episodes == 0 {
		return
	}
	t.Rows, t.Episodes, t.Length = t.Rows+later.Rows, t.Episodes+later.Episodes, t.Length+later.Length
	t.Grouping.join(&later.Grouping, t.Episodes)
	t.Rewards.join(later.Rewards)
	t.PlanMoments.join(later.PlanMoments)
	t.DifferenceMoments.join(later.DifferenceMoments)
	t.Exact = t.Exact.plus(later.Exact)
	t.Weighted, t.WeightedSquares = t.Weighted+later.Weighted, t.WeightedSquares+later.WeightedSquares
	for i, plan := range t.Plans {
		plan.join(later.Plans[i])
	}
}

func (p *Plan) join(later *Plan) {
	p.Histogram, p.Clipped = p.Histogram.plus(later.Histogram), p.Clipped+later.Clipped
	p.Residuals.join(later.Residuals)
	for i, stage := range later.Stages {
		if i == len(p.Stages) {
			p.Stages = append(p.Stages, StageWeights{})
		}
		p.Stages[i] = p.Stages[i].plus(stage)
	}
}
