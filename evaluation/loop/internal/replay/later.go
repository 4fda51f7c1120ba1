package replay

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Later is a policy replayed on the disturbances of a log that the plant was not fitted on.
type Later struct {
	// Costs are on the fitted plant and, if the log contradicts that, on each other one that would explain it.
	*Costs
	Plants int
	// FitError is how far below and above its estimate the policy's cost may lie, from the plant's fit alone.
	FitError evaluation.Interval
}

// Later replays a policy on another source, which has the layout and the scaler of the plant's own. The level is that of the fit's error.
func (p *Plant) Later(ctx context.Context, source sums.Source, problem *model.Problem, policy model.Policy, level evaluation.Level) (l Later, err error) {
	fits := &model.Problem{Layout: p.Layout, Names: p.Names}
	whole, _ := fit.Model(fits, fit.WholeEvidence(fits, p.Summary))
	misfit, sample := p.newMisfit(whole), sampler{stride: 1}
	if err := eachWindow(ctx, source, problem, func(w *window) {
		misfit.add(w)
		sample.offer(w)
	}); err != nil {
		return l, err
	}
	plants := append([]response{p.response(whole)}, misfit.explanations()...)
	if l.Costs, err = costsOf(ctx, source, problem, policy, plants); err != nil {
		return l, err
	}
	groups := evaluation.Merged(fit.Evidence(fits, p.Summary, p.Summary.Groups, sums.AllRows), mostGroups)
	c, err := evaluation.Jackknife{Groups: groups, Level: level}.Compare(ctx, func(e evaluation.Sums) (float64, float64) {
		m, ok := fit.Model(fits, e)
		if !ok {
			return math.NaN(), 0
		}
		t := newTally(sample.windows[0].Len())
		for _, w := range sample.windows {
			newCounter(problem, source.Layout, statedController(problem, policy), p.response(m), t).count(w)
		}
		return floats.Sum(t.cost) / floats.Sum(t.count), 0
	})
	l.Plants, l.FitError = len(plants), c.Plan.Moved(-c.Plan.Value)
	return l, err
}

// A misfit sums what a fitted plant leaves unexplained in later rows, with the terms that might explain it.
type misfit struct {
	*Plant
	// terms has those that no plan moves, then from moved those of the states and actions, and from next the next states.
	terms       []Term
	moved, next int
	// fitted has a row for each state, and a column for each term.
	fitted linalg.Matrix
	gram   []float64
}

func (p *Plant) newMisfit(whole model.Model) *misfit {
	m, stage := &misfit{Plant: p}, whole.Linear().Steady()
	for _, at := range p.structure.Exogenous {
		m.terms = append(m.terms, p.structure.terms[at])
	}
	m.moved = len(m.terms)
	var read []int
	for i, at := range stage.Reads {
		if p.departs(p.terms[at]) {
			m.terms, read = append(m.terms, p.terms[at]), append(read, i)
		}
	}
	m.next = len(m.terms)
	for state := range p.Layout.States {
		m.terms = append(m.terms, Term{state, -1, 0})
	}
	m.fitted, m.gram = linalg.Zeros(p.Layout.States, len(m.terms)), make([]float64, linalg.Packed(len(m.terms)))
	linalg.Place(m.fitted, 0, m.moved, linalg.Pick(stage.Coefficients, linalg.Span(0, p.Layout.States), read))
	return m
}

func (m *misfit) add(w *window) {
	floats.Add(m.gram, tableOf(w.Rows).gram(span{0, w.Len()}, m.terms, reachOf(m.terms)))
}

// explanations is empty unless the states and the actions explain what the plant leaves. Without dither, the actions follow from the states, so
// a log cannot tell whether the plant now answers its actions otherwise, or its own states. There is a refitted plant for each.
func (m *misfit) explanations() (plants []response) {
	all, states := linalg.Span(0, len(m.terms)), m.Layout.States
	leaving := linalg.Identity(len(all))
	linalg.Place(leaving, m.next, 0, linalg.Plus(linalg.Pick(leaving, all[m.next:], all), -1, m.fitted))
	gram := linalg.Sandwich(leaving, linalg.Unpack(m.gram, all))
	if !fit.TestMore(gram, all[:m.moved], all[m.moved:m.next], all[m.next:]).Rejects() {
		return nil
	}
	for _, ofStates := range []bool{true, false} {
		free := among(m.terms[:m.next], func(t Term) bool { return m.departs(t) && t.Column < states == ofStates })
		change, _ := model.Regress(gram, slices.Concat(all[:m.moved], free), all[m.next:])
		refitted := model.LinearGaussian{Reads: all, Coefficients: linalg.Plus(m.fitted, 1, change.Over(len(all)))}
		plants = append(plants, responseOf(m.terms, refitted, states, m.departs))
	}
	return plants
}
