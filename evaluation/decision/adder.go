package decision

import "math"

// An adder adds whole episodes to a tally, a few sums at a time over whole columns, so that those stay in
// registers. Every sum goes on from where it stood, in the log's order, so how the log is cut into blocks
// changes no bit of it.
type adder struct {
	problem Problem
	sums    *totals
	binning []binning

	// The columns that are worked out from the steps being added.
	discounts           []float64
	tempered, residuals [2][]float64
	plan, ahead, behind []term
}

func newAdder(t *Tally) *adder {
	return &adder{problem: t.problem, sums: &t.sums, binning: make([]binning, len(t.sums.Sides))}
}

func (a *adder) add(s *steps) {
	if len(s.places) == 0 {
		return
	}
	rewards := extentOf(s.rewards)
	a.sums.Rows += len(s.places)
	a.sums.Rewards.join(rewards)
	a.discount(s)
	for i, side := range a.sums.Sides {
		own := &s.sides[i]
		own.cover(s.propensities)
		if s.episodic {
			multiply(own.weights, s.places)
		}
		a.binning[i].add(own.weights)
		a.temper(i, own.weights)
		if side.modelled {
			a.residuals[i] = s.residuals(a.problem.discount())
			side.Residuals.join(extentOf(a.residuals[i]))
		} else {
			a.residuals[i] = s.rewards
			side.Residuals.join(rewards)
		}
	}
	a.addRuns(s)
	a.addRooms(s)
	if a.problem.allowsExact() {
		a.sums.Exact.add(s.sides[0].weights, s.rewards, a.problem.bounds())
	}
}

func (a *adder) finish() {
	for i, side := range a.sums.Sides {
		side.Histogram = a.binning[i].histogram()
	}
}

func (a *adder) discount(s *steps) {
	a.discounts = resized(a.discounts, len(s.places))
	discounts, factor, discount, length := a.discounts, a.problem.discount(), 1.0, a.sums.Length
	for i, at := range s.places {
		if discount *= factor; at.step() == 0 {
			discount = 1
		}
		discounts[i], length = discount, length+discount
	}
	a.sums.Length = length
}

// cover adds the single steps' weights to their menus.
func (s *sideSteps) cover(propensities []float64) {
	if len(s.menus) == 0 {
		s.only.add(s.weights, propensities)
	}
	for i, m := range s.menus {
		m.add(s.weights[i:i+1], propensities[i:i+1])
	}
}

