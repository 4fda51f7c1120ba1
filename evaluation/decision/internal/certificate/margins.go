package certificate

import (
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
	"github.com/plangate/plangate/evaluation/decision/internal/label"
)

// A margin is the rows with one value of one context column. It shows what the contexts are too small to show.
type margin struct {
	column, value string
	contexts.Coverage
}

func marginsOf(index *contexts.Index) (margins []margin) {
	if len(index.Columns) < 2 {
		return nil
	}
	for i, column := range index.Columns {
		places := map[string]int{}
		for _, in := range index.Contexts {
			at, seen := places[in.Values[i]]
			if !seen {
				at, margins = len(margins), append(margins, margin{column: column, value: in.Values[i]})
				places[in.Values[i]] = at
			}
			margins[at].Join(in.Coverage)
		}
	}
	return margins
}

func (s *Support) refuseMargin(test meanTest) *evaluation.Refusal {
	for _, m := range s.margins {
		where := func() string { return fmt.Sprintf("Where %s=%s,", m.column, label.Truncate(s.show(m.value))) }
		if refusal := test(m.Coverage, where); refusal != nil {
			return refusal
		}
	}
	return nil
}

// refuseAction refuses an action that was logged more often than its propensities allow. Its weights should sum to
// the table's probabilities of it, and errors in two actions can cancel in the mean weight.
func (s *Support) refuseAction() *evaluation.Refusal {
	rows := s.contexts.Overall.Rows
	if s.contexts.Overall.Variance() < leastVariance {
		return nil // Such weights change nothing, and do not show how the rows are clustered.
	}
	planned := s.planned()
	for _, action := range s.contexts.Actions {
		share := planned[action.Name]
		if c := (contexts.Coverage{Rows: rows, Weights: action.Weights / share, Squares: action.Squares / share / share}); s.excessive(c) {
			return &evaluation.Refusal{
				Reason:  evaluation.WrongProbabilities,
				Finding: fmt.Sprintf("In %.0f rows the action %s was logged %.3g times as often as its propensities allow.", rows, label.Quote(s.show(action.Name)), c.Mean()),
				Remedy:  remedyProbabilities,
			}
		}
	}
	return nil
}
