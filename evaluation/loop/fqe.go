package loop

import (
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation"
)

// mostAutoFeatures is the most variables, lags included, for which Auto tries FQE,
// whose sums grow with their fourth power.
const mostAutoFeatures = 12

// A momentMap is FQE's dynamics: the regression of every monomial of the next state,
// to degree 2, on every such monomial of y. It takes second moments to second
// moments, and asks neither that the plant be linear nor that its noise be constant.
type momentMap struct {
	// regression has a row for each monomial of what is known one step later.
	regression matrix
	// shallow serves an episode's first steps, which lack the whole history.
	shallow linearPlant
}

// withFeatures adds FQE's tables to the evidence of each group.
func withFeatures(evidence, groups []evaluation.Sums) []evaluation.Sums {
	for g, group := range groups {
		evidence[g][pooledFeatures], evidence[g][pooledCross] = group.At(featureGram), group.At(featureCross)
	}
	return evidence
}

func featureFactor(l layout, table []float64) factor {
	gram := zeros(packed(l.size()), packed(l.size()))
	for i := range l.size() {
		for j := range i + 1 {
			// Only the lower triangle is read, where i is the greatest.
			quarticsWith(gram.RawRowView(packed(i)+j), table, i+1, i, j)
		}
	}
	return factorise(gram)
}

// momentWorld is the fitted world with FQE's dynamics. It reports false if the
// evidence spans fewer than rank features.
func (t *task) momentWorld(e evaluation.Sums, rank int) (world, bool) {
	w := world{layout: t.layout}
	var shallow linearPlant
	if t.horizon > 0 {
		var ok bool
		if w, ok = t.fittedWorld(e); !ok {
			return w, false
		}
		shallow = w.linear()
	}
	f := featureFactor(t.layout, e[pooledFeatures])
	cross := mat.NewDense(packed(t.size()), packed(len(t.known())), e[pooledCross])
	w.plant = momentMap{regression: transpose(f.solve(cross)), shallow: shallow}
	return w, len(f.kept) >= rank
}

func (m momentMap) next(l layout, law gaussian, depth int) gaussian {
	if depth < l.history {
		return m.shallow.next(l, law, depth)
	}
	return lawOfKnown(l, apply(m.regression, pack(law.moments())))
}

// lawOfKnown is the law of y, with no action yet, from the packed moments of what is known.
func lawOfKnown(l layout, triangle []float64) gaussian {
	moments, known := zeros(l.size(), l.size()), l.known()
	for i, a := range known {
		for j, b := range known[:i+1] {
			moments.Set(a, b, triangle[packed(i)+j])
			moments.Set(b, a, triangle[packed(i)+j])
		}
	}
	return lawOf(moments)
}

// closed is the map of one step under the policy, on the packed moments of what is known.
func (m momentMap) closed(l layout, policy rule) matrix {
	act, known := lift(policy, l.acting()), l.known()
	acted := zeros(packed(l.size()), packed(len(known)))
	for i := range l.size() {
		for j := range i + 1 {
			line, p, q := acted.RawRowView(packed(i)+j), act.transition.RawRowView(i), act.transition.RawRowView(j)
			for a, at := range known {
				for b, bt := range known[:a] {
					line[packed(a)+b] = p[at]*q[bt] + p[bt]*q[at]
				}
				line[packed(a)+a] = p[at] * q[at]
			}
			line[0] += act.noise.At(i, j)
		}
	}
	return mul(m.regression, acted)
}

// stationary is the map's fixed point. It has one even where the loop diverges, so
// stability must be judged besides.
func (m momentMap) stationary(l layout, policy rule) (gaussian, bool) {
	step := m.closed(l, policy)
	rest := span(1, order(step))
	var fixed mat.Dense
	if !allFinite(cells(step)) || fixed.Solve(plus(identity(len(rest)), -1, pick(step, rest, rest)), pick(step, rest, []int{0})) != nil {
		return gaussian{}, false
	}
	return lawOfKnown(l, append([]float64{1}, cells(&fixed)...)).and(policy).pick(l.acting()), true
}

// settles reports whether the moments approach that fixed point.
func (m momentMap) settles(l layout, policy rule) bool {
	_, ok := settle(m.closed(l, policy), func(matrix) {})
	return ok
}
