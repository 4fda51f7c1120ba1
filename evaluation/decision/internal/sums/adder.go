package sums

import (
	"math"

	"github.com/plangate/plangate/evaluation"
)

// An adder adds whole episodes to totals, a few sums at a time over whole columns, so that those stay in
// registers. Every sum goes on from where it stood, in the log's order, so how the log is cut into blocks
// changes no bit of it.
type adder struct {
	spec    *Spec
	totals  *Totals
	binning []binning

	// stretches are by the episode's number, and periods by its time.
	stretches, periods evaluation.Groups

	// These columns are worked out from the steps being added.
	discounts                  []float64
	single, clipped, residuals [2][]float64
	plan, ahead, behind        []term
	// places counts from 0, and byUnit has the places of a run's steps for each group of units.
	places []int32
	byUnit [unitGroups][]int32
}

func newAdder(spec *Spec, onto *Totals) *adder {
	return &adder{
		spec: spec, totals: onto, binning: make([]binning, len(onto.Plans)),
		stretches: evaluation.Groups{Limit: mostStretches}, periods: evaluation.Groups{Limit: mostPeriods},
	}
}

func (a *adder) add(s *steps) {
	if len(s.positions) == 0 {
		return
	}
	rewards := extentOf(s.rewards)
	a.totals.Rows += len(s.positions)
	a.totals.Rewards.join(rewards)
	a.discount(s)
	for i, plan := range a.totals.Plans {
		own := &s.plans[i]
		own.Cover(s.propensities)
		a.single[i] = append(a.single[i][:0], own.Weights...)
		if s.episodic {
			multiply(own.Weights, s.positions)
		}
		a.binning[i].add(own.Weights)
		a.clip(i, own.Weights)
		if i == 0 && a.spec.Modelled {
			a.residuals[i] = s.residuals(a.spec.Discount)
			plan.Residuals.join(extentOf(a.residuals[i]))
		} else {
			a.residuals[i] = s.rewards
			plan.Residuals.join(rewards)
		}
	}
	a.addStages(s)
	a.addGroups(s)
	a.addMoments(s)
	if a.spec.AllowsExact() {
		a.totals.Exact.add(s.plans[0].Weights, s.rewards, a.spec.Bounds)
	}
}

func (a *adder) finish() {
	for i, plan := range a.totals.Plans {
		plan.Histogram = a.binning[i].histogram()
	}
	a.totals.Grouping.Stretches, a.totals.Grouping.ByTime = a.stretches.List(), a.periods.Stretches()
}

func (a *adder) discount(s *steps) {
	a.discounts = resized(a.discounts, len(s.positions))
	discounts, factor, discount, length := a.discounts, a.spec.Discount, 1.0, a.totals.Length
	for i, at := range s.positions {
		if discount *= factor; at.step() == 0 {
			discount = 1
		}
		discounts[i], length = discount, length+discount
	}
	a.totals.Length = length
}

// multiply turns single steps' weights into their running products. A product that nears the ends of a
// float's range goes on as a fraction and a power of two, so that a long episode neither overflows nor
// underflows on the way.
func multiply(weights []float64, positions []position) {
	product, power := 1.0, 0
	for i, weight := range weights {
		if positions[i].step() == 0 {
			product, power = weight, 0
		} else if next := product * weight; power == 0 && next > 0x1p-1000 && next < 0x1p1000 {
			product, weights[i] = next, next
		} else if product == 0 || weight == 0 {
			product, weights[i] = 0, 0
		} else {
			f, p := math.Frexp(product)
			g, q := math.Frexp(weight)
			product, power = f*g, power+p+q
			weights[i] = math.Ldexp(product, power)
		}
	}
}

func (a *adder) clip(i int, weights []float64) {
	if a.spec.Clip == nil {
		a.clipped[i] = weights
		return
	}
	a.clipped[i] = resized(a.clipped[i], len(weights))
	plan, clipped := a.totals.Plans[i], a.clipped[i]
	for j, weight := range weights {
		clipped[j] = a.spec.Clip(weight, a.spec.Threshold)
	}
	removed := plan.Clipped
	for j, weight := range weights {
		removed += a.discounts[j] * (weight - clipped[j])
	}
	plan.Clipped = removed
}

// residuals overwrites the model's rewards with what it leaves unexplained.
func (s *steps) residuals(discount float64) []float64 {
	for i, reward := range s.rewards {
		residual := reward - s.modelRewards[i]
		if !s.ends(i) {
			residual += discount * s.modelValues[i+1]
		}
		s.modelRewards[i] = residual
	}
	return s.modelRewards
}

// ends reports whether a step is its episode's last.
func (s *steps) ends(i int) bool { return i+1 == len(s.positions) || s.positions[i+1].step() == 0 }

// addMoments adds the sums that say how few rewards the answer rests on.
func (a *adder) addMoments(s *steps) {
	n := len(s.rewards)
	a.plan, a.ahead, a.behind = resized(a.plan, n), resized(a.ahead, n), resized(a.behind, n)
	plan, discounts, weights, clipped := a.plan[:n], a.discounts[:n], s.plans[0].Weights[:n], a.clipped[0][:n]
	weighted, squares := a.totals.Weighted, a.totals.WeightedSquares
	for i, reward := range s.rewards {
		plan[i] = term{discounts[i] * clipped[i], reward}
		size := discounts[i] * weights[i] * reward
		weighted, squares = weighted+math.Abs(size), squares+size*size
	}
	a.totals.Weighted, a.totals.WeightedSquares = weighted, squares
	a.totals.PlanMoments.add(s.rewards[0], plan, nil)
	ahead, behind := a.differences(s.rewards)
	a.totals.DifferenceMoments.add(s.rewards[0], ahead, behind)
}

// differences parts the steps by whether the plan weighs them more than the baseline does, or less.
func (a *adder) differences(rewards []float64) (ahead, behind []term) {
	discounts, clipped, others := a.discounts[:len(rewards)], a.clipped[0][:len(rewards)], a.clipped[1]
	ahead, behind = a.ahead, a.behind
	negative := 0
	for i, reward := range rewards {
		other := 1.0
		if i < len(others) {
			other = others[i]
		}
		// The sign is a toss-up, which a branch would guess wrong: the step goes to both, and stays in one.
		difference := discounts[i] * (clipped[i] - other)
		ahead[i-negative], behind[negative] = term{difference, reward}, term{-difference, reward}
		negative += int(math.Float64bits(difference) >> 63)
	}
	return ahead[:len(rewards)-negative], behind[:negative]
}
