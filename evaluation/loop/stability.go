package loop

import (
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// spectralRadius is that of the plan's loop on the fitted plant, with its interval. It is nil
// for a schedule, which ends.
func (s *study) spectralRadius(ctx context.Context) (*evaluation.Interval, error) {
	if s.plan.steps > 0 {
		return nil, nil
	}
	c, err := s.jackknife(s.evidence(s.summary.groups, allRows)).Compare(ctx, func(e evaluation.Sums) (float64, float64) {
		plant, _, ok := fitPlant(s.layout, square(e[pooledGram]))
		if !ok {
			return math.NaN(), 0
		}
		return closeLoop(s.layout, plant, s.plan.lasting()).radius(), 0
	})
	c.Plan.Lower = max(0, c.Plan.Lower)
	return &c.Plan, err
}

// checkStability asks whether the logs settle that the plan's loop is stable.
func (a *audit) checkStability(context.Context) (finding, error) {
	if a.radius == nil || !a.settles {
		return finding{}, nil
	}
	figures := fmt.Sprintf("its spectral radius is %.5g, within [%.5g, %.5g]", a.radius.Value, a.radius.Lower, a.radius.Upper)
	if a.radius.Upper < 1 {
		return passed(fmt.Sprintf("The plan's loop is stable: %s.", figures)), nil
	}
	return failed(noValue(), fmt.Sprintf("The plan's loop may be unstable: %s, and must be below 1.", figures),
		"Log longer or with more dither, or retune the plan so that its slowest or most oscillating motion dies out sooner."), nil
}
