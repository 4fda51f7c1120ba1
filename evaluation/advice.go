package evaluation

import "math"

// Advice is the ways from a refusal or an inconclusive answer to a verdict. Each is enough by
// itself, and a zero or nil one would not help or cannot be worked out.
type Advice struct {
	// Samples is how many in all to log, counted as the certificate counts them.
	Samples int
	// Dither is the standard deviation of the dither that the logger should give each action, and
	// DitherCost what that adds to the logger's cost a step.
	Dither     []float64
	DitherCost *float64
	// Horizon is the longest horizon that these logs support.
	Horizon int
	// Method would be certified on these logs.
	Method string
	// Step is how far from the logger toward the plan, from 0 to 1, these logs can evaluate.
	Step float64
}

// mostAdvised is the most samples worth advising.
const mostAdvised = 1e12

// SamplesFor rounds a count up to two significant digits, as [Advice] has it. It is 0 for a
// count that is too large to advise.
func SamplesFor(count float64) int {
	if !(count > 0 && count <= mostAdvised) {
		return 0
	}
	unit := math.Pow(10, max(0, math.Floor(math.Log10(count))-1))
	return int(math.Ceil(count/unit) * unit)
}
