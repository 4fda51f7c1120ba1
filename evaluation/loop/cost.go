package loop

import "gonum.org/v1/gonum/floats"

// A stepCost is yᵀ curve y + slope · y, with one slope or one for each step.
type stepCost struct {
	curve  matrix
	slopes [][]float64
}

func (c stepCost) slope(step int) []float64 { return c.slopes[min(step, len(c.slopes)-1)] }

// at is the cost of y.
func (c stepCost) at(step int, y []float64) float64 {
	slope := c.slope(step)
	return quadratic(c.curve, y) + floats.Dot(slope, y[:len(slope)])
}

// expected is the mean cost under a law of y.
func (c stepCost) expected(step int, law gaussian) float64 {
	return c.at(step, law.mean) + traceOf(c.curve, law.covariance)
}

// form is the symmetric matrix C with cost yᵀ C y, for a cost with one slope.
func (c stepCost) form() matrix {
	constant := make([]float64, order(c.curve))
	constant[0] = 1
	return plus(plus(c.curve, 0.5, outer(constant, c.slope(0))), 0.5, outer(c.slope(0), constant))
}

// variance is the cost's variance under a Gaussian law: 2 tr((C Σ)²) + 4 μᵀ C Σ C μ.
func (c stepCost) variance(law gaussian) float64 {
	form := c.form()
	return 2*traceOf(sandwich(form, law.covariance), law.covariance) + 4*quadratic(law.covariance, apply(form, law.mean))
}
