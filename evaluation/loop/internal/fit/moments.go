package fit

import (
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A MomentMap is FQE's dynamics: the regression of every monomial of the next state,
// to degree 2, on every such monomial of y. It takes second moments to second
// moments, and asks neither that the plant be linear nor that its noise be constant.
type MomentMap struct {
	// regression has a row for each monomial of what is known one step later.
	regression linalg.Matrix
	// shallow serves an episode's first steps, which lack the whole history.
	shallow model.LinearPlant
}

// WithFeatures adds FQE's tables to the evidence of each group.
func WithFeatures(evidence, groups []evaluation.Sums) []evaluation.Sums {
	for g, group := range groups {
		evidence[g][pooledFeatures], evidence[g][pooledCross] = group.At(sums.FeatureGram), group.At(sums.FeatureCross)
	}
	return evidence
}

// FeatureFactor factorises the second moments of FQE's features, from their table of quartics.
func FeatureFactor(l model.Layout, table []float64) linalg.Cholesky {
	gram := linalg.Zeros(linalg.Packed(l.Size()), linalg.Packed(l.Size()))
	for i := range l.Size() {
		for j := range i + 1 {
			// Only the lower triangle is read, where i is the greatest.
			linalg.QuarticsWith(gram.RawRowView(linalg.Packed(i)+j), table, i+1, i, j)
		}
	}
	return linalg.Factorise(gram)
}

// MomentModel is the fitted model with FQE's dynamics. It reports false if the
// evidence spans fewer than rank features.
func MomentModel(p *model.Problem, e evaluation.Sums, rank int) (model.Model, bool) {
	m := model.Model{Layout: p.Layout}
	var shallow model.LinearPlant
	if p.Horizon > 0 {
		var ok bool
		if m, ok = Model(p, e); !ok {
			return m, false
		}
		shallow = m.Linear()
	}
	c := FeatureFactor(p.Layout, e[pooledFeatures])
	cross := mat.NewDense(linalg.Packed(p.Size()), linalg.Packed(len(p.Known())), e[pooledCross])
	m.Plant = MomentMap{regression: linalg.Transpose(c.Solve(cross)), shallow: shallow}
	return m, len(c.Kept) >= rank
}

// Next takes the law one step on, to just before the next action.
func (m MomentMap) Next(l model.Layout, law model.Gaussian, depth int) model.Gaussian {
	if depth < l.History {
		return m.shallow.Next(l, law, depth)
	}
	return lawOfKnown(l, linalg.Apply(m.regression, linalg.Pack(law.Moments())))
}

// lawOfKnown is the law of y, with no action yet, from the packed moments of what is known.
func lawOfKnown(l model.Layout, triangle []float64) model.Gaussian {
	moments, known := linalg.Zeros(l.Size(), l.Size()), l.Known()
	for i, a := range known {
		for j, b := range known[:i+1] {
			moments.Set(a, b, triangle[linalg.Packed(i)+j])
			moments.Set(b, a, triangle[linalg.Packed(i)+j])
		}
	}
	return model.FromGram(moments)
}

// closed is the map of one step under the policy, on the packed moments of what is known.
func (m MomentMap) closed(l model.Layout, policy model.LinearGaussian) linalg.Matrix {
	act, known := model.Lift(policy, l.Acting()), l.Known()
	acted := linalg.Zeros(linalg.Packed(l.Size()), linalg.Packed(len(known)))
	for i := range l.Size() {
		for j := range i + 1 {
			line, p, q := acted.RawRowView(linalg.Packed(i)+j), act.Transition.RawRowView(i), act.Transition.RawRowView(j)
			for a, at := range known {
				for b, bt := range known[:a] {
					line[linalg.Packed(a)+b] = p[at]*q[bt] + p[bt]*q[at]
				}
				line[linalg.Packed(a)+a] = p[at] * q[at]
			}
			line[0] += act.Noise.At(i, j)
		}
	}
	return linalg.Mul(m.regression, acted)
}

// Stationary is the map's fixed point. It has one even where the loop diverges, so
// stability must be judged besides.
func (m MomentMap) Stationary(l model.Layout, policy model.LinearGaussian) (model.Gaussian, bool) {
	step := m.closed(l, policy)
	rest := linalg.Span(1, linalg.Rows(step))
	var fixed mat.Dense
	if !linalg.AllFinite(linalg.Data(step)) || fixed.Solve(linalg.Plus(linalg.Identity(len(rest)), -1, linalg.Pick(step, rest, rest)), linalg.Pick(step, rest, []int{0})) != nil {
		return model.Gaussian{}, false
	}
	return lawOfKnown(l, append([]float64{1}, linalg.Data(&fixed)...)).Drawn(policy, l.Acting()), true
}

// Settles reports whether the moments approach that fixed point.
func (m MomentMap) Settles(l model.Layout, policy model.LinearGaussian) bool {
	return model.Settles(m.closed(l, policy))
}
