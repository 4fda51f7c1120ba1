package check

import (
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// checkCost asks whether each state that has a price ever moves. If not, no fit can say what would move it.
func (s *subject) checkCost(context.Context) (evaluation.Finding, error) {
	l := s.WithHistory(0)
	gram := s.Summary.Gram(l)
	for state, next := range l.NextStates() {
		if mean := gram.At(0, next) / gram.At(0, 0); s.Cost.Reads(l.At(0, state)) && gram.At(next, next)/gram.At(0, 0)-mean*mean <= linalg.Dependence*mean*mean {
			return evaluation.Finding{
				Seen:   fmt.Sprintf("The cost puts a price on %q, which never changes in the logs, so they cannot show what would move it.", s.Names[state]),
				Remedy: "Put the price on the quantity behind it, which does move.",
			}, nil
		}
	}
	return evaluation.Finding{}, nil
}
