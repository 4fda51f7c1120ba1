package estimator

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
)

// fewestRealised is the fewest effective samples that the weights themselves may
// show. Below it the model that certified them is wrong, and no interval means much.
const fewestRealised = 10

// A weighedPair is a comparison by weights, before the smoothing is corrected for.
type weighedPair struct {
	plan, baseline float64
	// planError and differenceError are standard errors.
	planError, differenceError float64
	freedom                    float64
	// effective is the effective samples of each side's weights.
	effective [2]float64
	// resamples counts a bootstrap's draws, and refused those that were not certified.
	resamples, refused int
}

// weigh is what the weighted methods share. It has scan weigh the plan and the baseline as they were
// certified, and takes off the cost of their smoothing.
func weigh(in Input, scan func(s *scanner, sides [2]*certificate.Side) (weighedPair, error)) (Estimate, error) {
	p, summary := in.Regression.Problem.WithLags(0), in.Regression.Summary
	sides := certificate.SidesOf(p, in.Options, summary, in.Certificate)
	pair, err := scan(&scanner{Problem: p, source: in.Source, summary: summary}, sides)
	if err != nil {
		return Estimate{}, err
	}
	if effective := min(pair.effective[0], pair.effective[1]); !(effective >= min(fewestRealised, in.Options.MinEffective)) {
		return Estimate{Refusal: collapsed(in.Certificate.Method, effective)}, nil
	}
	own, other, doubt := correctionOf(sides[0]), correctionOf(sides[1]), in.Options.ModelError
	plan, baseline, quantile := pair.plan-own, pair.baseline-other, in.Regression.Level.Quantile(pair.freedom)
	e := Estimate{
		Comparison: evaluation.Comparison{
			Plan:       evaluation.Around(plan, quantile*pair.planError+doubt*math.Abs(own)),
			Baseline:   baseline,
			Difference: evaluation.Around(plan-baseline, quantile*pair.differenceError+doubt*(math.Abs(own)+math.Abs(other))),
			PlanError:  pair.planError, DifferenceError: pair.differenceError, Freedom: pair.freedom,
		},
		EffectiveSamples: &pair.effective[0], Resamples: pair.resamples, Refused: pair.refused,
	}
	if own != 0 {
		e.ModelCorrection, e.ModelShare = own, math.Abs(own/pair.plan)
	}
	if in.Certificate.Method.Basis == certificate.TrajectoryWeights {
		e.NormalisationBias = new(sides[0].NormalisationBias())
	}
	return e, nil
}

// correctionOf is the cost of a side's smoothing, and 0 for the logs' own cost, which is no plan.
func correctionOf(side *certificate.Side) float64 {
	if side == nil {
		return 0
	}
	return side.Correction
}

func collapsed(method certificate.Method, effective float64) *evaluation.Refusal {
	return &evaluation.Refusal{
		Reason:  evaluation.TooFewEffectiveSamples,
		Finding: fmt.Sprintf("The model certifies %s, but on these logs its weights are worth %.2g samples: the stated dynamics or logger do not describe the logs.", method, effective),
		Remedy:  "Correct them, leave them out to have them fitted, or use the method Auto.",
	}
}
