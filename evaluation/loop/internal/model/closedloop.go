package model

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

const (
	// mostDoublings lets a loop settle over 2^40 steps.
	mostDoublings = 40
	// settled is the size below which a power of the loop no longer matters. The
	// next power, its square, is lost in rounding.
	settled = 1e-9
)

// A ClosedLoop is y' = transition · y + N(0, noise).
type ClosedLoop struct {
	Transition, Noise linalg.Matrix
}

// CloseLoop joins a plant and a policy, from just after one action to just after the next.
func CloseLoop(l Layout, plant, policy LinearGaussian) ClosedLoop {
	l, policy = l.WithMemory(policy)
	advance, act := Lift(plant, l.Advancing()), Lift(policy, l.Acting())
	return ClosedLoop{
		Transition: linalg.Mul(act.Transition, advance.Transition),
		Noise:      linalg.Plus(act.Noise, 1, linalg.Sandwich(act.Transition, advance.Noise)),
	}
}

// Lift writes a draw by r, followed by the rearrangement from, as a map of y.
func Lift(r LinearGaussian, from []int) ClosedLoop {
	size, drawn := len(from), linalg.Rows(r.Noise)
	transition, noise := linalg.Zeros(size+drawn, size), linalg.Zeros(size+drawn, size+drawn)
	linalg.Place(transition, 0, 0, linalg.Identity(size))
	linalg.Place(transition, size, 0, r.Over(size))
	linalg.Place(noise, size, size, r.Noise)
	return ClosedLoop{linalg.Pick(transition, from, linalg.Span(0, size)), linalg.Pick(noise, from, from)}
}

// Radius is the loop's spectral radius, the constant aside.
func (c ClosedLoop) Radius() float64 {
	return linalg.SpectralRadius(linalg.Block(c.Transition, 1, linalg.Rows(c.Transition)))
}

// Stable reports whether the loop settles.
func (c ClosedLoop) Stable() bool {
	_, ok := Settle(c.Transition, func(linalg.Matrix) {})
	return ok
}

// Stationary is the law that the loop settles to. It reports false if there is none.
func (c ClosedLoop) Stationary() (Gaussian, bool) {
	covariance, half, term := mat.DenseCopyOf(c.Noise), linalg.Zeros(c.Noise.Dims()), linalg.Zeros(c.Noise.Dims())
	limit, ok := Settle(c.Transition, func(power linalg.Matrix) {
		linalg.MulTo(term, linalg.MulTo(half, power, covariance), linalg.TransposeTo(term, power))
		floats.Add(linalg.Data(covariance), linalg.Data(term))
	})
	return Gaussian{limit, covariance}, ok && linalg.AllFinite(linalg.Data(covariance))
}

// RelativeValue is the form P, with yᵀ P y the cost still to come from y above the
// average, up to a constant. The loop must be stable.
func (c ClosedLoop) RelativeValue(stage linalg.Matrix) linalg.Matrix {
	value := stage
	Settle(c.Transition, func(power linalg.Matrix) {
		value = linalg.Plus(value, 1, linalg.Sandwich(linalg.Transpose(power), value))
		value.Set(0, 0, 0)
	})
	return value
}

// Settle squares t, whose first row holds the constant, until all else has died
// out, and returns the fixed point. It shows each power t, t², t⁴, … to visit, which
// can so sum a Lyapunov series by doubling, and must not keep it.
func Settle(t linalg.Matrix, visit func(power linalg.Matrix)) (fixedPoint []float64, ok bool) {
	t = mat.DenseCopyOf(t)
	for range mostDoublings {
		visit(t)
		largest := 0.0
		for i := range linalg.Rows(t) {
			largest = max(largest, floats.Norm(t.RawRowView(i)[1:], 1))
		}
		linalg.MulTo(t, t, t)
		if largest < settled {
			return mat.Col(nil, 0, t), true
		}
		if math.IsNaN(largest) || math.IsInf(largest, 0) {
			break
		}
	}
	return nil, false
}
