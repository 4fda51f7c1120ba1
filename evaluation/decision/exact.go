package decision

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// exactSums are the sums of D = (w − 1) r and U = (w − 1)(1 − r), and of their squares, for rewards
// scaled to [0, 1]. Neither can be below −1, which is all that the exact interval needs.
type exactSums struct{ D, DD, U, UU float64 }

// allowsExact reports whether the exact interval could apply, were the log growing and of single steps.
func (p Problem) allowsExact() bool { return !math.IsInf(p.bounds().width(), 0) && p.Baseline == nil }

func (s *exactSums) add(weights, rewards []float64, bounds extent) {
	sums, scale := *s, 1/bounds.width()
	for i, weight := range weights[:len(rewards)] {
		d, u := (weight-1)*((rewards[i]-bounds.Low)*scale), (weight-1)*((bounds.High-rewards[i])*scale)
		sums = sums.plus(exactSums{d, d * d, u, u * u})
	}
	*s = sums
}

func (s exactSums) plus(o exactSums) exactSums {
	return exactSums{s.D + o.D, s.DD + o.DD, s.U + o.U, s.UU + o.UU}
}

// bounds holds the difference from the logger, in scaled rewards, at every look at once and for any
// number of rows, with probability 1 − alpha.
func (s exactSums) bounds(rows, alpha float64) (lower, upper float64) {
	return (s.D - boundary(s.DD, alpha)) / rows, (boundary(s.UU, alpha) - s.U) / rows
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
