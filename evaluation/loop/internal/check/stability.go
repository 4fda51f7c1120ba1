package check

import (
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// SpectralRadius is that of the plan's loop on the fitted plant, with its interval. It is nil
// for a schedule, which ends.
func SpectralRadius(ctx context.Context, r *estimator.Regression) (*evaluation.Interval, error) {
	if r.Plan.Steps > 0 {
		return nil, nil
	}
	radius := func(e evaluation.Sums) float64 {
		if r.Replay != nil {
			m, _ := r.LinearModel(e)
			return r.Replay.RadiusOn(m)(r.Plan)
		}
		plant, _, ok := fit.Plant(r.Layout, linalg.Square(e[fit.PooledGram]))
		if !ok {
			return math.NaN()
		}
		return model.CloseLoop(r.Layout, plant, r.Plan.Steady()).Radius()
	}
	c, err := r.CompareBy(ctx, sums.AllRows, func(e evaluation.Sums) (float64, float64) { return radius(e), 0 })
	c.Plan.Lower = max(0, c.Plan.Lower)
	return &c.Plan, err
}

// checkStability asks whether the logs settle that the plan's loop is stable.
func (s *subject) checkStability(context.Context) (evaluation.Finding, error) {
	if s.Radius == nil || !s.MustSettle {
		return evaluation.Finding{}, nil
	}
	figures := fmt.Sprintf("its spectral radius is %.5g, within [%.5g, %.5g]", s.Radius.Value, s.Radius.Lower, s.Radius.Upper)
	if s.Radius.Upper < 1 {
		return passed(fmt.Sprintf("The plan's loop is stable: %s.", figures)), nil
	}
	return evaluation.Finding{
		Seen:   fmt.Sprintf("The plan's loop may be unstable: %s, and must be below 1.", figures),
		Remedy: "Log longer or with more dither, or retune the plan so that its slowest or most oscillating motion dies out sooner.",
	}, nil
}
