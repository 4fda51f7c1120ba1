package check

import (
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkLinearity asks whether the plant responds alike near the centre of the logs and far from it.
func (s *subject) checkLinearity(ctx context.Context) (evaluation.Finding, error) {
	v, total := s.Summary.SeenAs(s.Layout), s.Summary.Total
	whole, inner := v.Gram(total, sums.AllRows, sums.MaxLags), v.Gram(total, sums.RowSet{sums.InnerRow: 1}, sums.MaxLags)
	if min(inner.At(0, 0), whole.At(0, 0)-inner.At(0, 0)) < float64(2*s.Size()) {
		return passed("Too few rows lie near the centre, or far from it, to test the plant's linearity."), nil
	}
	if coefficients, _ := fit.TestSplit(whole, inner, s.Causes(), s.NextStates(), 1); !coefficients.Rejects() {
		return passed("The plant responds alike to small and to large states and actions."), nil
	}
	relaxed, err := s.Compare(ctx, sums.RowSet{sums.InnerRow: 1, sums.EveryRow: fallback / 2}, estimator.LoggedBaseline)
	return failed(relaxed, "The plant responds differently near the centre of the logs and far from it, as it does when an actuator saturates.",
		"Log nearer to where the plan will run, or log the action that was really applied."), err
}
