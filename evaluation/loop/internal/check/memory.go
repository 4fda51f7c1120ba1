package check

import (
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkMemory asks whether steps further back than the method read still move the plant.
func (s *subject) checkMemory(ctx context.Context) (evaluation.Finding, error) {
	read, deepest := s.Fits.History, fit.DeepestUseful(s.Layout, s.Summary, sums.MaxLags)
	if s.Method.Weighted() {
		read = 0
	}
	if order := s.Instruments.Order; s.Instruments.Used {
		f := passed(fmt.Sprintf("A history of %s explains the plant's answer to the instruments.", steps(order)))
		if order == 0 {
			return f, nil
		}
		higher := s.WithLags(s.History)
		higher.Instruments.Order++
		relaxed, err := higher.Compare(ctx, sums.AllRows, estimator.LoggedBaseline)
		f.Relaxed = &relaxed
		return f, err
	}
	if deepest <= read {
		return passed(fmt.Sprintf("The runs are too short to test for memory beyond %s.", steps(read))), nil
	}
	if !fit.LagsMatter(s.Problem, s.Summary, read, deepest, s.designEffect()) && read == s.History {
		f := passed(fmt.Sprintf("Beyond a history of %s, the past (tested to %s) does not move the plant.", steps(read), steps(deepest)))
		if read == 0 {
			return f, nil
		}
		// Memory fades and does not end. Its tail is too faint to test, yet it adds up.
		relaxed, err := s.WithLags(min(deepest, 2*read+2)).Compare(ctx, sums.AllRows, estimator.LoggedBaseline)
		f.Relaxed = &relaxed
		return f, err
	}
	relaxed, err := s.WithLags(deepest).Compare(ctx, sums.AllRows, estimator.LoggedBaseline)
	return failed(relaxed, fmt.Sprintf("The plant remembers more than a history of %s, as it does with a slow actuator, a noisy sensor or a lasting disturbance.", steps(read)),
		fmt.Sprintf("Log the missing quantity as a state, or set history, up to %d, with the method Auto.", sums.MaxLags)), err
}

func steps(count int) string {
	if count == 1 {
		return "1 step"
	}
	return fmt.Sprintf("%d steps", count)
}
