package replay

import (
	"math/bits"
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

const (
	// mostProducts bounds the work of choosing, so that a log of many columns is chosen for on fewer rows.
	mostProducts = 1 << 28
	// mostTerms bounds the terms of the states and inputs, of the actions and of the instruments, so that sums stay small.
	mostTerms = 42
)

// A structure is the terms of a plant.
type structure struct {
	*Memory
	terms []Term
	// Equation indexes the terms. Without excluded instruments it is fitted by least squares.
	model.Equation
}

// reach is the number of rows that the plant reads.
func (s *structure) reach() int { return reachOf(s.terms) }

// choose finds the terms that some rows call for.
func choose(rows *sums.Rows, seen model.Layout, m *Memory) *structure {
	c, s, latest := newChooser(rows, seen, m.Tested), &structure{Memory: m}, slices.Max(m.DeadTimes)
	terms := c.terms(m.DeadTimes, max(latest+1, longestReach(rows, seen, latest+edges[len(edges)-1])))
	if seen.Instruments.Used {
		s.terms, s.Equation = c.instrumented(terms, m.DeadTimes)
		return s
	}
	s.terms = c.pruned(terms, c.gramOf(terms), m.DeadTimes)
	s.Equation = c.equation(s.terms)
	return s
}

// A chooser reads a layout's columns from rows that may hold more.
type chooser struct {
	*table
	seen model.Layout
	// rows is those that are read.
	rows span
}

func newChooser(rows *sums.Rows, seen model.Layout, reach int) *chooser {
	c := &chooser{table: tableOf(rows), seen: seen}
	terms := len(c.terms(make([]int, seen.Actions), reach))
	c.rows.to = min(rows.Len(), max(mostProducts/linalg.Packed(terms), 2*model.RowsPerCoefficient*terms))
	return c
}

func (c *chooser) isState(t Term) bool  { return t.To > 0 && t.Column < c.Layout.States }
func (c *chooser) isAction(t Term) bool { return t.To > 0 && t.Column >= c.Layout.Observed() }
func (c *chooser) isOutput(t Term) bool { return t.From < 0 && t.Column < c.Layout.States }
func (c *chooser) isCause(t Term) bool  { return !c.isOutput(t) }

func (c *chooser) gramOf(terms []Term) linalg.Matrix {
	return linalg.Unpack(c.gram(c.rows, terms, reachOf(terms)), linalg.Span(0, len(terms)))
}

// longestReach is the longest, up to most, that half of the transitions have behind them, and enough for a fit.
func longestReach(rows *sums.Rows, seen model.Layout, most int) int {
	reaching := make([]int, most+1)
	for row, place := range rows.Places {
		if rows.Followed(row) {
			reaching[min(int(place.Depth)+1, most)]++
		}
	}
	for reach := most - 1; reach > 0; reach-- {
		reaching[reach] += reaching[reach+1]
	}
	for reach := most; reach > 1; reach-- {
		if count := reaching[reach]; 2*count >= reaching[1] && count >= model.RowsPerCoefficient*seen.Width()*len(spans(0, 0, reach)) {
			return reach
		}
	}
	return 1
}

// terms lists the constant, every cause within a reach, and the next states. An action's spans begin anew at its dead time.
func (c *chooser) terms(deadTimes []int, reach int) []Term {
	terms := []Term{{}}
	for column := range c.seen.States + c.seen.Inputs {
		if !c.seen.IsTarget(column) {
			terms = append(append(terms, Term{column, -1, 0}), shared(spans(column, 0, reach), c.seen.States+c.seen.Inputs-bits.OnesCount32(c.seen.Targets))...)
		}
	}
	for action, dead := range deadTimes {
		column := c.Layout.Observed() + action
		if terms = append(terms, shared(spans(column, 0, dead), 2*len(deadTimes))...); dead > 0 && terms[len(terms)-1].To < dead {
			terms = append(terms, Term{column, terms[len(terms)-1].To, dead})
		}
		terms = append(terms, shared(spans(column, dead, reach), len(deadTimes))...)
	}
	return terms
}

// shared is the first of a column's terms, where so many columns share mostTerms.
func shared(terms []Term, columns int) []Term {
	return terms[:min(len(terms), max(1, mostTerms/columns))]
}

func (c *chooser) equation(terms []Term) model.Equation {
	return model.Equation{
		Exogenous: among(terms, func(t Term) bool { return c.isCause(t) && !c.isState(t) && !c.isAction(t) }),
		Actions:   among(terms, c.isAction), States: among(terms, c.isState), Outputs: among(terms, c.isOutput),
	}
}

// pruned drops the terms within a dead time, and then the furthest of the states, the actions and the inputs, for as
// long as the fit is no worse. Memory fades and does not end, so it keeps one span more than shows.
func (c *chooser) pruned(terms []Term, gram linalg.Matrix, deadTimes []int) []Term {
	outputs, kept := among(terms, c.isOutput), among(terms, c.isCause)
	without := func(drop func(Term) bool) []int {
		return slices.DeleteFunc(slices.Clone(kept), func(i int) bool { return drop(terms[i]) })
	}
	serves := func(fewer []int) bool {
		return !fit.ResidualsOf(gram, fewer, outputs).Against(fit.ResidualsOf(gram, kept, outputs)).Rejects()
	}
	// lag is how far beyond its column's dead time a term begins.
	lag := func(t Term) int {
		if c.isAction(t) {
			return t.From - deadTimes[t.Column-c.Layout.Observed()]
		}
		return t.From
	}
	if fewer := without(func(t Term) bool { return c.isAction(t) && lag(t) < 0 }); serves(fewer) {
		kept = fewer
	}
	isInput := func(t Term) bool { return t.To > 0 && !c.isState(t) && !c.isAction(t) }
	// shorten cuts one kind of term down to no fewer than so many spans, and returns how many it kept.
	shorten := func(kind func(Term) bool, fewest int) int {
		beyond := func(edge int) []int { return without(func(t Term) bool { return kind(t) && lag(t) >= edge }) }
		last := len(edges) - 1
		for last > 1 && serves(beyond(edges[last-1])) {
			last--
		}
		if last > 1 {
			last = min(last+1, len(edges)-1)
		}
		last = max(last, fewest)
		kept = beyond(edges[last])
		return last
	}
	// Noise that gives the states a long tail gives the actions one too. That is too faint to test, yet it adds up.
	shorten(isInput, 1)
	shorten(c.isAction, shorten(c.isState, 1))
	kept = append(kept, outputs...)
	slices.Sort(kept)
	chosen := make([]Term, len(kept))
	for i, at := range kept {
		chosen[i] = terms[at]
	}
	return chosen
}

// instrumented is the lowest order that passes Sargan's test, with the dithers' and the targets' spans as its instruments.
func (c *chooser) instrumented(all []Term, deadTimes []int) (terms []Term, q model.Equation) {
	var excluded []Term
	reach, starts := reachOf(all), slices.Compact(slices.Sorted(slices.Values(append([]int{0}, deadTimes...))))
	for column := c.seen.States; column < c.Layout.Observed(); column++ {
		if c.seen.IsTarget(column) || column >= c.Layout.Observed()-c.seen.Instruments.Dithers {
			for _, from := range starts {
				excluded = append(excluded, shared(spans(column, from, reach), (c.seen.Instruments.Dithers+bits.OnesCount32(c.seen.Targets)+1)/2*len(starts))...)
			}
		}
	}
	for order := range fit.MostChosenHistory + 1 {
		terms = slices.DeleteFunc(slices.Clone(all), func(t Term) bool {
			if c.isAction(t) {
				dead := deadTimes[t.Column-c.Layout.Observed()]
				return t.From < dead || t.From > dead+order
			}
			return c.isState(t) && t.From > order
		})
		q = c.equation(terms)
		q.Anchor = among(terms, func(t Term) bool { return c.isCause(t) && (!c.isState(t) || t.From == 0) })
		q.Excluded, terms = linalg.Span(len(terms), len(terms)+len(excluded)), append(terms, excluded...)
		if fit.Sargan(q, c.gramOf(terms)).PValue() >= fit.SarganLevel {
			break
		}
	}
	return terms, q
}
