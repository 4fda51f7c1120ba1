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
		return fmt.Sprintf("is %g, below 0: if these are log-probabilities, log the probabilities themselves (here %.3g)", p, math.Exp(p))
	case p == 0:
		return "is 0, yet the action was taken: log the probability at the time of the decision, with enough digits"
	case p <= 100:
		return fmt.Sprintf("is %g, above 1: if these are percentages, divide them by 100", p)
	default:
		return fmt.Sprintf("is %g, and a probability is at most 1", p)
	}
}

// A step is a row whose weights are known.
type step struct {
	line                    int64
	reward, propensity      float64
	modelReward, modelValue float64
	// readings has the plan's and, if there is one, the baseline's.
	readings [2]reading
}

// check faults a step that is about to be used. One that is left out may lack its outcome.
func (s *step) check(bounds extent, modelled bool) error {
	finite := func(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
	switch {
	case math.IsNaN(s.reward):
		return &RowError{s.line, FieldReward, "is empty or not a finite number, and is not read as 0: write the reward that no outcome deserves or, if it may yet arrive, set reward.settleAfter"}
	case !finite(s.reward) || s.reward < bounds.low || s.reward > bounds.high:
		return &RowError{s.line, FieldReward, fmt.Sprintf("is %g, outside the stated range of [%g, %g]: correct the row, or reward.min and max", s.reward, bounds.low, bounds.high)}
	case modelled && !finite(s.modelReward):
		return &RowError{s.line, FieldModelReward, "is empty or not a finite number"}
	case modelled && !finite(s.modelValue):
		return &RowError{s.line, FieldModelValue, "is empty or not a finite number"}
	}
	return nil
}
