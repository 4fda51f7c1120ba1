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

// correctionOrZero is 0 for the logs' own cost, which is no plan.
func (w *weighted) correctionOrZero() float64 {
	if w == nil {
		return 0
	}
	return w.correction
}

// sides smooths the plan and the baseline. The second is nil for the logs' own cost.
func (w weighing) sides(smoothing func(side int, plan actor) float64) (sides [2]*weighted) {
	for i, plan := range []*actor{&w.task.plan, w.task.baseline} {
		if plan != nil {
			tau := smoothing(i, *plan)
			sides[i] = &weighted{weighing: w, smoothed: w.task.smoothed(*plan, tau), correction: w.correction(*plan, tau)}
		}
	}
	return sides
}

// A weighedPair is a comparison by weights, before the smoothing is corrected for.
type weighedPair struct {
	plan, baseline float64
	// planError and differenceError are standard errors.
	planError, differenceError float64
	freedom                    float64
	// effective is the effective samples of each side's weights.
	effective [2]float64
	bootstrap *Bootstrap
}

// weigh estimates by PDIS, MIS or DR, in a certified study without history. It gives a refusal in
// place of an answer if the weights collapse.
func (s *study) weigh(ctx context.Context, method Method) (answer, *evaluation.Refusal, error) {
	sides := s.assumedModel(s.whole()).weighing(method, s.samples(method)).sides(func(side int, _ actor) float64 { return s.smoothings[side] })
	weigh := s.weighTransitions
	if method == PDIS {
		weigh = s.weighEpisodes
	}
	pair, err := weigh(ctx, sides)
	if err != nil {
		return answer{}, nil, err
	}
	if effective := min(pair.effective[0], pair.effective[1]); !(effective >= min(fewestRealised, s.minEffective)) {
		return answer{}, collapsed(method, effective), nil
	}
	own, other := sides[0].correction, sides[1].correctionOrZero()
	plan, baseline, quantile := pair.plan-own, pair.baseline-other, s.level.Quantile(pair.freedom)
	a := answer{
		Comparison: evaluation.Comparison{
			Plan:       evaluation.Around(plan, quantile*pair.planError+s.modelError*math.Abs(own)),
			Baseline:   baseline,
			Difference: evaluation.Around(plan-baseline, quantile*pair.differenceError+s.modelError*(math.Abs(own)+math.Abs(other))),
			PlanError:  pair.planError, DifferenceError: pair.differenceError, Freedom: pair.freedom,
		},
		details: Estimate{EffectiveSamples: &pair.effective[0], Bootstrap: pair.bootstrap},
	}
	if own != 0 {
		a.details.ModelCorrection, a.details.ModelShare = own, math.Abs(own/pair.plan)
	}
	if method == PDIS {
		a.details.NormalisationBias = new(sides[0].normalisationBias())
	}
	return a, nil, nil
}

func collapsed(method Method, effective float64) *evaluation.Refusal {
	return &evaluation.Refusal{
		Reason:  evaluation.TooFewEffectiveSamples,
		Finding: fmt.Sprintf("The model certifies %s, but on these logs its weights are worth %.2g samples: the stated dynamics or logger do not describe the logs.", method, effective),
		Remedy:  "Correct them, leave them out to have them fitted, or use the method Auto.",
	}
}