// multiply turns single steps' weights into their running products. A product that nears the ends of a
// float's range goes on as a fraction and a power of two, so that a long episode neither overflows nor
// underflows on the way.
func multiply(weights []float64, places []place) {
	product, power := 1.0, 0
	for i, weight := range weights {
		if places[i].step() == 0 {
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

func (a *adder) temper(i int, weights []float64) {
	if a.problem.Clip == nil {
		a.tempered[i] = weights
		return
	}
	a.tempered[i] = resized(a.tempered[i], len(weights))
	side, tempered, clip := a.sums.Sides[i], a.tempered[i], *a.problem.Clip
	for j, weight := range weights {
		tempered[j] = side.temper(weight, clip)
	}
	lost := side.Lost
	for j, weight := range weights {
		lost += a.discounts[j] * (weight - tempered[j])
	}
	side.Lost = lost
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
func (s *steps) ends(i int) bool { return i+1 == len(s.places) || s.places[i+1].step() == 0 }

// addRuns adds the steps to their groups and stages, in runs that share both: one step of a longer
// episode, or many episodes of one step.
func (a *adder) addRuns(s *steps) {
	var target *group
	for from, to := 0, 1; from < len(s.places); from, to = to, to+1 {
		at := s.places[from]
		if at.step() == 0 {
			var space int
			target, space = a.sums.Groups.target(at.unitGroup(), a.sums.Episodes)
			for _, next := range s.places[to:][:min(space-1, len(s.places)-to)] {
				if next != at {
					break
				}
				to++
			}
			if to-from > 1 && !s.ends(to-1) {
				to--
			}
			a.sums.Episodes += to - from
			target.begin(to-from, s.modelValues, from)
		}
		a.addRun(s, from, to, target)
	}
}

// begin counts some episodes, whose first steps follow one another from a step on.
func (g *group) begin(episodes int, modelValues []float64, from int) {
	g.reach(episodeTerms)
	if (*g)[episodeCount] += float64(episodes); len(modelValues) > 0 {
		for _, value := range modelValues[from:][:episodes] {
			(*g)[startValue] += value
		}
	}
}

func (a *adder) addRun(s *steps, from, to int, target *group) {
	stage, first := stageOf(s.places[from].step())
	last, discount, sides := s.ends(from), a.discounts[from], a.sums.Sides
	table := episodeTerms + stage*len(sides)*stageTerms
	target.reach(table + len(sides)*stageTerms)
	logged := (*target)[loggedReturn]
	for _, reward := range s.rewards[from:to] {
		logged += discount * reward
	}
	(*target)[loggedReturn] = logged
	for i, side := range sides {
		if stage == len(side.Stages) {
			side.Stages = append(side.Stages, stageWeights{})
		}
		terms, raw := (*[stageTerms]float64)((*target)[table+i*stageTerms:]), &side.Stages[stage]
		weights, tempered, residuals := s.sides[i].weights[from:to], a.tempered[i][from:to], a.residuals[i][from:to]
		sum, arrived, gone, now := terms[weightedResidual], terms[reached], terms[ended], *raw
		for j, w := range weights {
			sum, arrived, gone = sum+discount*tempered[j]*residuals[j], arrived+tempered[j], gone+tempered[j]
			now = now.plus(stageWeights{w, w * w, w, w * w})
		}
		if terms[weightedResidual] = sum; first {
			terms[reached], raw.Reached, raw.ReachedSquares = arrived, now.Reached, now.ReachedSquares
		}
		if last {
			terms[ended], raw.Ended, raw.EndedSquares = gone, now.Ended, now.EndedSquares
		}
	}
}

// addRooms adds the sums that say how few rewards the answer rests on.
func (a *adder) addRooms(s *steps) {
	n := len(s.rewards)
	a.plan, a.ahead, a.behind = resized(a.plan, n), resized(a.ahead, n), resized(a.behind, n)
	plan, discounts, weights, tempered := a.plan[:n], a.discounts[:n], s.sides[0].weights[:n], a.tempered[0][:n]
	weighted, squares := a.sums.Weighted, a.sums.WeightedSquares
	for i, reward := range s.rewards {
		plan[i] = term{discounts[i] * tempered[i], reward}
		size := discounts[i] * weights[i] * reward
		weighted, squares = weighted+math.Abs(size), squares+size*size
	}
	a.sums.Weighted, a.sums.WeightedSquares = weighted, squares
	a.sums.PlanRoom.add(s.rewards[0], plan, nil)
	ahead, behind := a.differences(s.rewards)
	a.sums.DifferenceRoom.add(s.rewards[0], ahead, behind)
}

// differences parts the steps by whether the plan weighs them more than the baseline does, or less.
func (a *adder) differences(rewards []float64) (ahead, behind []term) {
	discounts, tempered, others := a.discounts[:len(rewards)], a.tempered[0][:len(rewards)], a.tempered[1]
	ahead, behind = a.ahead, a.behind
	negative := 0
	for i, reward := range rewards {
		other := 1.0
		if i < len(others) {
			other = others[i]
		}
		// The sign is a toss-up, which a branch would guess wrong: the step goes to both, and stays in one.
		difference := discounts[i] * (tempered[i] - other)
		ahead[i-negative], behind[negative] = term{difference, reward}, term{-difference, reward}
		negative += int(math.Float64bits(difference) >> 63)
	}
	return ahead[:len(rewards)-negative], behind[:negative]
}
