package certificate

import (
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Side is a certified plan as the weights see it.
type Side struct {
	weighting
	Policy model.Policy
	// Correction is the model's cost of the smoothing.
	Correction float64
}

// sides smooths the plan and the baseline. The second is nil for the logs' own cost.
func (w weighting) sides(smoothing func(side int, plan model.Policy) float64) (sides [2]*Side) {
	for i, plan := range []*model.Policy{&w.Problem.Plan, w.Problem.Baseline} {
		if plan != nil {
			tau := smoothing(i, *plan)
			sides[i] = &Side{weighting: w, Policy: w.Problem.Smoothed(*plan, tau), Correction: w.correction(*plan, tau)}
		}
	}
	return sides
}

// SidesOf is the plan and the baseline as they were certified for weights. The problem must have no history.
func SidesOf(p *model.Problem, options *Options, summary *sums.Summary, c Certificate) [2]*Side {
	w := assumedSystem(p, options, fit.WholeEvidence(p, summary)).weighting(c.Method, c.Method.Samples(summary, 0))
	return w.sides(func(side int, _ model.Policy) float64 { return c.smoothings[side] })
}

// Recertify certifies the plan and the baseline for trajectory weights again, on the evidence of a resample.
func (s *Side) Recertify(e evaluation.Sums) (sides [2]*Side, ok bool) {
	if len(e.At(fit.PooledGram)) == 0 || len(e.At(fit.StartGram(0))) == 0 {
		return sides, false
	}
	drawn := assumedSystem(s.Problem, s.options, e)
	if drawn.refuse(s.Problem.Plan) != nil {
		return sides, false
	}
	again := drawn.weighting(s.method, int(e[fit.StartGram(0)][0]))
	sides = again.sides(func(_ int, plan model.Policy) float64 { return again.leastError(plan) })
	for _, side := range sides {
		if side != nil && !side.pdisCertificate(side.Policy).Certified() {
			return sides, false
		}
	}
	return sides, true
}

// NormalisationBias is −Σ_t E_b[W_t²] (E*_t[c_t] − J_t) / n, where E*_t is under the logger's
// law tilted by W_t² and J_t is the plan's expected cost at the step.
func (s *Side) NormalisationBias() float64 {
	cost, planned, bias := s.Problem.Cost, make([]float64, s.Model.Horizon), 0.0
	s.Model.Follow(s.Policy, func(step int, law model.Gaussian) { planned[step] = cost.Expected(step, law) })
	s.tilt(s.Policy, 2, func(step int, logMoment float64, law model.Gaussian) {
		bias -= math.Exp(logMoment) * (cost.Expected(step, law) - planned[step]) / float64(s.Samples)
	})
	return bias
}
