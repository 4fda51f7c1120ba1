package calibration

import (
	"math"
	"math/rand/v2"
)

// truth is the cost of a plan, or of the logger if it is nil, on the system as it is at the
// log's end, from so many simulated steps. Every call draws the same noise.
func (s Scenario) truth(plan *policy, steps int) float64 {
	// A linear system's cost reads only the noise's variance, which Gaussian noise shows sooner.
	s.heavyTails = false
	random := rand.New(rand.NewPCG(0, 0))
	run := func(st *state, length int) (total float64) {
		for step := range length {
			var u float64
			if plan == nil {
				u = s.logged(st, 1, random)
			} else {
				u = plan.act(st, step, random)
			}
			total += s.cost(st, u)
			s.step(st, u, 1, random)
		}
		return total
	}
	if s.horizon == 0 {
		var st state
		run(&st, 1000)
		return run(&st, steps) / float64(steps)
	}
	total, windows := 0.0, 0
	for windows*s.horizon < steps {
		st := s.begin(1, random)
		for range min(50, s.rows/s.horizon) {
			branch := st
			total, windows = total+run(&branch, s.horizon), windows+1
			s.settle(&st, s.horizon, 1, random)
		}
	}
	return total / float64(windows)
}

// lqGain is the gain that is best on the Loop, by iterating Riccati's equation.
func (l Loop) lqGain() (gain vector) {
	var p [mostStates]vector
	for range 5000 {
		var pb vector
		curve := l.r
		for i := range l.states {
			for j := range l.states {
				pb[i] += p[i][j] * l.b[j]
			}
			curve += l.b[i] * pb[i]
		}
		for j := range l.states {
			gain[j] = 0
			for i := range l.states {
				gain[j] -= pb[i] * l.a[i][j] / curve
			}
		}
		before := p
		for i := range l.states {
			for j := range l.states {
				p[i][j] = -curve * gain[i] * gain[j]
				for k := range l.states * l.states {
					p[i][j] += l.a[k/l.states][i] * before[k/l.states][k%l.states] * l.a[k%l.states][j]
				}
			}
			p[i][i] += l.q[i]
		}
	}
	return gain
}

// A candidate is a plan with its true cost and its true difference from the logger.
type candidate struct {
	name string
	policy
	cost, difference float64
	// equal is true for a plan that is exactly as costly as the logger, and so must not pass.
	equal bool
}

// candidates spoils the LQ plan in three ways until it costs what the logger does, and in
// one until it costs 20 % less.
func (s Scenario) candidates(steps int) []candidate {
	lq, baseline := s.lqGain(), s.truth(nil, steps)
	times := func(x float64) policy {
		p := policy{gain: vector{x * lq[0], x * lq[1], x * lq[2]}}
		if s.logger.integral != 0 {
			p.integral = integralShare * p.gain[0]
		}
		return p
	}
	// An integral undoes an offset, so such a plan aims at the wrong level.
	offset := func(x float64) policy {
		p := times(1)
		if p.offset = x; p.integral != 0 {
			p.offset, p.aim = 0, x
		}
		return p
	}
	spoil := func(name string, family func(float64) policy, good, bad, share float64) candidate {
		excess := func(x float64, steps int) float64 { return s.truth(new(family(x)), steps) - share*baseline }
		x := root(good, bad, func(x float64) float64 { return excess(x, steps/20) }, func(x float64) float64 { return excess(x, steps) })
		return candidate{name: name, policy: family(x), equal: share == 1}
	}
	list := []candidate{
		spoil("wrong offset", offset, 0, 20, 1), spoil("high gain", times, 1, 20, 1), spoil("low gain", times, 1, -2, 1),
		spoil("better", offset, 0, 20, 0.8),
	}
	if s.named != nil {
		list[3] = candidate{name: "named", policy: *s.named}
	}
	for i := range list {
		list[i].cost = s.truth(&list[i].policy, steps)
		list[i].difference = list[i].cost - baseline
		// A family may stay better than the logger until it turns unstable.
		list[i].equal = list[i].equal && !(list[i].difference < -0.01*baseline)
	}
	return list
}

// root bisects a rough function between a point below zero and one above it or without a
// value, then polishes the answer on the fine function with the rough one's slope.
func root(good, bad float64, rough, fine func(float64) float64) float64 {
	for range 18 {
		if middle := (good + bad) / 2; rough(middle) < 0 {
			good = middle
		} else {
			bad = middle
		}
	}
	x, slope := good, (rough(bad)-rough(good))/(bad-good)
	for range 3 {
		if step := fine(x) / slope; math.Abs(step) < 1 {
			x -= step
		}
	}
	return x
}
