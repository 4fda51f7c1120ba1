package decision

import (
	"context"
	"errors"
	"slices"
)

// A Tally is all that is kept of some whole episodes of a log, for one [Problem]. It never changes, so
// any number of goroutines may use it. What its problem points to must not change either.
//
// A log may be cut anywhere between episodes. The parts' tallies, joined in order, give the whole log's
// certificate and point estimates, up to rounding. So they do its intervals if it has several units.
// Otherwise the jackknife's stretches end at slightly different episodes, and are as many and as valid.
type Tally struct {
	problem Problem
	key     string
	sums    totals
}

// ErrOtherProblem says that a tally was summed for a problem with another [Problem.Key].
var ErrOtherProblem = errors.New("the sums were made for another plan, baseline, context, method, clip or reward: sum the log again")

func newTally(p Problem, key string) *Tally {
	t := &Tally{problem: p, key: key, sums: totals{Rewards: emptyExtent()}}
	for i, plan := range p.plans() {
		t.sums.Sides = append(t.sums.Sides, &side{estimator: p.estimator(i), situations: newSituations(plan, i, p.Context), shown: p.shown, Residuals: emptyExtent()})
	}
	return t
}

// Sum reads a log once. The log may be empty. Errors are those of [Evaluate].
func Sum(ctx context.Context, p Problem, log Log) (*Tally, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	blocks, ok := log.(BlockLog)
	if !ok {
		blocks = rowLog{log}
	}
	t := newTally(p, p.Key())
	actions := slices.ContainsFunc(t.sums.Sides, func(s *side) bool { return s.situations.table != nil })
	s := newScan(t, growing.Item(ctx))
	defer s.adding.Wait()
	err := blocks.ScanBlocks(ctx, actions, s.take)
	if err == nil {
		err = s.finish()
	}
	if err != nil {
		s.held.Release()
		return nil, err
	}
	return t, nil
}

// Join returns the tally of t's episodes followed by the later ones', under t's problem. Its time grows
// with the contexts of all, so join many in one call.
//
// An error is [ErrOtherProblem], or a [*RowError] for the row at which the whole log passes a limit.
func (t *Tally) Join(later ...*Tally) (*Tally, error) {
	parts := slices.Concat([]*Tally{t}, later)
	if slices.ContainsFunc(parts, func(part *Tally) bool { return part == nil || part.key == "" || part.key != t.key }) {
		return nil, ErrOtherProblem
	}
	if !slices.ContainsFunc(later, (*Tally).hasRows) {
		return t, nil
	}
	joined := newTally(t.problem, t.key)
	for _, part := range parts {
		if err := joined.absorb(part.record()); err != nil {
			return nil, err
		}
	}
	joined.settle()
	return joined, nil
}

func (t *Tally) hasRows() bool {
	return t.sums.Rows+t.sums.LeftOut.PendingRows+t.sums.LeftOut.UnfinishedRows > 0
}

// absorb adds later episodes to a tally that is still being made.
func (t *Tally) absorb(later *record) error {
	for i, side := range t.sums.Sides {
		if err := side.situations.join(later.Sightings[i]); err != nil {
			return err
		}
	}
	t.sums.join(&later.Totals)
	return nil
}

func (t *Tally) settle() {
	for _, side := range t.sums.Sides {
		side.situations.settle()
	}
}

// Under returns the same sums for another problem with the same [Problem.Key], at next to no cost.
// An error is an [*evaluation.InputError] or [ErrOtherProblem].
func (t *Tally) Under(p Problem) (*Tally, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if p.Key() != t.key {
		return nil, ErrOtherProblem
	}
	other := &Tally{problem: p, key: t.key, sums: t.sums}
	other.sums.Sides = nil
	for i, own := range t.sums.Sides {
		side := *own
		side.estimator, side.shown = p.estimator(i), p.shown
		other.sums.Sides = append(other.sums.Sides, &side)
	}
	return other, nil
}

// Bytes is about how much memory the tally holds.
func (t *Tally) Bytes() int {
	total := 1024
	for _, sums := range slices.Concat(t.sums.Groups.Stretches, t.sums.Groups.ByUnit) {
		total += 32 + 8*cap(sums)
	}
	for _, side := range t.sums.Sides {
		total += 16*cap(side.Histogram) + 32*cap(side.Stages) + side.situations.bytes
	}
	return total
}
