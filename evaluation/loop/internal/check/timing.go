package check

import (
	"context"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkTiming asks whether each row holds the action that led to its state, not the one
// taken in it. Actions then seem to do nothing, and the cheapest plan seems the best.
func (s *subject) checkTiming(context.Context) (evaluation.Finding, error) {
	if fit.DeepestUseful(s.Layout, s.Summary, 1) == 0 {
		return evaluation.Finding{}, nil
	}
	var late bool
	switch logger := s.Identification.Logger; {
	case logger.BorneOut() && len(s.Dithers) == 0:
	case logger.Contradicted() && logger.Outcome == excitation.Late:
		late = true
	case len(s.Dithers) > 0:
		late = s.ditherIsLate()
	default:
		late = s.actionIsLate()
	}
	if !late {
		return passed("Each action is logged in the row of the state that it was taken in."), nil
	}
	return evaluation.Finding{
		Seen:   "The action seems to be logged one row late: it explains the state in its own row, which was seen before it was taken.",
		Remedy: "Move the action columns up by one row, so that each row has the action that was taken in its state, with that action's dither.",
	}, nil
}

// leastExplained is the share of the states' noise below which a long log's finding is no sign of a late row.
const leastExplained = 0.002

// explainsOwnRow reports whether some indices explain their own row's states, beyond what the rows before do.
func explainsOwnRow(l model.Layout, gram linalg.Matrix, indices []int) bool {
	before := slices.Concat([]int{0}, linalg.Span(l.At(1, 0), l.Size()), l.InputsAt(0))
	t := fit.TestMore(gram, before, indices, l.ObservedAt(0)[:l.States])
	return t.Rejects() && t.Statistic > leastExplained*gram.At(0, 0)
}

// ditherIsLate asks the dither columns, which no state can have caused, and which their own row's actions must show.
func (s *subject) ditherIsLate() bool {
	l := s.WithHistory(1)
	l.Instruments = model.Instruments{Dithers: len(s.Dithers)}
	gram := s.Summary.Gram(l)
	shows := func(lag int) bool { return fit.TestMore(gram, []int{0}, l.DithersAt(lag), l.ActionsAt(0)).Rejects() }
	return explainsOwnRow(l, gram, l.DithersAt(0)) || !shows(0) && shows(1)
}

// actionIsLate asks the actions. A logger that reads the state explains it too, but not as its surprise alone,
// and its actions then move later states.
func (s *subject) actionIsLate() bool {
	l := s.WithHistory(1)
	gram, states := s.Summary.Gram(l), l.ObservedAt(1)[:l.States]
	rest := slices.Concat([]int{0}, l.ActionsAt(1), l.InputsAt(0), l.InputsAt(1))
	if !explainsOwnRow(l, gram, l.ActionsAt(0)) || !fit.TestMore(gram, slices.Concat(rest, l.ObservedAt(0)[:l.States]), states, l.ActionsAt(0)).Rejects() {
		return false
	}
	if s.Identification.Source == excitation.Randomised && !fit.TestMore(gram, rest, states, l.ActionsAt(0)).Rejects() {
		return true
	}
	// A delay or a controller's memory can look the same, but then some earlier action shows an effect.
	deep := s.WithHistory(fit.DeepestUseful(s.Layout, s.Summary, sums.MaxLags))
	var actions []int
	observed := []int{0}
	for lag := range deep.History + 1 {
		observed, actions = append(observed, deep.ObservedAt(lag)...), append(actions, deep.ActionsAt(lag)...)
	}
	return !s.Past.Long(1) && !fit.TestMore(gram, l.WithoutTargets(l.Known()), l.ActionsAt(0), l.NextStates()).Rejects() &&
		!fit.TestMore(s.Summary.Gram(deep), deep.WithoutTargets(observed), actions, deep.NextStates()).Rejects()
}
