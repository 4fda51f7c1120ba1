package sums

import "github.com/plangate/plangate/evaluation/decision/internal/contexts"

// Totals are all that is kept of some whole episodes. Once they are returned, they never change.
type Totals struct {
	// Key is that of their spec.
	Key string
	// Plans has the plan and, if there is one, the baseline.
	Plans    []*Plan
	Grouping Grouping

	Rows, Episodes int
	LeftOut        struct{ PendingRows, UnfinishedRows, UnfinishedEpisodes int }
	Rewards        Extent
	// Length sums the discounts of all steps.
	Length float64
	// PlanMoments are those of the plan's estimate, and DifferenceMoments those of its difference from the baseline.
	PlanMoments, DifferenceMoments Moments
	Exact                          ExactSums
	// Weighted and WeightedSquares sum w r and its square.
	Weighted, WeightedSquares float64
}

// A Plan is what is kept of one plan's weights.
type Plan struct {
	contexts *contexts.Index

	Histogram Histogram
	Stages    []StageWeights
	// Clipped sums discount × the weight that clipping took away, and Residuals spans what it would
	// have multiplied.
	Clipped   float64
	Residuals Extent
}

// Contexts returns the plan's coverage by context.
func (p *Plan) Contexts() *contexts.Index { return p.contexts }

// StageWeights has a stage's sums of unclipped weights and of their squares.
type StageWeights struct{ Reached, ReachedSquares, Ended, EndedSquares float64 }

func (s StageWeights) plus(o StageWeights) StageWeights {
	return StageWeights{s.Reached + o.Reached, s.ReachedSquares + o.ReachedSquares, s.Ended + o.Ended, s.EndedSquares + o.EndedSquares}
}

func newTotals(spec *Spec) *Totals {
	t := &Totals{Key: spec.Key(), Rewards: emptyExtent()}
	for _, table := range spec.Tables {
		t.Plans = append(t.Plans, &Plan{contexts: contexts.NewIndex(table, spec.Context), Residuals: emptyExtent()})
	}
	return t
}

func (t *Totals) finish() {
	for _, plan := range t.Plans {
		plan.contexts.Finish()
	}
}

// Episodic reports whether some episode has a second step.
func (t *Totals) Episodic() bool { return len(t.Plans[0].Stages) > 1 }
