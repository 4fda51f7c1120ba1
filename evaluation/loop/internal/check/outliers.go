package check

import (
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkOutliers asks whether the answer rests on the few rows that the plant misses by far.
func (s *subject) checkOutliers(ctx context.Context) (evaluation.Finding, error) {
	count := s.Summary.View.Count(s.Summary.Total, sums.OutlyingRow, 0, sums.MaxLags)
	if count == 0 {
		return passed("No row is outlying."), nil
	}
	relaxed, err := s.Compare(ctx, sums.RowSet{sums.EveryRow: 1, sums.OutlyingRow: -1}, s.RowwiseBaseline())
	if d := relaxed.Difference; relaxed.Bounded() && d.Lower <= s.byModel.Difference.Value && s.byModel.Difference.Value <= d.Upper {
		return passed(fmt.Sprintf("The %.0f outlying rows do not carry the answer.", count)), err
	}
	where := fmt.Sprintf("%.0f of %d transitions", count, s.Summary.Transitions)
	if lines := s.Summary.Outliers; len(lines) == sums.MostNamed {
		where += ", first at " + s.NameRows(lines)
	} else if len(lines) > 0 {
		where = s.NameRows(lines)
	}
	return failed(relaxed, fmt.Sprintf("A few rows carry the answer: a state jumps by more than %d times its usual noise in %s.", sums.OutlierDistance, where),
		"If they are faults of a sensor, empty those cells; if they are real, log longer."), err
}
