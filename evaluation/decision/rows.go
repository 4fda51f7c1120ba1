package decision

import (
	"fmt"
	"math"
)

// notAProbability says what is wrong with a number that should be one.
func notAProbability(p float64) string {
	switch {
	case math.IsNaN(p):
		return "is empty or not a number: every row needs the probability with which its action was chosen"
	case p < 0:
		return fmt.Sprintf("is %s, below 0: if these are log-probabilities, log the probabilities themselves (here %s)", quoted(p), quoted(fmt.Sprintf("%.3g", math.Exp(p))))
	case p == 0:
		return "is 0, yet the action was taken: log the probability at the time of the decision, with enough digits"
	case p <= 100:
		return fmt.Sprintf("is %s, above 1: if these are percentages, divide them by 100", quoted(p))
	default:
		return fmt.Sprintf("is %s, and a probability is at most 1", quoted(p))
	}
}

// checkPropensities returns the number of rows above the first faulty propensity, and its fault.
func checkPropensities(b *Block) (int, error) {
	for i, p := range b.Propensities {
		if !(p > 0 && p <= 1) {
			return i, &RowError{b.Lines[i], FieldPropensity, notAProbability(p)}
		}
	}
	return len(b.Lines), nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// nextBadOutcome is the first row from one on whose outcome cannot be used, or the number of rows.
func (b *Block) nextBadOutcome(from int, bounds extent, modelled bool) int {
	for i, reward := range b.Rewards[from:] {
		if !bounds.holds(reward) || modelled && !(finite(b.ModelRewards[from+i]) && finite(b.ModelValues[from+i])) {
			return from + i
		}
	}
	return len(b.Rewards)
}

// outcomeFault says what is wrong with a row that nextBadOutcome found.
func (b *Block) outcomeFault(i int, bounds extent) error {
	switch line, reward := b.Lines[i], b.Rewards[i]; {
	case math.IsNaN(reward):
		return &RowError{line, FieldReward, "is empty or not a finite number, and is not read as 0: write the reward that no outcome deserves or, if it may yet arrive, set reward.settleAfter"}
	case !bounds.finite().holds(reward):
		return &RowError{line, FieldReward, fmt.Sprintf("is %s, outside the stated range of [%g, %g]: correct the row, or reward.min and max", quoted(reward), bounds.Low, bounds.High)}
	case !finite(b.ModelRewards[i]):
		return &RowError{line, FieldModelReward, "is empty or not a finite number"}
	default:
		return &RowError{line, FieldModelValue, "is empty or not a finite number"}
	}
}
