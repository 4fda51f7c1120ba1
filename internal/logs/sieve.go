package logs

import (
	"fmt"
	"math"
)

// A sieve is the sink that drops filtered rows, and tells each other row whether some lay
// before it in its run. Time alone would not show that: with every other row filtered out,
// what is left has a steady step.
type sieve struct {
	to    drain
	shape shape
	// runs follows the order of units and episodes, and time is the last row's.
	runs order
	time float64

	// kept is the time of the run's last kept row. since counts the filtered rows after
	// that, and earliest is the time of the first.
	kept, earliest float64
	since          int
	// cut counts the kept rows that are parted from an earlier one, and joined the others that have one.
	cut, joined int64

	out batch
}

func (s *sieve) begin(of shape) {
	s.shape, s.runs.shape = of, of
	s.runs.shape.time = "" // A filtered row may share another's time.
	s.to.begin(of)
}

func (s *sieve) take(b batch) error {
	if !s.shape.filtered {
		return s.to.take(b)
	}
	s.out.reset()
	for i, r := range b.rows {
		if err := s.follow(r); err != nil {
			return err
		}
		if r.content == filtered {
			s.drop(r)
			continue
		}
		s.out.rows = append(s.out.rows, s.keep(r))
		s.out.values = append(s.out.values, b.values[i*s.shape.width:][:s.shape.width]...)
	}
	return s.to.take(s.out)
}

// follow checks that a row is in order, and starts afresh if it begins a run.
func (s *sieve) follow(r row) error {
	change, err := s.runs.next(&row{line: r.line, unit: r.unit, episode: r.episode})
	if change != sameRun {
		s.kept, s.since = math.Inf(-1), 0
	} else if r.time < s.time {
		return errUnordered
	}
	s.time = r.time
	return err
}

// drop notes a filtered row, unless it has a kept row's time and so is of another system.
func (s *sieve) drop(r row) {
	if s.shape.time != "" && r.time == s.kept {
		return
	}
	if s.since++; s.since == 1 {
		s.earliest = r.time
	}
}

func (s *sieve) keep(r row) row {
	first := math.IsInf(s.kept, -1)
	// An episode that has lost its first rows does not start. A unit's run starts anywhere.
	if (s.shape.time == "" || s.earliest < r.time) && (!first || s.shape.episode != "") {
		r.dropped = s.since
	}
	switch {
	case first:
	case r.dropped > 0:
		s.cut++
	default:
		s.joined++
	}
	s.kept, s.since = r.time, 0
	return r
}

func (s *sieve) finish(unplaced Skipped) (Summary, error) {
	if err := s.check(); err != nil {
		return Summary{}, err
	}
	return s.to.finish(unplaced)
}

// check refuses a filter that leaves no two rows together.
func (s *sieve) check() error {
	if s.cut == 0 || s.joined > 0 {
		return nil
	}
	return &InputError{Source: s.shape.source, Empty: true, Problem: fmt.Sprintf(
		"logs.where leaves no two consecutive rows: filtered rows lie in all %d places between kept ones; "+
			"if they are of other systems or runs, name the column that says so in logs.columns.unit or logs.columns.episode", s.cut)}
}
