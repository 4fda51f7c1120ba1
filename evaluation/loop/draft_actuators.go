package loop

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
)

const (
	// fewestAtLimit is the fewest rows at an action's least or greatest value that make it a limit.
	fewestAtLimit = 8
	// signalLevels is the most values that a test signal is taken to have by design.
	signalLevels = 8
	// leastStep is the share of an action's spread below which its rounding does not matter.
	leastStep = 0.1
)

// noticeActuators lists the actuators that have left a mark on the log.
func noticeActuators(s summed) (limits []Limit) {
	for action, name := range s.problem.ActionNames() {
		trace, openLoop := excitation.TraceOf(s.rows, action), excitation.OpenLoop(s.problem.Layout, s.summary, action)
		if openLoop && trace.Levels <= signalLevels {
			continue
		}
		scaler := s.problem.ActionScaler()
		restored := func(v float64) float64 { return scaler.Centre[action] + scaler.Scale[action]*v }
		var values []float64
		for row, v := range s.rows.Action(action) {
			if s.rows.Places[row].Acted {
				values = append(values, restored(v))
			}
		}
		slices.Sort(values)

		l := Limit{Action: name}
		if rounds(trace, values) {
			l.Step = trace.Step
		}
		if !openLoop {
			l.Deadband = trace.Deadband
		}
		if trace.Levels > signalLevels {
			l.Rate = trace.Rate
		}
		l.Min = limitAt(restored(s.summary.Ranges[action][0]), values)
		slices.Reverse(values)
		l.Max = limitAt(restored(s.summary.Ranges[action][1]), values)
		if l != (Limit{Action: name}) {
			limits = append(limits, l)
		}
	}
	return limits
}

// rounds reports whether the sorted values are multiples of a step that matters, and is not just the log's last decimal.
func rounds(t excitation.Trace, values []float64) bool {
	whole := func(x float64) bool { return math.Abs(x-math.Round(x)) < 0.02 }
	if t.Step == 0 || t.Step < leastStep*stat.StdDev(values, nil) {
		return false
	}
	decimal := t.Step < 0.5 && whole(math.Log10(t.Step)) && t.Levels > 2*signalLevels
	return !decimal && whole(values[len(values)/2]/t.Step)
}

// limitAt returns the whole log's extreme if the values, which are sorted from that side, pile up there
// or have only one other.
func limitAt(extreme float64, values []float64) *float64 {
	at := slices.IndexFunc(values, func(v float64) bool { return v != extreme })
	if at < fewestAtLimit {
		return nil
	}
	if next := slices.IndexFunc(values[at:], func(v float64) bool { return v != values[at] }); at <= 2*next {
		return nil
	}
	return &extreme
}
