package autoscaler

import (
	"math"
	"slices"
	"sort"
	"time"

	"gonum.org/v1/gonum/floats"
)

// A service breaches its SLO in two ways. Busy pods do, which only the rows at such a demand show. And incidents that have nothing
// to do with the demand strike at any, where one that chanced on a busy minute must not be taken for the first kind. So up to a knee,
// every row's distance from the typical indicator counts at every demand. From the knee on, the chance is the breaches' own, made isotonic.

// bins is the number of equal ranges of the demand for each pod, up to a curve's limit. One more holds what is beyond it.
const bins = 256

// A curve is the chance of a breach as a rising function of the demand for each pod.
type curve struct {
	gauge
	// limit is the demand beyond which all time counts as breached.
	limit float64
	// typical is the indicator's median in each bin, made isotonic.
	typical []float64
	// chance has a value for each bin, fitted without each group and, last, on all of them.
	chance [][]float64
	// least is the lowest chance in each bin that the log leaves likely.
	least []float64
	// doubt and tail bound the breaches that the log was too short to show: by how much the chance may step up
	// at each bin, and by how much it may be greater in each bin. Both are nil for an SLO on a metric.
	doubt, tail []float64
	// vouched is the number of bins in which a stated capacity rules such a step out.
	vouched int
	churn   [directions]churn
}

func (c *curve) bin(each float64) int {
	if !(each <= c.limit) {
		return bins
	}
	return max(0, min(bins-1, int(each/c.limit*bins)))
}

func (c *curve) without(group int) []float64 {
	if group == none {
		group = len(c.chance) - 1
	}
	return c.chance[group]
}

// An observation is one row of the indicator.
type observation struct {
	value float64
	group int16
	// breachesFrom is the first bin in which it would breach, if it lay as far from what is typical there.
	breachesFrom int16
	// onset says that it breaches, and that no row shortly before it did.
	breached, onset bool
}

// sameBreach is the longest pause within what counts as one breach.
const sameBreach = 5 * time.Minute

// judged is the SLO's column.
func (s *Study) judged() []float64 {
	if s.Indicator == nil {
		return s.Metrics[s.problem.metric(s.problem.SLO.Metric)]
	}
	return s.Indicator
}

func (s *Study) breached(row int) bool { return s.judged()[row] > s.problem.SLO.Above }

// fitCurve fits on the chosen rows, none of which is before a drift. An SLO on a metric needs no fit.
func (s *Study) fitCurve(on *plant, chosen []bool) *curve {
	c := &curve{gauge: s.newGauge(on.signals[s.gauged], on.shape), limit: s.problem.SLO.Above}
	if s.Indicator == nil {
		c.chance = slices.Repeat([][]float64{append(make([]float64, bins), 1)}, s.groups+1)
		return c
	}
	each, capacity := s.loggedDemand(c.gauge), s.problem.Metrics[s.gauged].Capacity
	c.limit = max(reach(each, chosen), capacity)
	binned, lastBreach := c.emptyBins(each, chosen), math.MinInt32
	for row, ok := range chosen {
		if bin := c.bin(each[row]); ok && bin < bins {
			o := observation{value: s.Indicator[row], group: int16(s.group(row, s.drift.first)), breached: s.breached(row)}
			if o.breached {
				o.onset, lastBreach = row-lastBreach > s.rowsIn(sameBreach), row
			}
			binned[bin] = append(binned[bin], o)
		}
	}
	c.fitTypical(binned, s.problem.SLO.Above)
	knee := findKnee(binned, s.groups)
	without := censuses(binned, knee, s.groups)
	least, most := s.likelyChances(without[s.groups])
	c.least = slices.Concat(least, least[bins-1:])
	for _, counted := range without {
		c.chance = append(c.chance, append(counted.chances(knee, most), 1))
	}
	s.boundUnseen(c, binned, knee)
	s.fitChurn(c, each, chosen)
	if capacity > 0 {
		c.vouched = c.bin(capacity) + 1
	}
	return c
}

// emptyBins has room for the observations of the chosen rows.
func (c *curve) emptyBins(each []float64, chosen []bool) [][]observation {
	var sizes [bins + 1]int
	for row, ok := range chosen {
		if ok {
			sizes[c.bin(each[row])]++
		}
	}
	binned := make([][]observation, bins)
	for bin := range binned {
		binned[bin] = make([]observation, 0, sizes[bin])
	}
	return binned
}

