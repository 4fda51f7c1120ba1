package calibration

import (
	"math"
	"slices"
	"sync"
)

const (
	// betterShare is the better plan's cost over the undithered logger's, and bestShare the most that the best plan's may be.
	betterShare, bestShare = 0.8, 0.6
	// roughly is how many times shorter than the truth's the simulations of a search are.
	roughly = 20
	// hair is the share by which a plan may cost more than it was made to. It never costs less.
	hair = 0.002
)

// A candidate is a plan with its true cost and its true difference from the logger, dither included.
type candidate struct {
	name string
	policy
	cost, difference float64
	// equal is true for a plan that is no better than the logger, and so must not pass.
	equal bool
}

// A tuning is a plan whose gain for each action is so many times the LQ gain's.
type tuning struct {
	lq                      gains
	times, offset           action
	integrating, antiWindup bool
}

// bolder adds to each action's multiple of the LQ gain.
func (t tuning) bolder(by float64) (p policy) {
	for k, row := range t.lq {
		p.gain[k] = scaled(row, t.times[k]+by)
	}
	if p.offset = t.offset; t.integrating {
		p.integral, p.antiWindup = integralShare*p.gain[0][0], t.antiWindup
	}
	return p
}

// tuned scales each action's LQ gain for as long as that pays, as it does with a dead time or a dead band.
func (s *Scenario) tuned(steps int) tuning {
	best := tuning{lq: s.lqGain(), times: action{1, 1}, offset: s.burden, integrating: s.logger.integral != 0, antiWindup: s.logger.antiWindup}
	least := s.truth(new(best.bolder(0)), steps)
	for _, factors := range []action{{1.3, 1.3}, {0.6, 0.6}, {0.6, 1}, {1, 0.6}}[:2*s.actions] {
		for range 10 {
			next := best
			next.times = action{factors[0] * best.times[0], factors[1] * best.times[1]}
			cost := s.truth(new(next.bolder(0)), steps)
			if cost > least || math.IsInf(cost, 1) && factors[0] > 1 {
				break
			}
			best, least = next, cost
		}
	}
	return best
}

// detuned gives the logger a wrong offset, if it needs one for a much better plan to exist and one
// will do. A PID that follows a set point can state no wrong level, so its gains are lowered.
func (s Scenario) detuned(best policy, steps int) Scenario {
	for by := 0.0; !s.asItIs && by < 3; by = 0.01 + 1.2*by {
		next := s
		if next.logger = s.logger.shifted(s.side() * by); s.input == setPoint {
			next.logger = s.logger.toward(policy{}, by/(1+by))
		}
		if next.truth(&best, steps) <= bestShare*next.undithered(steps) {
			return next
		}
	}
	return s
}

// prepared returns the scenario with the logger that it is run with, and its tuned plan.
func (s Scenario) prepared(steps int) (Scenario, tuning) {
	best := s.tuned(steps / roughly)
	if s.attuned {
		p := best.bolder(0)
		s.logger.gain, s.logger.integral = p.gain, p.integral
	}
	return s.detuned(best.bolder(0), steps/roughly), best
}

// side is the sign of the logger's error of offset.
func (s *Scenario) side() float64 { return math.Copysign(1, s.logger.offset[0]-s.burden[0]) }

// A family is the plans from a good one, at 0, to a very bad one, at 1.
type family func(float64) policy

// candidates spoils the tuned plan in three ways until it costs what the undithered logger does or,
// if dithered, what the log shows. The better plan, which comes last if there is one, lies on the way
// from the tuned plan to the logger.
func (s *Scenario) candidates(t tuning, dithered bool, steps int) []candidate {
	logged, undithered := s.truth(nil, steps), s.undithered(steps)
	bar := undithered
	if dithered {
		bar = logged
	}
	offset := func(side float64) family {
		return func(x float64) policy { return t.bolder(0).shifted(10 * side * x) }
	}
	high, low := func(x float64) policy { return t.bolder(20 * x) }, func(x float64) policy { return t.bolder(-3 * x) }
	var list []candidate
	var searches []func() policy
	add := func(name string, search func() policy) {
		list, searches = append(list, candidate{name: name}), append(searches, search)
	}
	costing := func(f family, cost float64) func() policy {
		return func() policy { return f(s.reach(f, cost, steps)) }
	}
	best := s.truth(new(t.bolder(0)), steps)
	if best >= bar {
		add("tuned", func() policy { return t.bolder(0) })
	} else {
		if s.input != setPoint {
			add("wrong offset", costing(offset(-s.side()), bar))
		}
		add("high gain", costing(high, bar))
		add("low gain", costing(low, bar))
	}
	switch s.further {
	case windsUp:
		wound := t
		wound.antiWindup = false
		add("winds up", costing(func(x float64) policy { return wound.bolder(20 * x) }, bar))
	case between:
		add("between", costing(offset(s.side()), (undithered+logged)/2))
	case unstable:
		add("unstable", func() policy { return high(1.1 * s.bisect(high, math.Inf(1), steps/roughly)) })
	}
	if s.named != nil {
		add("named", func() policy { return *s.named })
	} else if best <= betterShare*undithered {
		add("better", costing(func(x float64) policy { return t.bolder(0).toward(s.logger, x) }, betterShare*undithered))
	}
	var group sync.WaitGroup
	for i := range list {
		group.Go(func() {
			c := &list[i]
			c.policy = searches[i]()
			c.cost = s.truth(&c.policy, steps)
			c.difference, c.equal = c.cost-logged, c.cost >= bar
		})
	}
	group.Wait()
	// Power is measured on no plan but one that is as much better as it should be.
	return slices.DeleteFunc(list, func(c candidate) bool {
		return !c.equal && (c.name != "better" || math.Abs(c.cost/undithered-betterShare) > 0.01)
	})
}

// bisect finds the first plan of a family that costs so much.
func (s *Scenario) bisect(f family, cost float64, steps int) float64 {
	good, bad := 0.0, 1.0
	for range 16 {
		if middle := (good + bad) / 2; s.truth(new(f(middle)), steps) < cost {
			good = middle
		} else {
			bad = middle
		}
	}
	return bad
}

// reach finds the plan of a family that costs so much, or the first that costs more where the cost leaps.
// It searches on short simulations, and corrects their aim by what a long one shows.
func (s *Scenario) reach(f family, cost float64, steps int) (x float64) {
	aim, found := (1+hair/2)*cost, 0.0
	for range 4 {
		x = s.bisect(f, aim, steps/roughly)
		if found = s.truth(new(f(x)), steps); cost <= found && found < (1+hair)*cost || math.IsInf(found, 1) {
			return x
		}
		aim *= (1 + hair/2) * cost / found
	}
	for nudge := 0.002; found < cost && x < 1; nudge *= 2 {
		x *= 1 + nudge
		found = s.truth(new(f(x)), steps)
	}
	return x
}
