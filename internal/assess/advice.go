package assess

import (
	"slices"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/loop"
)

// The units of advised samples.
const (
	unitRows     = "Rows"
	unitEpisodes = "Episodes"
)

// loopAdvice translates the library's advice, on a log of which so many rows were kept.
func (j *Job) loopAdvice(result loop.Result, tolerance float64, rows int64) *v1alpha1.Advice {
	from := result.Advice(tolerance)
	advice := &v1alpha1.Advice{Horizon: int32(from.Horizon), Method: from.Method}
	if result.Certificate.Method == loop.PDIS {
		advice.Samples = samplesAdvice(unitEpisodes, from.Samples, int64(result.Certificate.Samples))
	} else {
		advice.Samples = samplesAdvice(unitRows, rowsFor(from.Samples, result.Transitions, rows), rows)
	}
	if allFinite(from.Dither) {
		for i, spread := range from.Dither {
			advice.Dither = append(advice.Dither, v1alpha1.ActionDither{Action: j.referents.Plant.Spec.Actions[i], StandardDeviation: spread})
		}
		advice.DitherCost = finiteIfSet(from.DitherCost)
	}
	if p := result.Stepped; p != nil && allFinite(slices.Concat(slices.Concat(p.Gain...), p.Offset, slices.Concat(p.Covariance...))) {
		advice.Step = &v1alpha1.Step{Share: from.Step, Policy: pastable(*p)}
	}
	return advice
}

// pastable is the policy without the arithmetic's last digits, and without a dither of zero.
func pastable(p loop.Policy) *v1alpha1.Policy {
	trimmed := func(numbers []float64) (short []float64) {
		for _, x := range numbers {
			short = append(short, toDigits(x, 10))
		}
		return short
	}
	policy := &v1alpha1.Policy{Offset: trimmed(p.Offset)}
	for _, row := range p.Gain {
		policy.Gain = append(policy.Gain, trimmed(row))
	}
	if slices.ContainsFunc(slices.Concat(p.Covariance...), func(x float64) bool { return x != 0 }) {
		policy.Covariance = p.Covariance // Rounding could leave it indefinite.
	}
	return policy
}

// rowsFor is how many rows hold the wanted transitions. Each episode or gap costs a row,
// which matters only if they are frequent.
func rowsFor(wanted, transitions int, rows int64) int {
	const negligible = 1.01
	if each := float64(rows) / float64(transitions); transitions > 0 && each > negligible {
		return evaluation.SamplesFor(each * float64(wanted))
	}
	return wanted
}

func decisionAdvice(result decision.Result, tolerance float64) *v1alpha1.Advice {
	from, unit := result.Advice(tolerance), unitRows
	if result.Episodes > 0 {
		unit = unitEpisodes
	}
	advice := &v1alpha1.Advice{Samples: samplesAdvice(unit, from.Samples, int64(result.Certificate.Samples))}
	if from.Step > 0 {
		advice.Step = &v1alpha1.Step{Share: from.Step}
	}
	return advice
}

func samplesAdvice(unit string, wanted int, logged int64) *v1alpha1.SamplesAdvice {
	if int64(wanted) <= logged {
		return nil
	}
	return &v1alpha1.SamplesAdvice{Unit: unit, Total: int64(wanted), More: int64(wanted) - logged}
}

// shortfall is how far the interval's worse end lies beyond the tolerance, or nil if it has none.
func shortfall(status *v1alpha1.PlanEvaluationStatus) *float64 {
	switch d := status.Difference; {
	case status.Tolerance == nil:
	case status.Goal == v1alpha1.GoalMaximize && d.Lower != nil:
		return finite(-*d.Lower - *status.Tolerance)
	case status.Goal != v1alpha1.GoalMaximize && d.Upper != nil:
		return finite(*d.Upper - *status.Tolerance)
	}
	return nil
}

// settleAdvice gives every verdict but a pass the remedy as its advice, and anything else none.
func (r *Report) settleAdvice() {
	if verdict := r.Status.Verdict; verdict == "" || verdict == v1alpha1.VerdictFavourable {
		r.Status.Advice = nil
		return
	}
	if r.Status.Advice == nil {
		r.Status.Advice = &v1alpha1.Advice{}
	}
	r.Status.Advice.Message = Clip(r.Remedy, maxMessage)
}

func allFinite(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(x float64) bool { return finite(x) == nil })
}
