package loop

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
)

// A density is that of a rule, whose noise must be definite.
type density struct {
	// white takes y to the miss of a rule's mean, in units in which the noise is a unit ball.
	white  matrix
	logDet float64
}

// densityOf is the density of what r draws, which is the last entries of a y of the given size.
func densityOf(r rule, size int) density {
	miss, f := r.over(size), factorise(r.noise)
	for i := range order(miss) {
		miss.RawRowView(i)[size-order(miss)+i]--
	}
	return density{white: f.whitened(miss), logDet: f.logDet()}
}

// addLogRatio adds to out the log of one density over another, at each row of y. For equal
// densities that is exactly 0, so rounding cannot make a plan seem better than itself.
func (s *scratch) addLogRatio(out []float64, over, under density, y sheet) {
	defer s.release(s.mark())
	twice, sum, difference, weights := s.blank(y.stride), s.blank(y.stride), s.blank(y.stride), s.blank(y.variables())
	vek.Repeat_Into(twice, under.logDet-over.logDet, y.stride)
	for i := range order(over.white) {
		// a² − b² is (a + b)(a − b).
		a, b := under.white.RawRowView(i), over.white.RawRowView(i)
		y.combine(sum, floats.AddTo(weights, a, b))
		y.combine(difference, floats.SubTo(weights, a, b))
		vek.Mul_Inplace(sum, difference)
		vek.Add_Inplace(twice, sum)
	}
	floats.AddScaled(out, 0.5, twice)
}

// exponentiate writes the exponential of each row that counts, and 0 for the others, whose own may overflow.
func exponentiate(out, logs, times []float64) {
	for i, v := range logs {
		if out[i] = 0; times[i] > 0 {
			out[i] = math.Exp(v)
		}
	}
}
