package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// Regulator is the linear-quadratic policy around the logs' mean, with a weight of 1 on each state and
// of price on each action, in scaled units.
func Regulator(t Layout, plant LinearGaussian, logged Gaussian, price float64) Policy {
	const iterations = 2000
	states, wide := linalg.Span(0, t.States), plant.Over(t.Size())
	a, b := linalg.Pick(wide, states, linalg.Span(1, 1+t.States)), linalg.Pick(wide, states, t.ActionsAt(0))
	value, gain := linalg.Identity(t.States), linalg.Zeros(t.Actions, t.States)
	for range iterations {
		// K = −(R + BᵀPB)⁻¹ BᵀPA,  P = Q + KᵀRK + (A + BK)ᵀ P (A + BK)
		gain = linalg.Scaled(-1, linalg.Factorise(linalg.Plus(linalg.Sandwich(linalg.Transpose(b), value), price, linalg.Identity(t.Actions))).Solve(linalg.Mul(linalg.Mul(linalg.Transpose(b), value), a)))
		next := linalg.Plus(linalg.Plus(linalg.Identity(t.States), price, linalg.Mul(linalg.Transpose(gain), gain)), 1, linalg.Sandwich(linalg.Transpose(linalg.Plus(a, 1, linalg.Mul(b, gain))), value))
		settled := floats.EqualApprox(linalg.Data(next), linalg.Data(value), 1e-6)
		if value = next; settled {
			break
		}
	}
	r := LinearGaussian{Reads: linalg.Span(0, 1+t.States), Coefficients: linalg.Zeros(t.Actions, 1+t.States), Noise: linalg.Zeros(t.Actions, t.Actions)}
	linalg.Place(r.Coefficients, 0, 1, gain)
	r.Coefficients.SetCol(0, linalg.Minus(linalg.Gather(logged.Mean, t.ActionsAt(0)), linalg.Apply(gain, logged.Mean[1:1+t.States])))
	return Policy{Stages: []LinearGaussian{r}}
}
