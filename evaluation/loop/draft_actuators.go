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
	// leastStep and leastDeadband are the shares of an action's spread below which these do not matter.
	leastStep, leastDeadband = 0.1, 0.01
	// heldSignal is the share of the steps from which an action without feedback is taken to be held on purpose.
	heldSignal = 0.45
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
		if slices.Sort(values); len(values) == 0 {
			continue
		}

		l, spread := Limit{Action: name}, stat.StdDev(values, nil)
		if trace.Step >= leastStep*spread && rounds(trace, values[len(values)/2]) {
			l.Step = trace.Step
		}
		// A test signal that holds each value for two rows or more stands still by design.
		if trace.Deadband >= leastDeadband*spread && (!openLoop || trace.Still < heldSignal) {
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

// rounds reports whether one of an action's values is a multiple of its step, and that is not just the log's last decimal.
func rounds(t excitation.Trace, value float64) bool {
	whole := func(x float64) bool { return math.Abs(x-math.Round(x)) < 0.02 }
	decimal := t.Step < 0.5 && whole(math.Log10(t.Step)) && t.Levels > 2*signalLevels
	return t.Step > 0 && !decimal && whole(value/t.Step)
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
