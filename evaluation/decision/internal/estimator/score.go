package estimator

import (
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
)

// scoreInterval widens the interval of a mean over so many episodes. A standard error sees only the outcomes
// that occurred, so with a handful of clicks, or a few heavy rows, it is far too small on one side. Were the truth
// a distance h away, the log would lack outcomes worth h, which would add δ h to its variance, with δ
// their typical size. So h² = h₀² + quantile² δ h, which for a count is Wilson's interval.
func scoreInterval(i evaluation.Interval, m sums.Moments, rewards sums.Extent, episodes, quantile float64) evaluation.Interval {
	reach := func(half float64, ends [2]float64) float64 {
		lean := quantile * quantile * typicalMove(m, ends) / episodes / 2
		return lean + math.Hypot(lean, half)
	}
	return i.Holding(
		i.Value-reach(i.Value-i.Lower, [2]float64{rewards.Low, rewards.High}),
		i.Value+reach(i.Upper-i.Value, [2]float64{rewards.High, rewards.Low}),
	)
}

// typicalMove is Σ d² / Σ d, where d is how far a row would move the sum if its reward went to one end
// of the range: the first given for positive coefficients, the second for negative ones.
func typicalMove(m sums.Moments, ends [2]float64) float64 {
	var moves, squares float64
	for sign, s := range m.BySign {
		if end := ends[sign] - m.Origin; s[0] > 0 {
			moves += math.Abs(end*s[0] - s[1])
			squares += end*end*s[2] - 2*end*s[3] + s[4]
		}
	}
	if moves == 0 {
		return 0
	}
	return max(0, squares) / moves
}
