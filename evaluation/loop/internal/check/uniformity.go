package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkUnits asks whether one plant fits all units.
func (s *subject) checkUnits(context.Context) (evaluation.Finding, error) {
	if len(s.Summary.ByUnit) < 2 {
		return evaluation.Finding{}, nil
	}
	if f, differ := s.compareParts(s.Summary.ByUnit, "from unit to unit"); differ {
		f.Remedy = "Evaluate units that are alike together, with logs.where, and give each kind its own plan."
		return f, nil
	}
	return passed("The plant responds alike in all units."), nil
}

// checkLoads asks whether one plant fits all levels of each input.
func (s *subject) checkLoads(context.Context) (evaluation.Finding, error) {
	if len(s.Summary.ByLevel) == 0 {
		return evaluation.Finding{}, nil
	}
	var worst *evaluation.Finding
	for input, levels := range s.Summary.ByLevel {
		name := s.Names[s.States+input]
		if f, differ := s.compareParts(levels, fmt.Sprintf("with the level of %q", name)); differ && (worst == nil || !(f.Relaxed.Difference.Upper <= worst.Relaxed.Difference.Upper)) {
			f.Remedy = fmt.Sprintf("Lower the plan's gains, or log columns in which the response is the same at every level of %q, such as logarithms.", name)
			worst = &f
		}
	}
	if worst == nil {
		return passed("The plant responds alike at all levels of the inputs."), nil
	}
	return *worst, nil
}

// compareParts is Chow's test of some parts of the log. If they differ, the plan's cost is the mean of its costs on
// their own plants, which is more than its cost on their mean plant, and it must be stable on each.
func (s *subject) compareParts(parts []evaluation.Sums, how string) (_ evaluation.Finding, differ bool) {
	evidence := slices.DeleteFunc(fit.Evidence(s.Problem, s.Summary, parts, sums.AllRows), func(e evaluation.Sums) bool { return e[fit.PooledGram][0] == 0 })
	grams := make([]linalg.Matrix, len(evidence))
	for g, e := range evidence {
		grams[g] = linalg.Square(e[fit.PooledGram])
	}
	if !fit.TestSlopes(grams, s.Causes(), s.NextStates()).Rejects() {
		return evaluation.Finding{}, false
	}
	whole := fit.WholeEvidence(s.Problem, s.Summary)
	pooled, _ := s.LinearModel(whole)
	// A part has too little of the instruments for a fit of its own. How it differs is read by least squares, as it was tested.
	plain := s.WithLags(s.History)
	plain.Instruments.Used = false
	centre, _ := plain.LinearModel(whole)
	total, shares := linalg.Square(whole[fit.PooledGram]), make([]float64, len(grams))
	for g := range evidence {
		shares[g] = grams[g].At(0, 0) / total.At(0, 0)
		evidence[g].Add(fallback*shares[g], whole)
	}
	planShift, shift := 0.0, 0.0
	for g, distance := range fit.Shrink(total, grams, s.Causes(), s.NextStates()) {
		own, _ := plain.LinearModel(evidence[g])
		// values is the plan's and the baseline's on the plant at a share of the way from the pooled one to the part's.
		values := func(share float64) (plan, baseline float64) {
			m := pooled
			m.Plant = model.LinearPlant{Stages: moved(pooled.Linear().Stages, centre.Linear().Stages, own.Linear().Stages, share), Inputs: own.Linear().Inputs}
			return s.Statistic(func(evaluation.Sums) (model.Model, bool) { return m, true }, s.RowwiseBaseline())(evidence[g])
		}
		pooledPlan, pooledBaseline := values(0)
		plan, baseline := values(1)
		if further, _ := values(1 + min(1, disagreement/distance)); math.IsNaN(further) {
			plan = further
		}
		planShift, shift = planShift+shares[g]*(plan-pooledPlan), shift+shares[g]*(plan-baseline-pooledPlan+pooledBaseline)
	}
	if math.IsNaN(shift) {
		return failed(s.byModel.Unbounded(), fmt.Sprintf("The plant's response differs %s, and where it differs most the plan's loop may be unstable.", how), ""), true
	}
	// The shift is itself uncertain, and more so the larger it is.
	relaxed := s.byModel
	relaxed.Plan = relaxed.Plan.Moved(planShift)
	relaxed.Difference = relaxed.Difference.Moved(shift)
	relaxed.Difference = relaxed.Difference.Holding(relaxed.Difference.Upper+math.Abs(shift)*shiftDoubt, relaxed.Difference.Lower-math.Abs(shift)*shiftDoubt)
	return failed(relaxed, fmt.Sprintf("The plant's response differs %s, so one plant does not fit all of the log.", how), ""), true
}

// shiftDoubt is the share of its size by which the shift for unequal parts may be wrong.
const shiftDoubt = 0.5
