package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkContext asks whether the context columns move the plant. If they do and the logger
// reads them, their effect passes for the action's.
func (s *subject) checkContext(ctx context.Context) (evaluation.Finding, error) {
	if s.WithContext == nil {
		return evaluation.Finding{}, nil
	}
	joined := s.WithLags(s.History)
	joined.Problem = s.WithContext.WithLags(s.History)
	joined.Instruments, joined.Baseline, joined.Logger = s.Instruments, s.Baseline, s.Logger
	var others, columns []int
	for _, at := range joined.Causes() {
		if column := joined.Column(at); column >= s.Observed() && column < joined.Observed() {
			columns = append(columns, at)
		} else {
			others = append(others, at)
		}
	}
	gram, names := s.Summary.Gram(joined.Layout), strings.Join(joined.Names[s.Observed():joined.Observed()], ", ")
	if !fit.TestMore(gram, others, columns, joined.NextStates()).Rejects() {
		return passed(fmt.Sprintf("The context (%s) does not move the states.", names)), nil
	}
	seen := fmt.Sprintf("The context (%s) moves the states, and where the logger reads it, its effect passes for the action's.", names)
	const remedy = "Add those columns to the plant model."
	if s.Fits.Replay != nil {
		// A replay must know whether the loop moves them.
		return held(seen, remedy), nil
	}
	s.Regression = joined
	relaxed, err := joined.Compare(ctx, sums.AllRows, estimator.LoggedBaseline)
	return failed(relaxed, seen, remedy), err
}

// checkTargets asks whether an input that is aimed at moves the plant too. Only logs with a
// dither of their own can tell: without it, the target is all that varies the action.
func (s *subject) checkTargets(ctx context.Context) (evaluation.Finding, error) {
	if s.Targets == 0 || certificate.RefuseUnexcited(s.Lagged.Problem, s.Lagged.Summary, certificate.StationaryWeights) != nil {
		return evaluation.Finding{}, nil
	}
	acting := s.WithLags(s.History)
	acting.Targets, acting.Instruments.Used = 0, s.Instruments.Used && len(s.Dithers) == s.Actions
	gram := s.Summary.Gram(s.Layout)
	if !fit.ResidualsOf(gram, s.Causes(), s.NextStates()).Against(fit.ResidualsOf(gram, acting.Causes(), s.NextStates())).Rejects() {
		return passed("The inputs that are targets do not move the states."), nil
	}
	relaxed, err := acting.Compare(ctx, sums.AllRows, estimator.LoggedBaseline)
	return failed(relaxed, "An input that is a target also moves the states, which the fit leaves out.",
		"Log it twice under two names, and aim at only one of them."), err
}
