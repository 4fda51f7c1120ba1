package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// A Cost is yᵀ curve y + slope · y, with one slope or one for each step.
type Cost struct {
	Curve  linalg.Matrix
	Slopes [][]float64
	// History is 1 if the cost reads the last action too.
	History int
	// Distances and Bands are the parts that are not quadratic, which only [Cost.At] reads. Levels has, as Slopes
	// does, each state's distance from its target at y = 0.
	Distances []Distance
	Bands     []Band
	Levels    [][]float64
}

// A Distance is a price on the size of a state's level plus Weights · y.
type Distance struct {
	State   int
	Weights []float64
	Price   float64
}

// A Band is a price on an entry of y lying outside some bounds.
type Band struct {
	At     int
	Bounds [2]float64
	Price  float64
}

func (c Cost) slope(step int) []float64 { return c.Slopes[min(step, len(c.Slopes)-1)] }

// Reads reports whether the cost depends on an entry of y.
func (c Cost) Reads(at int) bool {
	return floats.Norm(c.Curve.RawRowView(at), 1) > 0 || slices.ContainsFunc(c.Slopes, func(slope []float64) bool { return slope[at] != 0 }) ||
		slices.ContainsFunc(c.Distances, func(d Distance) bool { return d.Weights[at] != 0 }) || slices.ContainsFunc(c.Bands, func(b Band) bool { return b.At == at })
}

// At is the cost of y.
func (c Cost) At(step int, y []float64) float64 {
	slope := c.slope(step)
	cost := linalg.Quadratic(c.Curve, y) + floats.Dot(slope, y[:len(slope)])
	for _, d := range c.Distances {
		cost += d.Price * math.Abs(c.Levels[min(step, len(c.Levels)-1)][d.State]+floats.Dot(d.Weights, y[:len(d.Weights)]))
	}
	for _, b := range c.Bands {
		if !(b.Bounds[0] <= y[b.At] && y[b.At] <= b.Bounds[1]) {
			cost += b.Price
		}
	}
	return cost
}

// Over writes the cost of each row of y.
func (c Cost) Over(scratch *linalg.Scratch, out []float64, step int, y linalg.Columns) {
	y.Combine(out, c.slope(step))
	scratch.AddQuadratic(out, c.Curve, y)
}

// Expected is the mean cost under a law of y.
func (c Cost) Expected(step int, law Gaussian) float64 {
	return c.At(step, law.Mean) + linalg.TraceOf(c.Curve, law.Covariance)
}

// Form is the symmetric matrix C with cost yᵀ C y, for a cost with one slope.
func (c Cost) Form() linalg.Matrix {
	constant := make([]float64, linalg.Rows(c.Curve))
	constant[0] = 1
	return linalg.Plus(linalg.Plus(c.Curve, 0.5, linalg.Outer(constant, c.slope(0))), 0.5, linalg.Outer(c.slope(0), constant))
}

// Variance is the cost's variance under a Gaussian law: 2 tr((C Σ)²) + 4 μᵀ C Σ C μ.
func (c Cost) Variance(law Gaussian) float64 {
	form := c.Form()
	return 2*linalg.TraceOf(linalg.Sandwich(form, law.Covariance), law.Covariance) + 4*linalg.Quadratic(law.Covariance, linalg.Apply(form, law.Mean))
}
