package model

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

const (
	// mostDoublings lets a loop settle over 2^40 steps.
	mostDoublings = 40
	// settled is the size of the last power of the loop that a Lyapunov series needs. What is left
	// then has its fourth power, which is lost in rounding.
	settled = 1e-4
)

// A ClosedLoop is y' = transition · y + N(0, noise).
type ClosedLoop struct {
	Transition, Noise linalg.Matrix
}

// CloseLoop joins a plant and a policy, from just after one action to just after the next.
func CloseLoop(l Layout, plant, policy LinearGaussian) ClosedLoop {
	l, policy = l.WithMemory(policy)
	advance := Lift(plant, l.Advancing())
	return ClosedLoop{
		Transition: drawnRows(advance.Transition, linalg.MulRows(policy.Coefficients, advance.Transition, policy.Reads), l.Acting()),
		Noise:      Gaussian{make([]float64, l.Full()), advance.Noise}.Drawn(policy, l.Acting()).Covariance,
	}
}

// Lift writes a draw by r, followed by the rearrangement from, as a map of y.
func Lift(r LinearGaussian, from []int) ClosedLoop {
	size := len(from)
	noise := linalg.Zeros(size, size)
	for i, a := range from {
		for j := 0; a >= size && j < size; j++ {
			if b := from[j]; b >= size {
				noise.Set(i, j, r.Noise.At(a-size, b-size))
			}
		}
	}
	return ClosedLoop{drawnRows(linalg.Identity(size), r.Over(size), from), noise}
}

// drawnRows picks rows of a square matrix and of some that follow it.
func drawnRows(square, drawn linalg.Matrix, from []int) linalg.Matrix {
	return linalg.FromRows(linalg.Gather(append(linalg.ToRows(square), linalg.ToRows(drawn)...), from), len(from), len(from))
}

// Radius is the loop's spectral radius, the constant aside.
func (c ClosedLoop) Radius() float64 {
	return linalg.SpectralRadius(linalg.Block(c.Transition, 1, linalg.Rows(c.Transition)))
}

// Stationary is the law that the loop settles to. It reports false if there is none.
func (c ClosedLoop) Stationary() (Gaussian, bool) {
	covariance, half, term := mat.DenseCopyOf(c.Noise), linalg.Zeros(c.Noise.Dims()), linalg.Zeros(c.Noise.Dims())
	limit, ok := settle(c.Transition, func(power linalg.Matrix) {
		linalg.MulTo(term, linalg.MulTo(half, power, covariance), linalg.TransposeTo(term, power))
		floats.Add(linalg.Data(covariance), linalg.Data(term))
	})
	return Gaussian{limit, covariance}, ok && linalg.AllFinite(linalg.Data(covariance))
}

// RelativeValue is the form P, with yᵀ P y the cost still to come from y above the
// average, up to a constant. The loop must be stable.
func (c ClosedLoop) RelativeValue(stage linalg.Matrix) linalg.Matrix {
	value := stage
	settle(c.Transition, func(power linalg.Matrix) {
		value = linalg.Plus(value, 1, linalg.Sandwich(linalg.Transpose(power), value))
		value.Set(0, 0, 0)
	})
	return value
}

// Settles reports whether the powers of t, whose first row holds the constant, die out in all else. They
// do if any of them shrinks every vector.
func Settles(t linalg.Matrix) bool {
	_, ok := squareUntil(t, 0.5, func(linalg.Matrix) {})
	return ok
}

// settle returns the fixed point of t, if it has one. It shows each power t, t², t⁴, … to visit, which
// can so sum a Lyapunov series by doubling, and must not keep it.
func settle(t linalg.Matrix, visit func(power linalg.Matrix)) (fixedPoint []float64, ok bool) {
	if t, ok = squareUntil(t, settled, visit); !ok {
		return nil, false
	}
	return linalg.Apply(t, linalg.Apply(t, linalg.Apply(t, mat.Col(nil, 0, t)))), true
}

// squareUntil returns the first of t, t², t⁴, … whose norm, the constant aside, is below a bound.
func squareUntil(t linalg.Matrix, bound float64, visit func(power linalg.Matrix)) (power linalg.Matrix, ok bool) {
	t = mat.DenseCopyOf(t)
	for range mostDoublings {
		visit(t)
		largest := 0.0
		for i := range linalg.Rows(t) {
			largest = max(largest, floats.Norm(t.RawRowView(i)[1:], 1))
		}
		if largest < bound {
			return t, true
		}
		if !linalg.Finite(largest) {
			break
		}
		linalg.MulTo(t, t, t)
	}
	return nil, false
}
