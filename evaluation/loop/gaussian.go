package loop

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A gaussian is a law by its mean and covariance. A law of y has a first entry that
// is 1 with no variance.
type gaussian struct {
	mean       []float64
	covariance matrix
}

// lawOf is the law whose sums of y yᵀ are gram.
func lawOf(gram matrix) gaussian {
	moments := scaled(1/gram.At(0, 0), gram)
	mean := append([]float64(nil), moments.RawRowView(0)...)
	return gaussian{mean, plus(moments, -1, outer(mean, mean))}
}

// moments is E[y yᵀ].
func (g gaussian) moments() matrix { return plus(g.covariance, 1, outer(g.mean, g.mean)) }

func (g gaussian) pick(indices []int) gaussian {
	return gaussian{gather(g.mean, indices), pick(g.covariance, indices, indices)}
}

// padded is the law with zeros added, up to the given size.
func (g gaussian) padded(size int) gaussian {
	if size == len(g.mean) {
		return g
	}
	wide := gaussian{make([]float64, size), zeros(size, size)}
	copy(wide.mean, g.mean)
	place(wide.covariance, 0, 0, g.covariance)
	return wide
}

// A rule draws some variables given others: N(coefficients · y[reads], noise). A
// plant is a rule for x', and a policy one for u.
type rule struct {
	reads        []int
	coefficients matrix
	noise        matrix
}

// predict writes the rule's mean at y into out.
func (r rule) predict(out, y []float64) {
	for i := range out {
		row, sum := r.coefficients.RawRowView(i), 0.0
		for j, at := range r.reads {
			sum += row[j] * y[at]
		}
		out[i] = sum
	}
}

// over spreads the coefficients over a whole vector of the given size.
func (r rule) over(size int) matrix {
	wide := zeros(order(r.coefficients), size)
	for i := range order(wide) {
		for j, at := range r.reads {
			wide.RawRowView(i)[at] += r.coefficients.At(i, j)
		}
	}
	return wide
}

// and is the joint law of y and of what the rule draws from it.
func (g gaussian) and(r rule) gaussian {
	size, drawn := len(g.mean), order(r.coefficients)
	joint := g.padded(size + drawn)
	r.predict(joint.mean[size:], g.mean)
	for i := range drawn {
		row := joint.covariance.RawRowView(size + i)
		for j, at := range r.reads {
			floats.AddScaled(row[:size], r.coefficients.At(i, j), g.covariance.RawRowView(at))
		}
		r.predict(row[size:], row)
		floats.Add(row[size:], r.noise.RawRowView(i))
		for j, v := range row[:size+i] {
			joint.covariance.Set(j, size+i, v)
		}
	}
	return joint
}

// asRule is the law as a rule that reads only the constant.
func (g gaussian) asRule() rule {
	return rule{reads: []int{0}, coefficients: outer(g.mean, []float64{1}), noise: g.covariance}
}

// spread is the standard deviation of entry i.
func (g gaussian) spread(i int) float64 { return math.Sqrt(max(0, g.covariance.At(i, i))) }

// spreadTo is the rule that draws so many variables: its own at the given places, and zeros.
func (r rule) spreadTo(places []int, variables int) rule {
	if len(places) == variables {
		return r
	}
	selection := pick(identity(variables), span(0, variables), places)
	return rule{reads: r.reads, coefficients: mul(selection, r.coefficients), noise: sandwich(selection, r.noise)}
}
