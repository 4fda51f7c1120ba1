// Package calibration measures how often plangate is wrong, on simulated logs of loops
// whose true costs are known. Its simulator shares no code with the estimators.
package calibration

import (
	"math"
	"math/rand/v2"
)

// mostStates is the most states that a simulated loop has.
const mostStates = 3

type vector = [mostStates]float64

// A policy is u = gain · x + offset + N(0, dither), or follows a schedule of offsets.
type policy struct {
	gain           vector
	offset, dither float64
	schedule       []float64
}

// A Loop is a linear plant with one action, its cost, and the policy that logs it.
type Loop struct {
	Name      string
	states    int
	a         [mostStates]vector
	b, spread vector
	q         vector
	r         float64
	logger    policy
}

// flaws are the ways in which a system differs from its Loop. Zero is none.
type flaws struct {
	// lag is the share of its last value that the actuator keeps.
	lag float64
	// sensor is the sensors' noise, in units of the plant's.
	sensor float64
	// persistence is the autocorrelation of the plant's noise.
	persistence float64
	// heavyTails makes that noise Student's t with 3 degrees of freedom.
	heavyTails bool
	// saturation is the level at which the actuator levels off, along a tanh.
	saturation float64
	// actionNoise multiplies the noise's variance by 1 + actionNoise u².
	actionNoise float64
	// clip bounds the logger's actions.
	clip float64
	// demand is how strongly a context column moves the first state. The logger reads it.
	demand float64
	// unitEffect is the spread, in units of the noise, of each unit's own constant push.
	unitEffect float64
	// gain scales the action's effect, and dither the logger's variance, as the log goes from 0 to 1.
	gain, dither func(progress float64) float64
}

// A system is what really makes the logs.
type system struct {
	Loop
	flaws
}

// A state is all that a system remembers, logged or not.
type state struct {
	x, seen, noise, push vector
	applied, demand      float64
}

const demandPersistence = 0.5

// fresh is a new unit at rest.
func (s *system) fresh(random *rand.Rand) (st state) {
	for i := 0; s.unitEffect > 0 && i < s.states; i++ {
		st.push[i] = s.unitEffect * s.spread[i] * random.NormFloat64()
	}
	return st
}

func (p *policy) act(st *state, step int, random *rand.Rand) float64 {
	u := p.offset + math.Sqrt(p.dither)*random.NormFloat64()
	if p.schedule != nil {
		u += p.schedule[step]
	}
	for i, k := range p.gain {
		u += k * st.seen[i]
	}
	return u
}

// logged is the logger's action.
func (s *system) logged(st *state, progress float64, random *rand.Rand) float64 {
	logger := s.logger
	if s.dither != nil {
		logger.dither *= s.dither(progress)
	}
	u := logger.act(st, 0, random)
	if s.demand != 0 {
		u -= 0.5 * s.demand / s.b[0] * st.demand
	}
	if s.clip > 0 {
		u = min(s.clip, max(-s.clip, u))
	}
	return u
}

func (s *system) cost(st *state, u float64) float64 {
	cost := s.r * u * u
	for i, q := range s.q {
		cost += q * st.seen[i] * st.seen[i]
	}
	return cost / 2
}

func (s *system) step(st *state, u, progress float64, random *rand.Rand) {
	size := math.Sqrt(1 + s.actionNoise*u*u)
	if s.saturation > 0 {
		u = s.saturation * math.Tanh(u/s.saturation)
	}
	st.applied = s.lag*st.applied + (1-s.lag)*u
	effect, before := st.applied, st.x
	if s.gain != nil {
		effect *= s.gain(progress)
	}
	for i := range s.states {
		st.noise[i] = s.persistence*st.noise[i] + math.Sqrt(1-s.persistence*s.persistence)*s.shock(random)
		st.x[i] = s.b[i]*effect + size*s.spread[i]*st.noise[i] + st.push[i]
		for j := range s.states {
			st.x[i] += s.a[i][j] * before[j]
		}
	}
	if s.demand != 0 {
		st.x[0] += s.demand * st.demand
		st.demand = demandPersistence*st.demand + math.Sqrt(1-demandPersistence*demandPersistence)*random.NormFloat64()
	}
	st.seen = st.x
	for i := 0; s.sensor > 0 && i < s.states; i++ {
		st.seen[i] += s.sensor * s.spread[i] * random.NormFloat64()
	}
}

// shock has variance 1.
func (s *system) shock(random *rand.Rand) float64 {
	z := random.NormFloat64()
	if s.heavyTails {
		a, b, c := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		z /= math.Sqrt(a*a + b*b + c*c)
	}
	return z
}

// settle runs the logger for so many steps.
func (s *system) settle(st *state, steps int, progress float64, random *rand.Rand) {
	for range steps {
		s.step(st, s.logged(st, progress, random), progress, random)
	}
}
