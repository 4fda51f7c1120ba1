package check

import (
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
)

// checkAgreement sets against Model an estimate that trusts more: the weights, which trust the
// stated plant and logger, or FQE, which takes a few lags to describe the inputs.
func (s *subject) checkAgreement(context.Context) (evaluation.Finding, error) {
	if !s.Method.Weighted() && (s.Method.Basis == certificate.LinearFit || s.Inputs == 0) {
		return evaluation.Finding{}, nil
	}
	planGap, gap := s.Comparison.Plan.Value-s.byModel.Plan.Value, s.Comparison.Difference.Value-s.byModel.Difference.Value
	if math.Abs(planGap) <= disagreement*math.Hypot(s.Comparison.PlanError, s.byModel.PlanError) &&
		math.Abs(gap) <= disagreement*max(s.Comparison.DifferenceError, s.Comparison.PlanError) && s.byModel.Bounded() {
		return passed(fmt.Sprintf("%s agrees with the plant fitted to the logs.", s.Method)), nil
	}
	f := failed(s.byModel, fmt.Sprintf("%s puts the plan's cost at %.4g and the plant fitted to the logs at %.4g, as when the stated dynamics or logger are out of date, or an input moves slowly.",
		s.Method, s.Comparison.Plan.Value, s.byModel.Plan.Value), "Use the method Auto.")
	f.From = &s.Comparison.Difference.Value
	return f, nil
}
