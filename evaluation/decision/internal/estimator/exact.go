package estimator

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
)

// Exact is an interval around the estimated difference from the logger that holds at every look at once, and for
// any number of rows. It needs single steps, and totals of a spec that allows it. It already counts whatever
// the weights do not cover at the worst reward.
func Exact(difference float64, t *sums.Totals, bounds sums.Extent, confidence float64) evaluation.Interval {
	s, rows, alpha := t.Exact, float64(t.Episodes), 1-confidence
	lower, upper := (s.D-boundary(s.DD, alpha))/rows, (boundary(s.UU, alpha)-s.U)/rows
	return evaluation.Around(difference, 0).Holding(bounds.Width()*lower, bounds.Width()*upper)
}

// boundary is the sum s that a mixture of empirical-Bernstein supermartingales, after Waudby-Smith and
// others (2022), crosses with probability at most alpha/2 while the squares sum to v. With the
// mixture's ρ = 1, which suits a log of any length, it solves
//
//	s + v − (v+1) log(s+v+1) + log γ(v+1, s+v+1) − log γ(1, 1) = log(2/alpha)
func boundary(v, alpha float64) float64 {
	if !(v < 1e15) {
		return math.Inf(1)
	}
	logLowerGamma := func(a, x float64) float64 {
		whole, _ := math.Lgamma(a)
		return whole + math.Log(mathext.GammaIncReg(a, x))
	}
	crossed := func(s float64) bool {
		return s+v-(v+1)*math.Log(s+v+1)+logLowerGamma(v+1, s+v+1)-logLowerGamma(1, 1) >= math.Log(2/alpha)
	}
	low, high := 0.0, 1.0
	for !crossed(high) && high < math.MaxFloat32 {
		low, high = high, 2*high
	}
	for range 52 {
		if middle := (low + high) / 2; crossed(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
