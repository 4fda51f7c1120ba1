package loop

import (
	"cmp"
	"slices"
)

const (
	// mostChosenHistory is the longest history that is chosen unasked.
	mostChosenHistory = 3
	// leastShareOfSample is the share of the transitions that must reach back as far as a fit.
	leastShareOfSample = 0.1
)

// histories is how far back the method reads, and how far the checks do.
type histories struct{ method, checks int }

// chooseHistories gives the checks the furthest lag that explains the next state better than
// those before it do alone: on a fit that is too short, every other assumption would seem to
// fail. The method takes the same, unless one is stated or FQE would grow too wide.
func (s *study) chooseHistories() histories {
	if s.problem.Unchecked && s.problem.History != nil {
		return histories{max(*s.problem.History, s.cost.history), max(*s.problem.History, s.cost.history)}
	}
	shown := s.furthestLag(func(history int) bool { return s.remembers(history-1, history) })
	method := shown
	for method > 0 && s.problem.Method == FQE && s.withHistory(method).size()-1 > mostAutoFeatures {
		method--
	}
	method = max(*cmp.Or(s.problem.History, &method), s.cost.history)
	return histories{method, max(method, shown)}
}

// loggerHistory is the furthest lag that the logger seems to read.
func (s *study) loggerHistory() int {
	return s.furthestLag(func(history int) bool {
		v := s.view().withHistory(history)
		known := v.seen.known()
		nearer := len(known) - s.width()
		return testMore(v.gram(s.summary.total, allRows, maxLags), known[:nearer], known[nearer:], s.actionsAt(0)).rejects()
	})
}

func (s *study) furthestLag(matters func(history int) bool) int {
	history := s.deepestUseful(mostChosenHistory)
	for history > 0 && !matters(history) {
		history--
	}
	return history
}

// remembers reports whether the lags after one history, up to another, explain the next state
// or, over a horizon, the next inputs.
func (s *study) remembers(from, to int) bool {
	v := s.view().withHistory(to)
	l, gram := v.seen, v.gram(s.summary.total, allRows, maxLags)
	further := func(at int) bool { return at >= l.at(from+1, 0) && at < l.size() }
	explain := func(causes, effects []int) bool {
		nearer := slices.DeleteFunc(slices.Clone(causes), further)
		return misfitOf(gram, nearer, effects).against(misfitOf(gram, causes, effects)).rejects()
	}
	return explain(l.causes(), l.nextStates()) || s.horizon > 0 && l.inputs > 0 && explain(fitInputs(l, gram).reads, l.nextInputs())
}

// deepestUseful is the longest history, up to most, that enough rows have for a fit.
func (s *study) deepestUseful(most int) int {
	for history := most; history > 0; history-- {
		rows := s.view().count(s.summary.total, everyRow, history, maxLags)
		if rows >= float64(rowsPerCoefficient*s.withHistory(history).size()) && rows >= leastShareOfSample*float64(s.summary.transitions) {
			return history
		}
	}
	return 0
}
