package decision

import (
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A room measures how far one outcome that the log happens to lack would move a weighted sum of
// rewards. A standard error sees only the outcomes that occurred, so with a handful of clicks, or a
// few heavy rows, it is far too small on one side.
type room struct {
	// origin is the first reward, which the others are measured from.
	origin float64
	begun  bool
	// bySign has, for the rows of positive and of negative coefficient a, the sums of |a|, |a| r, a², a² r
	// and a² r².
	bySign [2][5]float64
}

func (m *room) add(coefficient, reward float64) {
	if !m.begun {
		m.origin, m.begun = reward, true
	}
	sums, a, r := &m.bySign[math.Float64bits(coefficient)>>63], math.Abs(coefficient), reward-m.origin
	sums[0] += a
	sums[1] += a * r
	sums[2] += a * a
	sums[3] += a * a * r
	sums[4] += a * a * r * r
}

// typical is Σ d² / Σ d, where d is how far a row would move the sum if its reward went to one end
// of the range: the first given for positive coefficients, the second for negative ones.
func (m *room) typical(ends [2]float64) float64 {
	var moves, squares float64
	for sign, sums := range m.bySign {
		if end := ends[sign] - m.origin; sums[0] > 0 {
			moves += math.Abs(end*sums[0] - sums[1])
			squares += end*end*sums[2] - 2*end*sums[3] + sums[4]
		}
	}
	if moves == 0 {
		return 0
	}
	return max(0, squares) / moves
}

// widened turns the interval of a mean over so many episodes into a score interval. Were the truth
// a distance h away, the log would lack outcomes worth h, which would add δ h to its variance, with δ
// their typical size. So h² = h₀² + quantile² δ h, which for a count is Wilson's interval.
func (m *room) widened(i evaluation.Interval, rewards extent, episodes, quantile float64) evaluation.Interval {
	reach := func(half float64, ends [2]float64) float64 {
		lean := quantile * quantile * m.typical(ends) / episodes / 2
		return lean + math.Hypot(lean, half)
	}
	return i.Holding(
		i.Value-reach(i.Value-i.Lower, [2]float64{rewards.low, rewards.high}),
		i.Value+reach(i.Upper-i.Value, [2]float64{rewards.high, rewards.low}),
	)
}
