package model

import "github.com/plangate/plangate/evaluation/internal/linalg"

// RowsPerCoefficient is how many rows a regression needs to be worth making.
const RowsPerCoefficient = 10

// LeastCount tells a weighted count of rows from the rounding left where there are none.
const LeastCount = 1e-6

// Regress is the least-squares linear Gaussian for the outputs given the inputs, both indices
// of gram. An input that earlier ones determine gets no weight, and is listed in idle.
func Regress(gram linalg.Matrix, inputs, outputs []int) (r LinearGaussian, idle []int) {
	c, cross := linalg.Factorise(linalg.Pick(gram, inputs, inputs)), linalg.Pick(gram, inputs, outputs)
	coefficients := linalg.Transpose(c.Solve(cross))
	residual := linalg.Plus(linalg.Pick(gram, outputs, outputs), -1, linalg.Mul(coefficients, cross))
	freedom := max(1, gram.At(0, 0)-float64(len(c.Kept)))
	noise := linalg.Scaled(0.5/freedom, linalg.Plus(residual, 1, linalg.Transpose(residual)))
	return LinearGaussian{Reads: inputs, Coefficients: coefficients, Noise: noise}, linalg.Gather(inputs, c.Dropped)
}
