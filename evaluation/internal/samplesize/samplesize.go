// Package samplesize counts effective samples, and works out how many samples to advise.
package samplesize

import (
	"fmt"
	"math"
	"strconv"

	"github.com/plangate/plangate/evaluation"
)

const (
	// Margin is how many times the bare minimum advice asks for: the next log will not be
	// quite like this one.
	Margin = 1.5
	// decidingMargin is the distance from the tolerance, in half-widths, that advice aims at. At a
	// known distance 1.43 would decide four logs in five; the rest allows for its being an estimate.
	decidingMargin = 2.1
)

// Effective is (Σ v)² / Σ v²: how many equal terms would make as steady a sum. It is 0
// where that is no number.
func Effective(sum, squares float64) float64 {
	if count := sum * sum / squares; !math.IsNaN(count) && !math.IsInf(count, 0) {
		return count
	}
	return 0
}

// Format writes a count rounded up to two significant digits.
func Format(count float64) string {
	if rounded := evaluation.SamplesFor(count); rounded > 0 {
		return strconv.Itoa(rounded)
	}
	return fmt.Sprintf("%.2g", count)
}

// ToDecide is how many samples should give a verdict, where so many gave this difference
// in cost, or 0.
func ToDecide(difference evaluation.Interval, tolerance float64, samples int) int {
	reach := difference.Upper - difference.Value
	if difference.Value > tolerance {
		reach = difference.Value - difference.Lower
	}
	if math.IsInf(reach, 1) {
		// The width says nothing yet. Four times the rows halve the fit's error.
		return evaluation.SamplesFor(4 * float64(samples))
	}
	ratio := decidingMargin * reach / (difference.Value - tolerance)
	return evaluation.SamplesFor(float64(samples) * ratio * ratio)
}
