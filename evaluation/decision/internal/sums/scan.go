package sums

import (
	"cmp"
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/background"
)

// Sum reads a log once, by calling read with a function that takes each block. The log may be empty.
func Sum(ctx context.Context, spec *Spec, read func(visit func(*rowblock.Block) error) error) (*Totals, error) {
	s := &scan{spec: spec, totals: newTotals(spec), held: allowance.Item(ctx)}
	a := newAdder(spec, s.totals)
	s.adding = background.NewPipeline(ctx, 2, background.Stages[steps]{Serial: func(closed *steps) error {
		a.add(closed)
		return nil
	}})
	defer s.adding.Close()
	s.steps = s.adding.Job()
	err := read(s.take)
	if err == nil {
		err = s.finish(a)
	}
	if err != nil {
		s.held.Release()
		return nil, err
	}
	return s.totals, nil
}

// faulty marks an episode with an outcome that cannot be used. One that is left out may lack its outcome.
const faulty = rowblock.Unfinished << 1

// A scan checks and weighs a log's rows, and hands whole episodes to an adder. Every fault is found here.
type scan struct {
	spec   *Spec
	totals *Totals
	// adding has the adder work on some steps while the next are read.
	adding *background.Pipeline[steps]
	// held counts the contexts and the steps, of which there were never more at once than mostSteps.
	held      *memory.Item
	mostSteps int

	// steps are being read, and carry takes the open episode from them to the next.
	steps   *steps
	carry   steps
	leftOut []span
	// open is where the last episode begins among the steps. marks are its own so far, and fault is
	// that of its first faulty outcome.
	open  int
	marks rowblock.Mark
	fault error
}

func (s *scan) take(b *rowblock.Block) error {
	if !s.spec.fits(b) {
		return rowblock.ErrMisshapen
	}
	// Each check stops at the earliest fault so far, so the one that remains is the first.
	sound, fault := checkPropensities(b)
	for plan := range s.totals.Plans {
		if at, err := s.weigh(b, sound, plan); err != nil {
			sound, fault = at, err
		}
	}
	if err := s.segment(b, sound); err != nil {
		return err
	}
	if fault != nil {
		if b.Mark(sound)&rowblock.Continues == 0 && s.marks == faulty {
			return s.fault
		}
		return fault
	}
	to := s.steps
	to.rewards, to.propensities = append(to.rewards, b.Rewards...), append(to.propensities, b.Propensities...)
	if to.times = append(to.times, b.Times...); len(b.Times) == 0 {
		to.times = append(to.times, make([]int64, len(b.Lines))...)
	}
	if s.spec.Modelled {
		to.modelRewards, to.modelValues = append(to.modelRewards, b.ModelRewards...), append(to.modelValues, b.ModelValues...)
	}
	if err := s.hold(b); err != nil {
		return err
	}
	if s.open >= stepsAtOnce/2 {
		return s.submit()
	}
	return nil
}

// weigh appends one plan's weights for the first rows of a block. With a fault it returns the row's place.
func (s *scan) weigh(b *rowblock.Block, rows, plan int) (int, error) {
	to, scored := &s.steps.plans[plan], s.spec.Tables[plan] == nil
	before := len(to.Weights)
	to.Weights = resized(to.Weights, before+rows)
	weights, propensities := to.Weights[before:], b.Propensities[:rows]
	sound, fault := s.totals.Plans[plan].contexts.Read(b, weights, to)
	probabilities := weights
	if scored {
		probabilities = b.Scores[plan]
	}
	for i, p := range probabilities[:sound] {
		if scored && !(p >= 0 && p <= 1) {
			field := [...]string{rowblock.FieldPlanScore, rowblock.FieldBaselineScore}[plan]
			return i, &evaluation.RowError{Line: b.Lines[i], Field: field, Problem: notAProbability(p)}
		}
		weights[i] = p/propensities[i] + 0 // The sum turns −0 into 0.
	}
	return sound, fault
}

// segment gives the block's first rows their positions, and closes the episodes that end among them.
func (s *scan) segment(b *rowblock.Block, rows int) error {
	before := len(s.steps.positions)
	s.steps.positions = resized(s.steps.positions, before+rows)
	positions, bounds, modelled := s.steps.positions, s.spec.Bounds.finite(), s.spec.Modelled
	group, nextBad := position(groupOf("")), nextBadOutcome(b, 0, bounds, modelled)
	for i := 0; i < rows; {
		at, mark := before+i, b.Mark(i)
		if mark&rowblock.Continues == 0 || at == 0 {
			if err := s.close(at); err != nil {
				return err
			}
			if len(b.Units) > 0 {
				group = position(groupOf(b.Units[i]))
			}
			positions[at] = group
		} else if positions[at], s.steps.episodic = positions[at-1]+unitGroups, true; at-s.open == rowblock.MaxSteps {
			return &evaluation.RowError{Line: b.Lines[i], Field: rowblock.FieldEpisode, Problem: fmt.Sprintf("has more than %d steps, which is the limit", rowblock.MaxSteps)}
		}
		s.marks = s.marks&^rowblock.Unfinished | mark&(rowblock.Pending|rowblock.Unfinished)
		if i == nextBad {
			if s.marks&(faulty|rowblock.Pending) == 0 {
				s.marks, s.fault = s.marks|faulty, outcomeFault(b, i, s.spec.Bounds)
			}
			nextBad = nextBadOutcome(b, i+1, bounds, modelled)
		}
		// Without marks or units, the sound rows that follow are episodes just like this one.
		if i++; len(b.Marks) == 0 && len(b.Units) == 0 && s.marks == 0 {
			for end := min(rows, nextBad); i < end; i++ {
				positions[before+i] = group
			}
			s.open = before + i - 1
		}
	}
	return nil
}

// close ends the open episode before a step.
func (s *scan) close(end int) (err error) {
	if s.marks != 0 {
		err = s.leaveOut(end)
	}
	s.open = end
	return err
}

// leaveOut counts an episode whose outcome is not in. Any other that has a mark is faulty.
func (s *scan) leaveOut(end int) error {
	switch counts := &s.totals.LeftOut; {
	case s.marks&rowblock.Pending != 0:
		counts.PendingRows += end - s.open
	case s.marks&rowblock.Unfinished != 0:
		counts.UnfinishedRows += end - s.open
		counts.UnfinishedEpisodes++
	default:
		return s.fault
	}
	s.leftOut, s.marks = append(s.leftOut, span{s.open, end}), 0
	return nil
}

// submit hands the closed episodes to the adder, and goes on with the open one.
func (s *scan) submit() error {
	s.steps.split(s.open, s.leftOut, &s.carry)
	if err := s.adding.Submit(); err != nil {
		return err
	}
	s.steps, s.open, s.leftOut = s.adding.Job(), 0, s.leftOut[:0]
	s.carry.split(0, nil, s.steps)
	return nil
}

// finish adds the log's last episodes.
func (s *scan) finish(a *adder) error {
	if err := s.close(len(s.steps.positions)); err != nil {
		return err
	}
	if err := cmp.Or(s.submit(), s.adding.Flush()); err != nil {
		return err
	}
	a.finish()
	s.totals.finish()
	return s.held.Resize(s.totals.peakContextBytes())
}
