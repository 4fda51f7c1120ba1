package calibration

import (
	"math"
	"math/rand/v2"
)

// mostStates is the most states that a simulated loop has.
const mostStates = 3

type vector = [mostStates]float64

// A policy is u = gain · e + integral Σ e₁ + offset + N(0, dither), or follows a schedule of
// offsets. e is the state less its target.
type policy struct {
	gain                     vector
	integral, offset, dither float64
	// aim is added to the first state's target.
	aim      float64
	schedule []float64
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

// An input is a column that no plan affects.
type input int

const (
	noInput input = iota
	// setPoint is the first state's target, which steps at random.
	setPoint
	// dailyLoad is a noisy cycle that pushes the plant as an action would.
	dailyLoad
)

const (
	// day is the load's period, and hold how long the set point stays put.
	day, hold = 288, 100
)

// A system is what really makes the logs.
type system struct {
	Loop
	flaws
	input input
}

// A state is all that a system remembers, logged or not.
type state struct {
	x, seen, noise, push vector
	applied, demand      float64
	// sum is the policy's integral, and target and load the inputs.
	sum, target, load float64
	clock             int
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
	miss := st.miss()
	miss[0] -= p.aim
	for i, k := range p.gain {
		u += k * miss[i]
	}
	st.sum += miss[0]
	return u + p.integral*st.sum
}

// miss is the state less its target.
func (st *state) miss() vector {
	miss := st.seen
	miss[0] -= st.target
	return miss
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
	for i, miss := range st.miss() {
		cost += s.q[i] * miss * miss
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
	effect += st.load
	switch st.clock++; {
	case s.input == setPoint && st.clock%hold == 0:
		st.target = 2*random.Float64() - 1
	case s.input == dailyLoad:
		st.load = math.Sin(2*math.Pi*float64(st.clock)/day) + 0.1*random.NormFloat64()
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
