package evaluation

import (
	"fmt"
	"math"
)

// EffectiveCount is (Σ v)² / Σ v²: how many equal terms would make as steady a sum. It is 0
// where that is no number.
func EffectiveCount(sum, squares float64) float64 {
	if count := sum * sum / squares; !math.IsNaN(count) && !math.IsInf(count, 0) {
		return count
	}
	return 0
}

// Roughly writes a count rounded up to two significant digits.
func Roughly(count float64) string {
	if count > 1e12 {
		return fmt.Sprintf("%.2g", count)
	}
	return fmt.Sprintf("%.0f", roundedUp(count))
}

func roundedUp(count float64) float64 {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(count))-1))
	return math.Ceil(count/unit) * unit
}
