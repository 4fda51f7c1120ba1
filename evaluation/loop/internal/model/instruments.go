package model

import (
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// Instruments says from which movement of the actions the plant is learnt. With the zero value that is all
// of it, by least squares. Otherwise it is only what the dither columns and the targets cause.
type Instruments struct {
	Used bool
	// Dithers counts the dither columns. They are a row's last observed ones, and a table of (y, x') goes on with their lags.
	Dithers int
	// Order is how far back the plant itself reads. The rest of the history describes its noise.
	Order int
}

// DithersAt is the indices of the dither columns, lag steps back, in a table of (y, x', dithers).
func (l Layout) DithersAt(lag int) []int {
	from := l.Size() + l.Observed() + lag*l.Instruments.Dithers
	return linalg.Span(from, from+l.Instruments.Dithers)
}

// IsTarget reports whether a column is an input that is only aimed at.
func (l Layout) IsTarget(column int) bool {
	return column >= l.States && l.Targets>>(column-l.States)&1 == 1
}

// Excluded is the indices of the instruments that do not act on the plant: every lag of the dithers and the targets.
func (l Layout) Excluded() (indices []int) {
	for lag := range l.History + 1 {
		aims := slices.DeleteFunc(l.InputsAt(lag), func(at int) bool { return !l.IsTarget(l.Column(at)) })
		indices = slices.Concat(indices, l.DithersAt(lag), aims)
	}
	return indices
}

// Exogenous reports whether nothing in the loop affects an index of (y, x').
func (l Layout) Exogenous(at int) bool {
	column := l.Column(at)
	return column < 0 || column >= l.States && column < l.States+l.Inputs+l.Loads
}

// An Equation is a regression by instrumental variables. Each field lists indices of a table of sums.
type Equation struct {
	// Exogenous are causes that are their own instruments. The Excluded instruments stand in for the others.
	Exogenous, Actions, States []int
	Excluded, Outputs          []int
	// Anchor is the causes of a least-squares fit, which settles what the instruments do not show of the states' effects.
	Anchor []int
}

// Causes lists the equation's regressors, in the order of a fit's coefficients.
func (q Equation) Causes() []int { return slices.Concat(q.Exogenous, q.Actions, q.States) }

// Fit is two-stage least squares. It also returns the residuals' products that the instruments explain, which
// are the ground of Sargan's test.
func (q Equation) Fit(gram linalg.Matrix) (r LinearGaussian, explained linalg.Matrix) {
	causes, instruments := q.Causes(), slices.Concat(q.Exogenous, q.Excluded)
	all, size := slices.Concat(causes, q.Outputs), len(causes)
	white := linalg.Factorise(linalg.Pick(gram, instruments, instruments)).Whitened(linalg.Pick(gram, instruments, all))
	projected := linalg.Mul(linalg.Transpose(white), white)

	// A state that no action reaches has no instrument. The anchor counts for as many rows as there are
	// instruments, which is what they explain by chance.
	anchor, _ := Regress(gram, q.Anchor, q.Outputs)
	prior, weight := anchor.Over(linalg.Rows(gram)), float64(len(q.Excluded))
	normal, right := linalg.Block(projected, 0, size), linalg.Pick(projected, linalg.Span(0, size), linalg.Span(size, len(all)))
	for i := size - len(q.States); i < size; i++ {
		pull := weight * (gram.At(causes[i], causes[i]) - gram.At(0, causes[i])*gram.At(0, causes[i])/gram.At(0, 0)) / gram.At(0, 0)
		normal.Set(i, i, normal.At(i, i)+pull)
		for j := range q.Outputs {
			right.Set(i, j, right.At(i, j)+pull*prior.At(j, causes[i]))
		}
	}
	r = LinearGaussian{Reads: causes, Coefficients: linalg.Transpose(linalg.Factorise(normal).Solve(right))}
	residual := linalg.Zeros(len(q.Outputs), len(all))
	linalg.Place(residual, 0, 0, linalg.Scaled(-1, r.Coefficients))
	linalg.Place(residual, 0, size, linalg.Identity(len(q.Outputs)))
	r.Noise = linalg.Scaled(1/max(1, gram.At(0, 0)-float64(size)), linalg.Sandwich(residual, linalg.Pick(gram, all, all)))
	return r, linalg.Sandwich(residual, projected)
}
