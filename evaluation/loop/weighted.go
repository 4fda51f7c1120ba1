package loop

import (
	"context"
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// fewestRealised is the fewest effective samples that the weights themselves may
// show. Below it the model that certified them is wrong, and no interval means much.
const fewestRealised = 10

// A weighted is a certified plan as the weights see it.
type weighted struct {
	weighing
	smoothed actor
	// correction is the model's cost of the smoothing.
	correction float64
}

func (w weighing) prepare(plan actor, tau float64) *weighted {
	return &weighted{weighing: w, smoothed: w.task.smoothed(plan, tau), correction: w.correction(plan, tau)}
}

// A weighedPair is a comparison by weights, before the smoothing is corrected for.
type weighedPair struct {
	plan, baseline float64
	// planError and differenceError are standard errors.
	planError, differenceError float64
	freedom, effective         float64
}

// weigh estimates by PDIS, MIS or DR. It gives a refusal in place of an estimate if the
// weights collapse.
func (s *study) weigh(ctx context.Context, plan *weighted) (*Estimate, *evaluation.Refusal, error) {
	weigh := s.weighTransitions
	if plan.method == PDIS {
		weigh = s.weighEpisodes
	}
	pair, err := weigh(ctx, [2]*weighted{plan, nil})
	if err != nil {
		return nil, nil, err
	}
	if !(pair.effective >= min(fewestRealised, s.minEffective)) {
		return nil, collapsed(plan.method, pair.effective), nil
	}
	quantile, unverified := s.level.Quantile(pair.freedom), s.modelError*math.Abs(plan.correction)
	value := pair.plan - plan.correction
	estimate := newEstimate(evaluation.Comparison{
		Plan:          evaluation.Around(value, quantile*pair.planError+unverified),
		Baseline:      pair.baseline,
		Difference:    evaluation.Around(value-pair.baseline, quantile*pair.differenceError+unverified),
		StandardError: pair.differenceError,
		Freedom:       pair.freedom,
	})
	estimate.EffectiveSamples = &pair.effective
	if plan.correction != 0 {
		estimate.ModelCorrection, estimate.ModelShare = plan.correction, math.Abs(plan.correction/pair.plan)
	}
	return estimate, nil, nil
}

func collapsed(method Method, effective float64) *evaluation.Refusal {
	if math.IsNaN(effective) {
		effective = 0
	}
	return &evaluation.Refusal{
		Reason:  evaluation.TooFewEffectiveSamples,
		Finding: fmt.Sprintf("The model certifies %s, but on these logs its weights are worth %.2g samples: the stated dynamics or logger do not describe the logs.", method, effective),
		Remedy:  "Correct them, leave them out to have them fitted, or use the method Auto.",
	}
}