// fitTypical also fills in each observation's breachesFrom. Distances are ratios for an indicator that is positive, as a latency is.
func (c *curve) fitTypical(binned [][]observation, above float64) {
	sums, counts := make([]float64, bins), make([]float64, bins)
	var values []float64
	for bin, own := range binned {
		values = values[:0]
		for _, o := range own {
			values = append(values, o.value)
		}
		if counts[bin] = float64(len(own)); len(own) > 0 {
			sums[bin] = counts[bin] * quantile(values, nil, 0.5)
		}
	}
	c.typical = isotonic(sums, counts)
	for bin, own := range binned {
		breaches := func(value float64, other int) bool {
			if c.typical[0] > 0 {
				return value*(c.typical[other]/c.typical[bin]) > above
			}
			return value+(c.typical[other]-c.typical[bin]) > above
		}
		// The rows of a bin are alike, so most have the answer of the one before.
		from := bins
		for i, o := range own {
			if from > 0 && breaches(o.value, from-1) || from < bins && !breaches(o.value, from) {
				from = sort.Search(bins, func(other int) bool { return breaches(o.value, other) })
			}
			own[i].breachesFrom = int16(from)
		}
	}
}

// A census has the rows in breach and all rows of each bin. breachingFrom counts the rows under a knee by their breachesFrom.
type census struct{ breaches, rows, breachingFrom []float64 }

// censuses has one without each group and, last, one of all.
func censuses(binned [][]observation, knee, groups int) []census {
	list := make([]census, groups+1)
	for g := range list {
		list[g] = census{make([]float64, bins), make([]float64, bins), make([]float64, bins+1)}
	}
	for bin, own := range binned {
		for _, o := range own {
			c := &list[o.group]
			if c.rows[bin]++; o.breached {
				c.breaches[bin]++
			}
			if bin < knee {
				c.breachingFrom[o.breachesFrom]++
			}
		}
	}
	all := list[groups]
	for _, c := range list[:groups] {
		floats.Add(all.breaches, c.breaches)
		floats.Add(all.rows, c.rows)
		floats.Add(all.breachingFrom, c.breachingFrom)
	}
	for _, c := range list[:groups] {
		floats.SubTo(c.breaches, all.breaches, c.breaches)
		floats.SubTo(c.rows, all.rows, c.rows)
		floats.SubTo(c.breachingFrom, all.breachingFrom, c.breachingFrom)
	}
	return list
}

// pooled is the chance in each bin by all the rows under the knee.
func (c census) pooled() []float64 {
	chance := floats.CumSum(make([]float64, bins+1), c.breachingFrom)
	floats.Scale(1/max(1, chance[bins]), chance)
	return chance[:bins]
}

// enoughEvidence is the log of the likelihood ratio at which breaches are too many for incidents. It is low, because to doubt is to hold a plan.
const enoughEvidence = 2.5

// evidence is that for more rows in breach than expected. It counts the separate breaches, however long each is.
func evidence(breaches, expected, onsets float64) float64 {
	if breaches <= expected {
		return 0
	}
	return onsets * (math.Log(breaches/expected) - 1 + expected/breaches)
}

// findKnee lowers the knee for as long as the bins just under it have more breaches than the pooled chance explains.
func findKnee(binned [][]observation, groups int) int {
	for knee := bins; ; {
		chance := censuses(binned[:knee], knee, groups)[groups].pooled()
		var breaches, onsets, expected, strongest float64
		lower := knee
		for bin, own := range slices.Backward(binned[:knee]) {
			expected += chance[bin] * float64(len(own))
			for _, o := range own {
				if o.breached {
					breaches++
				}
				if o.onset {
					onsets++
				}
			}
			if e := evidence(breaches, expected, onsets); e > max(enoughEvidence, strongest) {
				strongest, lower = e, bin
			}
		}
		if lower == knee {
			return knee
		}
		knee = lower
	}
}

// likelyChances bounds the chance in each bin. As it rises, the rows of any range of bins bound it from above at the range's start, and from below at its end.
func (s *Study) likelyChances(c census) (least, most []float64) {
	least, most = make([]float64, bins), slices.Repeat([]float64{1}, bins)
	aBreach := float64(s.rowsIn(sameBreach))
	for from := range bins {
		var breached, all float64
		for to := from; to < bins; to++ {
			if breached, all = breached+c.breaches[to], all+c.rows[to]; all > 0 {
				most[from] = min(most[from], (breached+3*math.Sqrt(breached*aBreach)+3*aBreach)/all)
				least[to] = max(least[to], (breached-math.Sqrt(breached*aBreach*(1-breached/all))-aBreach/2)/all)
			}
		}
	}
	return least, most
}

// chances is the curve. Where the pooled chance is more than is likely, as for
// a quantile that sticks to a histogram's edge, it goes on from the last bin by the breaches' own rise.
func (c census) chances(knee int, most []float64) []float64 {
	chance, own := c.pooled(), isotonic(c.breaches, c.rows)
	for bin := range chance {
		if chance[bin] > most[bin] {
			knee = min(knee, bin)
			clear(chance[bin:])
		}
		if bin >= knee {
			chance[bin] = max(chance[bin], own[bin], chance[max(0, bin-1)])
		}
	}
	return chance
}
