package calibration

import (
	"fmt"
	"math/rand/v2"

	"github.com/plangate/plangate/evaluation"
)

// startSpread is the standard deviation of an episode's first states.
const startSpread = 0.3

// begin is the state in which a run starts.
func (s *Scenario) begin(progress float64, random *rand.Rand) state {
	st := s.fresh(random)
	switch {
	case s.episodic:
		for i := range s.states {
			st.x[i] = s.start + startSpread*random.NormFloat64()
		}
		st.seen = st.x
	case s.Slow:
		s.settle(&st, 1000, progress, random)
	default:
		s.settle(&st, 40, progress, random)
	}
	return st
}

// log simulates one log, with a block for each run.
func (s *Scenario) log(random *rand.Rand) evaluation.Blocks {
	log := make(evaluation.Blocks, s.runs)
	for run := range log {
		b, st := &log[run], s.begin(0, random)
		if s.episodic {
			b.Episode, b.Tick = run+1, int64(run*s.rows)
		} else if s.runs > 1 {
			b.Unit = run + 1
		}
		for row := range s.rows {
			progress := float64(row) / float64(s.rows)
			u := s.logged(&st, progress, random)
			b.Values = append(b.Values, st.seen[:s.states]...)
			if s.input != noInput {
				b.Values = append(b.Values, st.target+st.load)
			}
			if s.demand != 0 {
				b.Values = append(b.Values, st.demand)
			}
			b.Values = append(b.Values, u)
			s.step(&st, u, progress, random)
		}
	}
	return log
}

func (s *Scenario) stateNames() (names []string) {
	for i := range s.states {
		names = append(names, fmt.Sprint("x", i))
	}
	return names
}

func (s *Scenario) inputNames() []string {
	if s.input == noInput {
		return nil
	}
	return []string{"input"}
}

func (s *Scenario) contextNames() []string {
	if s.demand == 0 {
		return nil
	}
	return []string{"demand"}
}
