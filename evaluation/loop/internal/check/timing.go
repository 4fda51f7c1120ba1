package check

import (
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
)

// checkTiming asks whether each row holds the action that led to its state, not the one
// taken in it. Actions then seem to do nothing, and the cheapest plan seems the best.
func (s *subject) checkTiming(context.Context) (evaluation.Finding, error) {
	if fit.DeepestUseful(s.Layout, s.Summary, 1) == 0 {
		return evaluation.Finding{}, nil
	}
	l := s.WithHistory(1)
	gram := s.Summary.Gram(l)
	now, before := l.ObservedAt(0), l.ObservedAt(1)
	onNext := fit.TestMore(gram, l.Known(), l.ActionsAt(0), l.NextStates())
	onOwn := fit.TestMore(gram, append(append([]int{0}, before...), l.ActionsAt(1)...), l.ActionsAt(0), now[:l.States])
	readsBefore := fit.TestMore(gram, append([]int{0}, now...), before, l.ActionsAt(0))
	// A delay or a controller's memory can look the same, but then earlier actions show an effect.
	deep := s.WithHistory(fit.DeepestUseful(s.Layout, s.Summary, fit.MostChosenHistory))
	var actions []int
	states := []int{0}
	for lag := range deep.History + 1 {
		states, actions = append(states, deep.ObservedAt(lag)...), append(actions, deep.ActionsAt(lag)...)
	}
	ever := fit.TestMore(s.Summary.Gram(deep), states, actions, deep.NextStates())
	if onNext.Rejects() || ever.Rejects() || !onOwn.Rejects() || !readsBefore.Rejects() {
		return passed("Each action is logged in the row of the state that it was taken in."), nil
	}
	return evaluation.Finding{
		Seen:   "The action seems to be logged one row late: it explains the state in its own row, and no later one.",
		Remedy: "Log each action in the row of the state that it was chosen from: move the action columns up by one row.",
	}, nil
}
