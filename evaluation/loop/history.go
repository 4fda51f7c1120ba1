package loop

const (
	// mostChosenHistory is the longest history that is chosen unasked.
	mostChosenHistory = 3
	// leastShareOfSample is the share of the transitions that must reach back as far as a fit.
	leastShareOfSample = 0.1
)

// chooseHistory is the stated history, or else the furthest lag that explains the next
// state better than those before it do alone.
func (s *study) chooseHistory() int {
	if stated := s.problem.History; stated != nil {
		return *stated
	}
	for history := s.deepestUseful(mostChosenHistory); history > 0; history-- {
		tooWide := s.problem.Method == FQE && s.withHistory(history).size()-1 > mostAutoFeatures
		if !tooWide && s.testLags(history-1, history).rejects() {
			return history
		}
	}
	return 0
}

// testLags asks whether the lags after one history, up to another, explain the next state.
func (s *study) testLags(from, to int) test {
	v, known := s.view().withHistory(to), s.withHistory(from).size()
	return testMore(v.gram(s.summary.total, allRows, maxLags), span(0, known), span(known, v.seen.size()), v.seen.next()[:s.states])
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
