package replay

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
	"github.com/plangate/plangate/evaluation/memory"
)

// A Plant is a log summed for a structure. Each term beyond the present row is a context column of a derived
// log, so the fits and the checks read its sums as they do any others. It does not depend on the plan.
type Plant struct {
	// Layout is that of a fit, and Names has its columns.
	Layout  model.Layout
	Names   []string
	Summary *sums.Summary

	structure *structure
	source    sums.Source
	// terms has the term of each index of the layout's y.
	terms []Term
	// ranges has the least and the greatest value of each of the source's columns.
	ranges [][2]float64
	// plan is nil but in a replay's own copy.
	plan *side
}

// Sum reads a source, of which a fit sees the given layout. It chooses the terms on the source's head, whose memory was tested.
func Sum(ctx context.Context, source sums.Source, seen model.Layout, head *sums.Rows, m *Memory) (*Plant, error) {
	s := choose(head, seen, m)
	p := &Plant{structure: s, source: source, ranges: slices.Repeat([][2]float64{{math.Inf(1), math.Inf(-1)}}, source.Layout.Width())}
	// beyond is the terms that are no column already.
	beyond := func(indices []int) (terms []Term) {
		for _, at := range indices {
			if t := s.terms[at]; t.To > 1 || t.To == 1 && t.Column >= seen.Observed() && t.Column < source.Layout.Observed() {
				terms = append(terms, t)
			}
		}
		return terms
	}
	present := func(from, to int) (terms []Term) {
		for column := from; column < to; column++ {
			terms = append(terms, Term{column, 0, 1})
		}
		return terms
	}
	loads, excluded := beyond(s.Exogenous), beyond(s.Excluded)
	observed, actions := slices.Concat(present(0, seen.Observed()), loads, beyond(s.States), beyond(s.Actions)), present(source.Layout.Observed(), source.Layout.Width())
	p.terms = slices.Concat([]Term{{}}, observed, actions)
	p.Layout = model.Layout{
		States: seen.States, Inputs: seen.Inputs, Context: len(observed) - seen.Observed(), Actions: seen.Actions, Targets: seen.Targets,
		Derived: true, Loads: len(loads), Instruments: model.Instruments{Used: seen.Instruments.Used, Dithers: len(excluded)},
	}
	stored, columns := p.Layout, slices.Concat(observed, excluded, actions)
	stored.Context += len(excluded)
	p.Names = names(source, p.terms[1:])

	// No footprint counts on a replay, since few logs need one, so all that it holds is borrowed.
	if err := (memory.Allowance{For: "replays"}).Item(ctx).Resize(sums.DerivedBytes(stored, p.Layout, source.HeadLength())); err != nil {
		return nil, sums.TooLarge(err)
	}
	derived, err := source.Derived(ctx, derivedLog{p, columns}, names(source, columns), stored)
	if err != nil {
		return nil, err
	}
	first, err := sums.Summarise(ctx, sums.HeadSpec(derived, p.Layout))
	if err != nil {
		return nil, err
	}
	p.Summary, err = sums.Summarise(ctx, &sums.Spec{
		Source: derived, View: sums.View{Stored: stored, Seen: p.Layout},
		Pilot: sync.OnceValue(func() *sums.Pilot { return fit.Pilot(p.Layout, first, derived.Sample) }),
	})
	return p, err
}

func names(source sums.Source, terms []Term) (names []string) {
	for _, t := range terms {
		if name := source.Columns[t.Column]; t.To == 1 {
			names = append(names, name)
		} else {
			names = append(names, fmt.Sprintf("%s, %d to %d steps back", name, t.From, t.To-1))
		}
	}
	return names
}

func (p *Plant) widenRanges(rows *sums.Rows) {
	for column, values := range rows.Columns {
		low, high := p.ranges[column][0], p.ranges[column][1]
		for row, v := range values {
			if (v < low || v > high) && (rows.Places[row].Acted || column < p.source.Layout.Observed()) {
				low, high = min(low, v), max(high, v)
			}
		}
		p.ranges[column] = [2]float64{low, high}
	}
}

// response is how a fitted model's states depart from the log.
func (p *Plant) response(m model.Model) response {
	return responseOf(p.terms, m.Linear().Steady(), p.source.Layout.States, p.departs)
}

// departs reports whether a term is of a state or of an action, which a plan can move.
func (p *Plant) departs(t Term) bool {
	return t.To > 0 && (t.Column < p.source.Layout.States || t.Column >= p.source.Layout.Observed())
}
