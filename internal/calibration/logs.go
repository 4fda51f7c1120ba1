package calibration

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/evaluation"
)

// startSpread is the standard deviation of an episode's first states.
const startSpread = 0.3

// rank is a run's place among the runs, from 0 to 1.
func (s *Scenario) rank(run int) float64 { return float64(run) / float64(max(1, s.runs-1)) }

// begin brings a fresh unit to the state in which a run starts.
func (s *Scenario) begin(st *state, progress float64, random *rand.Rand) {
	switch {
	case s.episodic:
		for i := range s.states {
			st.x[i] = s.start + startSpread*random.NormFloat64()
		}
		st.seen = st.x
	case s.Slow:
		s.settle(st, 1000, progress, random)
	default:
		s.settle(st, 40+5*slices.Max(s.deadTime[:]), progress, random)
	}
}

// log simulates one log, with a block for each run.
func (s *Scenario) log(random *rand.Rand) evaluation.Blocks {
	log, seed := make(evaluation.Blocks, s.runs), random.Uint64()
	for run := range log {
		b, st := &log[run], s.fresh(s.rank(run), seed, random)
		s.begin(&st, 0, random)
		if s.episodic {
			b.Episode, b.Tick = run+1, int64(run*s.rows)
		} else if s.runs > 1 {
			b.Unit = run + 1
		}
		for row := range s.rows {
			b.Values = append(b.Values, st.seen[:s.states]...)
			if s.input != noInput {
				b.Values = append(b.Values, st.target+st.load)
			}
			if s.disturbance.logged {
				b.Values = append(b.Values, st.disturbance)
			}
			progress, u := float64(row)/float64(s.rows), st.position
			if s.step(&st, s.logged(&st, progress, random), progress, random); !s.loggedLate {
				u = st.position
			}
			b.Values = append(b.Values, u[:s.actions]...)
			if s.evidence == ditherColumn {
				b.Values = append(b.Values, st.dither[:s.actions]...)
			}
		}
	}
	return log
}

func numbered(format string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf(format, i))
	}
	return names
}

func (s *Scenario) stateNames() []string  { return numbered("x%d", s.states) }
func (s *Scenario) actionNames() []string { return numbered("u%d", s.actions) }
func (s *Scenario) inputNames() []string  { return numbered("input%d", count(s.input != noInput)) }
func (s *Scenario) contextNames() []string {
	return numbered("demand%d", count(s.disturbance.logged))
}

// csv writes a log to six significant digits. Units have a column for their common clock.
func (s *Scenario) csv(log evaluation.Blocks) []byte {
	columns := slices.Concat(s.stateNames(), s.inputNames(), s.contextNames(), s.actionNames())
	if s.evidence == ditherColumn {
		columns = append(columns, numbered("u%d_dither", s.actions)...)
	}
	header := strings.Join(columns, ",")
	switch {
	case log[0].Unit > 0:
		header = "unit,time," + header
	case log[0].Episode > 0:
		header = "episode," + header
	}
	file := []byte(header + "\n")
	for _, b := range log {
		for row := range len(b.Values) / len(columns) {
			if run := b.Unit + b.Episode; run > 0 {
				file = append(strconv.AppendInt(file, int64(run), 10), ',')
			}
			if b.Unit > 0 {
				file = append(strconv.AppendInt(file, int64(row), 10), ',')
			}
			for _, v := range b.Values[row*len(columns):][:len(columns)] {
				file = append(strconv.AppendFloat(file, v, 'g', 6, 64), ',')
			}
			file[len(file)-1] = '\n'
		}
	}
	return file
}
