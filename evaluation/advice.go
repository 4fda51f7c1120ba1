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

const (
	// CertifyingMargin is how many times the bare minimum advice asks for: the next log will not be
	// quite like this one.
	CertifyingMargin = 1.5
	// decidingMargin is the distance from the tolerance, in half-widths, that advice aims at. At a
	// known distance 1.43 would decide four logs in five; the rest allows for its being an estimate.
	decidingMargin = 2.1
	// mostAdvised is the most samples worth advising.
	mostAdvised = 1e12
)

// SamplesFor is a count that may be too large to advise, as Advice has it.
func SamplesFor(count float64) int {
	if !(count > 0 && count <= mostAdvised) {
		return 0
	}
	return int(roundedUp(count))
}

// SamplesToDecide is how many samples should give a verdict, where so many gave this difference
// in cost, or 0.
func SamplesToDecide(difference Interval, tolerance float64, samples int) int {
	reach := difference.Upper - difference.Value
	if difference.Value > tolerance {
		reach = difference.Value - difference.Lower
	}
	if math.IsInf(reach, 1) {
		// The width says nothing yet. Four times the rows halve the fit's error.
		return SamplesFor(4 * float64(samples))
	}
	ratio := decidingMargin * reach / (difference.Value - tolerance)
	return SamplesFor(float64(samples) * ratio * ratio)
}
