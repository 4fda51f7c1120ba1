package decision

// totals are the numbers that a tally keeps. Their fields are exported for encoding/gob.
type totals struct {
	// Sides has the plan and, if there is one, the baseline.
	Sides  []*side
	Groups grouping

	Rows, Episodes int
	LeftOut        struct{ PendingRows, UnfinishedRows, UnfinishedEpisodes int }
	Rewards        extent
	// Length sums the discounts of all steps.
	Length float64
	// PlanRoom and DifferenceRoom say how far one outcome that the log happens to lack would move
	// the answer.
	PlanRoom, DifferenceRoom room
	Exact                    exactSums
	// Weighted and WeightedSquares sum w r and its square.
	Weighted, WeightedSquares float64
}

// A side is what is kept of one plan's weights.
type side struct {
	estimator
	situations *situations
	// shown is the problem's.
	shown func(label string) string

	Histogram histogram
	Stages    []stageWeights
	// Lost sums discount × the weight that tempering took away, and Residuals spans what it would
	// have multiplied.
	Lost      float64
	Residuals extent
}

// stageWeights has a stage's sums of untempered weights and of their squares.
type stageWeights struct{ Reached, ReachedSquares, Ended, EndedSquares float64 }

func (s stageWeights) plus(o stageWeights) stageWeights {
	return stageWeights{s.Reached + o.Reached, s.ReachedSquares + o.ReachedSquares, s.Ended + o.Ended, s.EndedSquares + o.EndedSquares}
}

// join adds later episodes, and keeps nothing of later's.
func (t *totals) join(later *totals) {
	t.LeftOut.PendingRows += later.LeftOut.PendingRows
	t.LeftOut.UnfinishedRows += later.LeftOut.UnfinishedRows
	t.LeftOut.UnfinishedEpisodes += later.LeftOut.UnfinishedEpisodes
	if later.Episodes == 0 {
		return
	}
	t.Rows, t.Episodes, t.Length = t.Rows+later.Rows, t.Episodes+later.Episodes, t.Length+later.Length
	t.Groups.join(later.Groups, t.Episodes)
	t.Rewards.join(later.Rewards)
	t.PlanRoom.join(later.PlanRoom)
	t.DifferenceRoom.join(later.DifferenceRoom)
	t.Exact = t.Exact.plus(later.Exact)
	t.Weighted, t.WeightedSquares = t.Weighted+later.Weighted, t.WeightedSquares+later.WeightedSquares
	for i, side := range t.Sides {
		side.join(later.Sides[i])
	}
}

func (s *side) join(later *side) {
	s.Histogram, s.Lost = s.Histogram.plus(later.Histogram), s.Lost+later.Lost
	s.Residuals.join(later.Residuals)
	for i, stage := range later.Stages {
		if i == len(s.Stages) {
			s.Stages = append(s.Stages, stageWeights{})
		}
		s.Stages[i] = s.Stages[i].plus(stage)
	}
}
