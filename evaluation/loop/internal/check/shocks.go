package check

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// timeGroups is the number of stretches that units are grouped by across.
const timeGroups = 32

// checkShocks asks whether units that were taken to be independent err together. The interval by stretches of
// time is kept in any case, and if it is the wider, so are those of the checks after this one.
func (s *subject) checkShocks(ctx context.Context) (evaluation.Finding, error) {
	if s.Summary.Units < sums.FewestClusters || len(s.Summary.Timeline) < fewestWindowGroups {
		return evaluation.Finding{}, nil
	}
	statistic, starts := s.Statistic(s.LinearModel, s.RowwiseBaseline()), s.starts()
	byTime, err := evaluation.Jackknife{Groups: s.stretchEvidence(s.Summary.Timeline, timeGroups), Level: s.Fits.Level}.Compare(ctx, func(e evaluation.Sums) (float64, float64) {
		return statistic(evaluation.Total([]evaluation.Sums{e, starts}))
	})
	byTime.Plan = byTime.Plan.Moved(s.byModel.Plan.Value - byTime.Plan.Value)
	byTime.Difference = byTime.Difference.Moved(s.byModel.Difference.Value - byTime.Difference.Value)
	ratio := max(byTime.DifferenceError/s.byModel.DifferenceError, byTime.PlanError/s.byModel.PlanError)
	if !(ratio > 1) || (distuv.F{D1: byTime.Freedom, D2: s.byModel.Freedom}).Survival(ratio*ratio) >= fit.CheckLevel {
		f := passed("The units err no more together than apart.")
		if byTime.Bounded() {
			f.Relaxed = &byTime
		}
		return f, err
	}
	s.Level.Inflation = ratio
	return failed(byTime, fmt.Sprintf("The units share their shocks, so the error is %.2g times what independent units would give.", ratio),
		"Log for longer: more units will not narrow the interval."), err
}

// starts is evidence of the whole log's starts alone.
func (s *subject) starts() (only evaluation.Sums) {
	whole := fit.WholeEvidence(s.Problem, s.Summary)
	only = make(evaluation.Sums, len(whole))
	for depth := 0; s.Horizon > 0 && depth <= s.History; depth++ {
		only[fit.StartGram(depth)] = whole[fit.StartGram(depth)]
	}
	return only
}

// designEffect is how many times too large shared shocks make a statistic that takes the rows to be independent.
func (s *subject) designEffect() float64 { return max(1, s.Level.Inflation*s.Level.Inflation) }
