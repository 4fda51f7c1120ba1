package model

import (
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// A Gaussian is a law by its mean and covariance. A law of y has a first entry that
// is 1 with no variance.
type Gaussian struct {
	Mean       []float64
	Covariance linalg.Matrix
}

// FromGram is the law whose sums of y yᵀ are gram.
func FromGram(gram linalg.Matrix) Gaussian {
	moments := linalg.Scaled(1/gram.At(0, 0), gram)
	mean := slices.Clone(moments.RawRowView(0))
	return Gaussian{mean, linalg.AddOuter(moments, -1, mean)}
}

// Moments is E[y yᵀ].
func (g Gaussian) Moments() linalg.Matrix {
	return linalg.AddOuter(linalg.Scaled(1, g.Covariance), 1, g.Mean)
}

// Pick is the marginal law of the given entries.
func (g Gaussian) Pick(indices []int) Gaussian {
	return Gaussian{linalg.Gather(g.Mean, indices), linalg.Pick(g.Covariance, indices, indices)}
}

// Padded is a copy of the law with zeros added, up to the given size.
func (g Gaussian) Padded(size int) Gaussian {
	wide := Gaussian{make([]float64, size), linalg.Zeros(size, size)}
	copy(wide.Mean, g.Mean)
	linalg.Place(wide.Covariance, 0, 0, g.Covariance)
	return wide
}

// A LinearGaussian draws some variables given others: N(coefficients · y[reads], noise). A
// plant is one for x', and a policy one for u.
type LinearGaussian struct {
	Reads        []int
	Coefficients linalg.Matrix
	Noise        linalg.Matrix
}

// Predict writes the linear Gaussian's mean at y into out.
func (r LinearGaussian) Predict(out, y []float64) {
	for i := range out {
		row, sum := r.Coefficients.RawRowView(i), 0.0
		for j, at := range r.Reads {
			sum += row[j] * y[at]
		}
		out[i] = sum
	}
}

// Over spreads the coefficients over a whole vector of the given size.
func (r LinearGaussian) Over(size int) linalg.Matrix {
	wide := linalg.Zeros(linalg.Rows(r.Coefficients), size)
	for i := range linalg.Rows(wide) {
		for j, at := range r.Reads {
			wide.RawRowView(i)[at] += r.Coefficients.At(i, j)
		}
	}
	return wide
}

// Drawn is the law of some entries of y and of what the linear Gaussian draws from it, which follows y.
func (g Gaussian) Drawn(r LinearGaussian, entries []int) Gaussian {
	return g.drawnOver(linalg.Zeros(len(entries), len(entries)), r, entries)
}

// drawnOver is Drawn with room for the covariance, which may be the law's own.
func (g Gaussian) drawnOver(covariance linalg.Matrix, r LinearGaussian, entries []int) Gaussian {
	size, drawn := len(g.Mean), linalg.Rows(r.Coefficients)
	cross := linalg.MulRows(r.Coefficients, g.Covariance, r.Reads)
	turned := linalg.Transpose(cross)
	own := linalg.MulRows(r.Coefficients, turned, r.Reads)
	floats.Add(linalg.Data(own), linalg.Data(r.Noise))
	mean := append(make([]float64, 0, size+drawn), g.Mean...)[:size+drawn]
	r.Predict(mean[size:], g.Mean)

	scratch := linalg.BorrowScratch()
	defer scratch.Free()
	joint := scratch.Columns(size+drawn, size+drawn)
	for i := range size {
		copy(joint.At(i), g.Covariance.RawRowView(i))
		copy(joint.At(i)[size:], turned.RawRowView(i))
	}
	for i := range drawn {
		row := joint.At(size + i)
		copy(row, cross.RawRowView(i))
		for j := range drawn {
			row[size+j] = own.At(max(i, j), min(i, j))
		}
	}
	return Gaussian{linalg.Gather(mean, entries), joint.PickTo(covariance, entries)}
}

// unmoved is the change in a law, as a share of its entries' sizes, that is taken for rounding.
const unmoved = 1e-13

// same reports whether two laws differ only by rounding.
func (g Gaussian) same(other Gaussian) bool {
	for i, mean := range g.Mean {
		if !(math.Abs(mean-other.Mean[i]) <= unmoved*(math.Abs(mean)+g.Spread(i))) {
			return false
		}
		for j, v := range g.Covariance.RawRowView(i)[:i+1] {
			if !(math.Abs(v-other.Covariance.At(i, j)) <= unmoved*g.Spread(i)*g.Spread(j)) {
				return false
			}
		}
	}
	return true
}

// Unconditional is the law as a linear Gaussian that reads only the constant.
func (g Gaussian) Unconditional() LinearGaussian {
	return LinearGaussian{Reads: []int{0}, Coefficients: linalg.Outer(g.Mean, []float64{1}), Noise: g.Covariance}
}

// Spread is the standard deviation of entry i.
func (g Gaussian) Spread(i int) float64 { return math.Sqrt(max(0, g.Covariance.At(i, i))) }

// SpreadTo is the linear Gaussian that draws so many variables: its own at the given places, and zeros.
func (r LinearGaussian) SpreadTo(places []int, variables int) LinearGaussian {
	if len(places) == variables {
		return r
	}
	selection := linalg.Pick(linalg.Identity(variables), linalg.Span(0, variables), places)
	return LinearGaussian{Reads: r.Reads, Coefficients: linalg.Mul(selection, r.Coefficients), Noise: linalg.Sandwich(selection, r.Noise)}
}

// Misses is by how much the linear Gaussian's mean misses the variables that it draws.
func (r LinearGaussian) Misses(scratch *linalg.Scratch, drawn []int, variables linalg.Columns) linalg.Columns {
	out := scratch.Mapped(r.Over(slices.Max(r.Reads)+1), variables)
	for i, at := range drawn {
		vek.Sub_Inplace(out.At(i), variables.At(at))
	}
	return out
}
