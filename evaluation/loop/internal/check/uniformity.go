package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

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
	// Many units are summed in groups. One of a group's units differs by more than their mean does, and if the group stands out, it may be the only one that does.
	each := max(1, float64(s.Summary.Units)/float64(len(s.Summary.ByUnit)))
	extreme := func(_ linalg.Matrix, standsOut bool) float64 {
		if standsOut {
			return each
		}
		return math.Sqrt(each)
	}
	if f, differ := s.compareParts(s.Summary.ByUnit, extreme, "from unit to unit"); differ {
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
		// The response goes on changing from the first and the last level to the ends of the input's range.
		values, at := s.Rows.Columns[s.States+input], s.At(0, s.States+input)
		mean, least, greatest := stat.Mean(values, nil), slices.Min(values), slices.Max(values)
		var centres []float64
		for _, level := range levels {
			gram := s.Summary.SeenAs(s.WithHistory(0)).Gram(level, sums.AllRows, sums.MaxLags)
			centres = append(centres, gram.At(0, at)/gram.At(0, 0))
		}
		extreme := func(gram linalg.Matrix, _ bool) float64 {
			switch centre := gram.At(0, at) / gram.At(0, 0); {
			case len(centres) < 3:
			case centre > (centres[len(centres)-2]+centres[len(centres)-1])/2:
				return min(mostExtreme, max(1, (greatest-mean)/(centre-mean)))
			case centre < (centres[0]+centres[1])/2:
				return min(mostExtreme, max(1, (least-mean)/(centre-mean)))
			}
			return 1
		}
		if f, differ := s.compareParts(levels, extreme, fmt.Sprintf("with the level of %q", name)); differ && (worst == nil || !(f.Relaxed.Difference.Upper <= worst.Relaxed.Difference.Upper)) {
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
// their own plants, which is more than its cost on their mean plant, and it must be stable on each. extreme says
// how many times more than a part as a whole its most extreme rows may differ.
func (s *subject) compareParts(parts []evaluation.Sums, extreme func(gram linalg.Matrix, standsOut bool) float64, how string) (_ evaluation.Finding, differ bool) {
	evidence := slices.DeleteFunc(fit.Evidence(s.Problem, s.Summary, parts, sums.AllRows), func(e evaluation.Sums) bool { return e[fit.PooledGram][0] == 0 })
	grams := make([]linalg.Matrix, len(evidence))
	for g, e := range evidence {
		grams[g] = linalg.Square(e[fit.PooledGram])
	}
	whole := fit.WholeEvidence(s.Problem, s.Summary)
	total := linalg.Square(whole[fit.PooledGram])
	if !fit.TestSlopes(grams, s.Causes(), s.NextStates()).Rejects() && !slices.Contains(fit.Odd(total, grams, s.Causes(), s.NextStates()), true) {
		return evaluation.Finding{}, false
	}
	pooled, _ := s.LinearModel(whole)
	// A part has too little of the instruments for a fit of its own. How it differs is read by least squares, as it was tested.
	plain := s.WithLags(s.History)
	plain.Instruments.Used = false
	centre, _ := plain.LinearModel(whole)
	shares, logged := make([]float64, len(grams)), make([]linalg.Matrix, len(grams))
	for g := range evidence {
		shares[g], logged[g] = grams[g].At(0, 0)/total.At(0, 0), linalg.Scaled(1, grams[g])
		evidence[g].Add(fallback*shares[g], whole)
	}
	planShift, shift := 0.0, 0.0
	distances := fit.Shrink(total, grams, s.Causes(), s.NextStates())
	usual := max(1, slices.Sorted(slices.Values(distances))[len(distances)/2])
	for g, distance := range distances {
		own, _ := plain.LinearModel(evidence[g])
		// values is the plan's and the baseline's on the plant at a share of the way from the pooled one to the part's.
		values := func(share float64) (plan, baseline float64) {
			m := pooled
			m.Plant = model.LinearPlant{Stages: moved(pooled.Linear().Stages, centre.Linear().Stages, own.Linear().Stages, share), Inputs: own.Linear().Inputs}
			return s.Statistic(func(evaluation.Sums) (model.Model, bool) { return m, true }, s.RowwiseBaseline())(evidence[g])
		}
		pooledPlan, pooledBaseline := values(0)
		plan, baseline := values(1)
		if further, _ := values((1 + min(1, disagreement/distance)) * extreme(logged[g], distance > standingOut*usual)); math.IsNaN(further) {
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

const (
	// shiftDoubt is the share of its size by which the shift for unequal parts may be wrong.
	shiftDoubt = 0.5
	// standingOut is how many times further from the pooled plant than usual a part must be to stand out.
	standingOut = 3
	// mostExtreme bounds how far a response is extrapolated, so that one wild input does not decide.
	mostExtreme = 3
)
