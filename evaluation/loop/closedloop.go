package loop

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// mostDoublings lets a loop settle over 2^40 steps.
	mostDoublings = 40
	// settled is the size below which a power of the loop no longer matters. The
	// next power, its square, is lost in rounding.
	settled = 1e-9
)

// A closedLoop is y' = transition · y + N(0, noise).
type closedLoop struct {
	transition, noise matrix
}

// closeLoop joins a plant and a policy, from just after one action to just after the next.
func closeLoop(l layout, plant, policy rule) closedLoop {
	l, policy = l.seat(policy)
	advance, act := lift(plant, l.advancing()), lift(policy, l.acting())
	return closedLoop{
		transition: mul(act.transition, advance.transition),
		noise:      plus(act.noise, 1, sandwich(act.transition, advance.noise)),
	}
}

// lift writes a draw by r, followed by the rearrangement from, as a map of y.
func lift(r rule, from []int) closedLoop {
	size, drawn := len(from), order(r.noise)
	transition, noise := zeros(size+drawn, size), zeros(size+drawn, size+drawn)
	place(transition, 0, 0, identity(size))
	place(transition, size, 0, r.over(size))
	place(noise, size, size, r.noise)
	return closedLoop{pick(transition, from, span(0, size)), pick(noise, from, from)}
}

// radius is the loop's spectral radius, the constant aside.
func (c closedLoop) radius() float64 {
	return spectralRadius(block(c.transition, 1, order(c.transition)))
}

// stable reports whether the loop settles.
func (c closedLoop) stable() bool {
	_, ok := settle(c.transition, func(matrix) {})
	return ok
}

// stationary is the law that the loop settles to. It reports false if there is none.
func (c closedLoop) stationary() (gaussian, bool) {
	covariance, half, term := mat.DenseCopyOf(c.noise), zeros(c.noise.Dims()), zeros(c.noise.Dims())
	limit, ok := settle(c.transition, func(power matrix) {
		mulTo(term, mulTo(half, power, covariance), transposeTo(term, power))
		floats.Add(cells(covariance), cells(term))
	})
	return gaussian{limit, covariance}, ok && allFinite(cells(covariance))
}

// relativeValue is the form P, with yᵀ P y the cost still to come from y above the
// average, up to a constant. The loop must be stable.
func (c closedLoop) relativeValue(stage matrix) matrix {
	value := stage
	settle(c.transition, func(power matrix) {
		value = plus(value, 1, sandwich(transpose(power), value))
		value.Set(0, 0, 0)
	})
	return value
}

// settle squares t, whose first row holds the constant, until all else has died
// out, and returns the fixed point. It shows each power t, t², t⁴, … to visit, which
// can so sum a Lyapunov series by doubling, and must not keep it.
func settle(t matrix, visit func(power matrix)) (fixedPoint []float64, ok bool) {
	t = mat.DenseCopyOf(t)
	for range mostDoublings {
		visit(t)
		largest := 0.0
		for i := range order(t) {
			largest = max(largest, floats.Norm(t.RawRowView(i)[1:], 1))
		}
		mulTo(t, t, t)
		if largest < settled {
			return mat.Col(nil, 0, t), true
		}
		if math.IsNaN(largest) || math.IsInf(largest, 0) {
			break
		}
	}
	return nil, false
}
