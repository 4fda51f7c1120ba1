package loop

import "slices"

const (
	// mostChosenHistory is the longest history that is chosen unasked.
	mostChosenHistory = 3
	// leastShareOfSample is the share of the transitions that must reach back as far as a fit.
	leastShareOfSample = 0.1
)

// chooseHistory is the stated history, or else the furthest lag that explains the next
// state better than those before it do alone. It is at least what the cost reads.
func (s *study) chooseHistory() int {
	if stated := s.problem.History; stated != nil {
		return max(*stated, s.cost.history)
	}
	return max(s.cost.history, s.furthestLag(func(history int) bool {
		tooWide := s.problem.Method == FQE && s.withHistory(history).size()-1 > mostAutoFeatures
		return !tooWide && s.remembers(history-1, history)
	}))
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
