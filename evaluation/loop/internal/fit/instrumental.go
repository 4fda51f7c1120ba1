package fit

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// SarganLevel is the chance that a true order is passed over for a higher one.
const SarganLevel = 0.01

// moved lists the observed columns that the plant moves: all but the inputs.
func moved(l model.Layout) []int {
	if l.Derived {
		return linalg.Span(0, l.States)
	}
	return append(linalg.Span(0, l.States), linalg.Span(l.States+l.Inputs, l.Observed())...)
}

// equation is the plant at the layout's order, with its instruments.
func equation(l model.Layout) model.Equation {
	q := model.Equation{Excluded: l.Excluded(), Outputs: linalg.Gather(l.Next(), moved(l))}
	for _, at := range l.Causes() {
		switch {
		case at >= l.At(min(l.Instruments.Order, l.History)+1, 0) && at < l.Size():
			continue
		case l.Exogenous(at):
			q.Exogenous = append(q.Exogenous, at)
		case l.Column(at) >= l.Observed():
			q.Actions = append(q.Actions, at)
		default:
			q.States = append(q.States, at)
		}
		if at < l.At(1, 0) || at >= l.Size() {
			q.Anchor = append(q.Anchor, at)
		}
	}
	return q
}

// instrumented is the plant by two-stage least squares. What that leaves unexplained may persist, since it holds
// whatever the logger answered. So it is regressed on its own past, and the two fits are written as one on the whole history.
func instrumented(l model.Layout, gram linalg.Matrix) model.LinearGaussian {
	q, size := equation(l), linalg.Rows(gram)
	structural, _ := q.Fit(gram)
	outputs, lags := len(q.Outputs), l.History-min(l.Instruments.Order, l.History)
	// earlier is where an index of (y, x') stood so many steps before.
	earlier := func(at, steps int) int {
		switch {
		case at == 0 || steps == 0:
			return at
		case at >= l.Size():
			return l.At(steps-1, at-l.Size())
		default:
			return at + steps*l.Width()
		}
	}
	// Each row of terms is a function of (y, x'): the residuals now and at each lag, the constant and the loads.
	loads := slices.DeleteFunc(l.Causes(), func(at int) bool { return !l.Exogenous(at) })
	terms := linalg.Zeros(len(loads)+outputs*(lags+1), size)
	for i, at := range loads {
		terms.Set(i, at, 1)
	}
	for lag := range lags + 1 {
		for i, output := range q.Outputs {
			row := terms.RawRowView(len(loads) + lag*outputs + i)
			row[earlier(output, lag)] = 1
			for j, at := range structural.Reads {
				row[earlier(at, lag)] -= structural.Coefficients.At(i, j)
			}
		}
	}
	past := slices.Concat(linalg.Span(0, len(loads)), linalg.Span(len(loads)+outputs, linalg.Rows(terms)))
	noise, _ := model.Regress(linalg.Sandwich(terms, gram), past, linalg.Span(len(loads), len(loads)+outputs))
	whole := linalg.Plus(structural.Over(size), 1, linalg.Mul(noise.Over(linalg.Rows(terms)), terms))
	return model.LinearGaussian{Reads: l.Causes(), Coefficients: linalg.Pick(whole, linalg.Span(0, outputs), l.Causes()), Noise: noise.Noise}
}

// Sargan asks whether the instruments still explain what an equation leaves, as they do if its order is too low.
func Sargan(q model.Equation, gram linalg.Matrix) Test {
	r, explained := q.Fit(gram)
	instruments := slices.Concat(q.Exogenous, q.Excluded)
	spare := len(linalg.Factorise(linalg.Pick(gram, instruments, instruments)).Kept) - len(r.Reads)
	floor := linalg.Scaled(100*linalg.Dependence, linalg.Identity(len(q.Outputs)))
	return Test{linalg.TraceOf(linalg.Factorise(linalg.Plus(r.Noise, 1, floor)).Inverse(), explained), float64(spare * len(q.Outputs))}
}

// LowestOrder is the first order that passes Sargan's test, or else the highest that is chosen unasked.
func LowestOrder(l model.Layout, gram linalg.Matrix) (order int, passed bool) {
	for ; ; order++ {
		l.Instruments.Order = order
		if passed = Sargan(equation(l), gram).PValue() >= SarganLevel; passed || order >= min(MostChosenHistory, l.History) {
			return order, passed
		}
	}
}

// FirstStage is Cragg and Donald's statistic: the least F with which the instruments move any mix of the
// actions. A dither counts only in its own row.
func FirstStage(l model.Layout, gram linalg.Matrix) float64 {
	loads := slices.DeleteFunc(l.Causes(), func(at int) bool { return !l.Exogenous(at) })
	own := slices.DeleteFunc(l.Excluded(), func(at int) bool { return at >= l.Size()+l.Observed()+l.Instruments.Dithers })
	without, with := ResidualsOf(gram, loads, l.ActionsAt(0)), ResidualsOf(gram, slices.Concat(loads, own), l.ActionsAt(0))
	gained, ok := linalg.Factorise(with.covariance()).Whiten(linalg.Plus(without.squares, -1, with.squares))
	if !ok || with.rank == without.rank {
		return 0
	}
	least, _ := linalg.Eigenvalues(gained)
	return math.Max(0, least) / (with.rank - without.rank)
}
