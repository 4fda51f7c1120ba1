package decision

import (
	"fmt"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/background"
)

// faulty marks an episode with an outcome that cannot be used. One that is left out may lack its outcome.
const faulty = Unfinished << 1

// A scan checks and weighs a log's rows, and hands whole episodes to an adder. Every fault is found here.
// The adder works on another goroutine, on one lot of steps after another, while the next is read.
type scan struct {
	tally  *Tally
	adder  *adder
	adding background.Group
	// held counts the tally and the steps, of which there were never more at once than mostSteps.
	held      *memory.Item
	mostSteps int

	// steps are being read, and spare are the adder's.
	steps, spare *steps
	leftOut      []span
	// open is where the last episode begins among the steps. marks are its own so far, and fault is
	// that of its first faulty outcome.
	open  int
	marks Mark
	fault error
}

func newScan(t *Tally, held *memory.Item) *scan {
	return &scan{tally: t, adder: newAdder(t), held: held, steps: &steps{}, spare: &steps{}}
}

func (s *scan) take(b *Block) error {
	sides, to := s.tally.sums.Sides, s.steps
	if !b.fits(sides) {
		return errMisshapen
	}
	// Each check stops at the earliest fault so far, so the one that remains is the first.
	sound, fault := checkPropensities(b)
	for i, side := range sides {
		if at, err := side.situations.weigh(b, sound, &to.sides[i]); err != nil {
			sound, fault = at, err
		}
	}
	if err := s.follow(b, sound); err != nil {
		return err
	}
	if fault != nil {
		if cell(b.Marks, sound)&Continues == 0 && s.marks == faulty {
			return s.fault
		}
		return fault
	}
	to.rewards, to.propensities = append(to.rewards, b.Rewards...), append(to.propensities, b.Propensities...)
	if sides[0].modelled {
		to.modelRewards, to.modelValues = append(to.modelRewards, b.ModelRewards...), append(to.modelValues, b.ModelValues...)
	}
	if err := s.hold(b); err != nil {
		return err
	}
	if s.open >= stepsAtOnce/2 {
		closed := s.closed()
		s.adding.Go(func() { s.adder.add(closed) })
	}
	return nil
}

// follow gives the block's first rows their places, and closes the episodes that end among them.
func (s *scan) follow(b *Block, rows int) error {
	before := len(s.steps.places)
	s.steps.places = resized(s.steps.places, before+rows)
	places, bounds, modelled := s.steps.places, s.tally.problem.bounds().finite(), s.tally.sums.Sides[0].modelled
	group, troubled := place(groupOf("")), b.nextBadOutcome(0, bounds, modelled)
	for i := 0; i < rows; {
		at, mark := before+i, cell(b.Marks, i)
		if mark&Continues == 0 || at == 0 {
			if err := s.close(at); err != nil {
				return err
			}
			if len(b.Units) > 0 {
				group = place(groupOf(b.Units[i]))
			}
			places[at] = group
		} else if places[at], s.steps.episodic = places[at-1]+unitGroups, true; at-s.open == MaxSteps {
			return &RowError{b.Lines[i], FieldEpisode, fmt.Sprintf("has more than %d steps, which is the limit", MaxSteps)}
		}
		s.marks = s.marks&^Unfinished | mark&(Pending|Unfinished)
		if i == troubled {
			if s.marks&(faulty|Pending) == 0 {
				s.marks, s.fault = s.marks|faulty, b.outcomeFault(i, s.tally.problem.bounds())
			}
			troubled = b.nextBadOutcome(i+1, bounds, modelled)
		}
		// Without marks or units, the sound rows that follow are episodes just like this one.
		if i++; len(b.Marks) == 0 && len(b.Units) == 0 && s.marks == 0 {
			for end := min(rows, troubled); i < end; i++ {
				places[before+i] = group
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
	switch counts := &s.tally.sums.LeftOut; {
	case s.marks&Pending != 0:
		counts.PendingRows += end - s.open
	case s.marks&Unfinished != 0:
		counts.UnfinishedRows += end - s.open
		counts.UnfinishedEpisodes++
	default:
		return s.fault
	}
	s.leftOut, s.marks = append(s.leftOut, span{s.open, end}), 0
	return nil
}

// closed waits for the adder, and takes away the steps that it is to add next.
func (s *scan) closed() *steps {
	s.adding.Wait()
	s.steps.part(s.open, s.leftOut, s.spare)
	s.steps, s.spare, s.open, s.leftOut = s.spare, s.steps, 0, s.leftOut[:0]
	return s.spare
}

// finish adds the log's last episodes.
func (s *scan) finish() error {
	if err := s.close(len(s.steps.places)); err != nil {
		return err
	}
	s.adder.add(s.closed())
	s.adder.finish()
	s.tally.settle()
	return s.held.Resize(s.labelBytes())
}
