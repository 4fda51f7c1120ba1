package autoscaler

import (
	"math"
	"slices"
	"time"
)

const (
	// independentAfter is the time after which two rows at one demand count as two chances of a breach.
	independentAfter = time.Minute
	// fewestForTail is how many such chances it takes to read the indicator's spread.
	fewestForTail = 20
	// tailMargin multiplies the scale of the tail that is fitted to that spread.
	tailMargin = 1.5
)

// boundUnseen fills in a curve's doubt and tail. The chance of a breach rises with the demand, so all rows at or above a demand bound
// it there: n of them without a breach leave a chance of about 3.7 / n. Under the knee, an indicator that stays far from its limit gives
// a smaller bound, by a Pareto tail through its median and its ninth decile at that demand.
func (s *Study) boundUnseen(c *curve, binned [][]observation, knee int) {
	rowsAChance := s.rowsIn(independentAfter)
	surprise, fewest := -math.Log((1-s.level.Confidence)/2), fewestForTail*rowsAChance
	c.doubt, c.tail = make([]float64, bins), slices.Repeat([]float64{1}, bins)
	var ratios []float64 // The last of those to the typical value, from the greatest demand down.
	rows := 0
	for bin, own := range slices.Backward(binned) {
		ratios, rows = slices.Delete(ratios, 0, max(0, len(ratios)-max(0, 3*fewest-len(own)))), rows+len(own)
		for _, o := range own {
			ratios = append(ratios, o.value/c.typical[bin])
		}
		c.doubt[bin] = min(1, surprise*float64(rowsAChance)/float64(rows))
		if bin >= knee || rows < fewest || !(c.typical[bin] > 0) {
			continue
		}
		spread := quantiles(ratios, nil, 0.5, 0.9)
		if scale := tailMargin * math.Log(spread[1]/spread[0]) / math.Log(5); scale > 0 && s.problem.SLO.Above > 0 {
			c.tail[bin] = min(1, 0.5*math.Pow(s.problem.SLO.Above/(c.typical[bin]*max(1, spread[0])), -1/scale))
		}
	}
}

// unseenShifts is how much less and how much more than the curve says some further time in each bin may breach.
func (c *curve) unseenShifts(further []float64) (less, more float64) {
	chance := c.without(none)
	// A rising chance is a sum of steps, so breaches that were not seen do most as one step.
	for step := c.vouched; step < bins; step++ {
		var shift float64
		for bin := step; bin < bins; bin++ {
			shift += further[bin] * min(c.doubt[step], c.tail[bin], 1-chance[bin])
		}
		less, more = max(less, -shift), max(more, shift)
	}
	// Those that were seen in a few rows may have been bad luck, and time beyond the limit may be no breach at all.
	var overstated float64
	for bin, time := range further {
		overstated += time * max(0, chance[bin]-c.least[bin])
	}
	return max(less, overstated), more
}
