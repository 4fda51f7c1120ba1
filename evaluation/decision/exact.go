package decision

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// exactSums are the sums of D = (w − 1) r and U = (w − 1)(1 − r), and of their squares, for rewards
// scaled to [0, 1]. Neither can be below −1, which is all that the exact interval needs.
type exactSums struct {
	rows, d, dd, u, uu float64
}

func (s *exactSums) add(weight, reward float64) {
	d, u := (weight-1)*reward, (weight-1)*(1-reward)
	s.rows, s.d, s.dd, s.u, s.uu = s.rows+1, s.d+d, s.dd+d*d, s.u+u, s.uu+u*u
}

// bounds holds the difference from the logger, in scaled rewards, at every look at once and for any
// number of rows, with probability 1 − alpha.
func (s exactSums) bounds(alpha float64) (lower, upper float64) {
	return (s.d - boundary(s.dd, alpha)) / s.rows, (boundary(s.uu, alpha) - s.u) / s.rows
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
