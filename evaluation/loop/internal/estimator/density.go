package estimator

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A density is that of a linear Gaussian, whose noise must be definite.
type density struct {
	// white takes y to the miss of a linear Gaussian's mean, in units in which the noise is a unit ball.
	white  linalg.Matrix
	logDet float64
}

// densityOf is the density of what r draws, which is the last entries of a y of the given size.
func densityOf(r model.LinearGaussian, size int) density {
	miss, c := r.Over(size), linalg.Factorise(r.Noise)
	for i := range linalg.Rows(miss) {
		miss.RawRowView(i)[size-linalg.Rows(miss)+i]--
	}
	return density{white: c.Whitened(miss), logDet: c.LogDet()}
}

// addLogRatio adds to out the log of one density over another, at each row of y. For equal
// densities that is exactly 0, so rounding cannot make a plan seem better than itself.
func addLogRatio(s *linalg.Scratch, out []float64, over, under density, y linalg.Columns) {
	defer s.Release(s.Mark())
	twice, sum, difference, weights := s.Vector(y.Stride), s.Vector(y.Stride), s.Vector(y.Stride), s.Vector(y.Variables())
	vek.Repeat_Into(twice, under.logDet-over.logDet, y.Stride)
	for i := range linalg.Rows(over.white) {
		// a² − b² is (a + b)(a − b).
		a, b := under.white.RawRowView(i), over.white.RawRowView(i)
		y.Combine(sum, floats.AddTo(weights, a, b))
		y.Combine(difference, floats.SubTo(weights, a, b))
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
