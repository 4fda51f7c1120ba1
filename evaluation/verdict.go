package evaluation

// A Verdict is the answer to "is the plan better than the baseline?". The zero
// value is no answer, and only Favourable is a pass.
type Verdict string

// The verdicts.
const (
	Favourable   Verdict = "Favourable"
	Unfavourable Verdict = "Unfavourable"
	Inconclusive Verdict = "Inconclusive"
	Infeasible   Verdict = "Infeasible"
)

// Decide judges a difference in cost, plan less baseline, against how much worse
// the plan may be. A NaN anywhere is Inconclusive, and so is a pass with an [Obstacle] among the checks.
func Decide(difference Interval, tolerance float64, checks ...Check) Verdict {
	switch {
	case !(difference.Lower <= difference.Value && difference.Value <= difference.Upper):
		return Inconclusive
	case difference.Upper < tolerance && Obstacle(checks, tolerance) == nil:
		return Favourable
	case difference.Lower > tolerance:
		return Unfavourable
	default:
		return Inconclusive
	}
}
