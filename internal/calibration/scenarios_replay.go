package calibration

import (
	"math"
	"math/rand/v2"
)

// A log of 4,000 rows only just decides a plan that is 20 % better on the noisiest Loop. An actuator or an
// absolute cost loses up to half of what a row tells, and a rate, a long spell at a limit or a threshold more.
const longLog, longerLog = 8000, 11_500

func lasting(rows int) change   { return func(s *Scenario) { s.rows = rows } }
func pricedBy(p pricing) change { return func(s *Scenario) { s.pricing = p } }
func replayed(s *Scenario)      { s.replayed = true }

func declaring(a actuator) change {
	return func(s *Scenario) { s.actuator, s.declared = a, true }
}

// clamped declares a limit that a good plan often reaches, on the side away from the logger's
// offset, and a distant one on the other.
func clamped(s *Scenario) {
	dither := s.side() * math.Sqrt(s.logger.dither[0])
	near, far := -0.3*dither, 3*dither
	declaring(actuator{min: min(near, far), max: max(near, far)})(s)
}

// windingUp follows a set point through a clamp that is too narrow to hold its furthest levels.
func windingUp(logger, plans bool) change {
	return func(s *Scenario) {
		damped(s)
		integrating(setPoint)(s)
		limit := 0.7 / math.Abs(s.steadyGain())
		declaring(actuator{min: -limit, max: limit})(s)
		s.logger.antiWindup, s.antiWindup = logger, plans
		s.logger.dither = action{limit * limit / 4, limit * limit / 4}
	}
}

// steadyGain is where a first action of 1 brings the first state of a stable plant.
func (l *Loop) steadyGain() float64 {
	quiet, st := system{Loop: *l}, state{strength: 1}
	quiet.spread = vector{}
	random := rand.New(rand.NewPCG(0, 0))
	for range 500 {
		quiet.step(&st, action{1}, 0, random)
	}
	return st.x[0]
}

// fastSampled logs the same plant so often that its slowest pole is near .99.
func fastSampled(s *Scenario) {
	const share = 0.06
	for i := range s.states {
		s.a[i] = scaled(s.a[i], share)
		s.a[i][i] += 1 - share
	}
	s.b, s.spread = gains{scaled(s.b[0], share), scaled(s.b[1], share)}, scaled(s.spread, math.Sqrt(share))
}

// realControllers are the rows whose actuator is declared, or whose cost is not quadratic.
func (l Loop) realControllers() []Scenario {
	row := func(name string, rows int, changes ...change) Scenario {
		return l.fittedRow(name, flaws{}, append(changes, lasting(rows), decidable)...)
	}
	column := stating(ditherColumn)
	return []Scenario{
		row("declared clamp", longLog, clamped),
		row("declared clamp, dither column", longLog, clamped, column),
		row("declared whole numbers", longLog, declaring(actuator{step: 1}), attuned),
		row("declared dead band, dither column", longLog, declaring(actuator{deadband: 0.6}), attuned, column),
		row("declared rate limit", longerLog, declaring(actuator{rate: 0.15}), attuned),
		row("PID logger winds up, plans do not", longerLog, windingUp(false, true), also(windsUp)),
		row("PID plans wind up, logger does not, dither column", longerLog, windingUp(true, false), column),
		row("cost of time outside a range", longerLog, pricedBy(outside)),
		row("cost of absolute error, dither column", longLog, pricedBy(absolute), column),
	}
}

// replayMisfits are the rows in which a replay without the checks passes equal plans, and one over a horizon.
func (l Loop) replayMisfits() []Scenario {
	return []Scenario{
		l.fittedRow("declared clamp, gain jumps at 90 %", flaws{gain: jump(0.9, 1.4)}, clamped),
		l.fittedRow("Replay, noise grows with the action", flaws{actionNoise: 1.5}, replayed),
		l.fittedRow("Replay, fast-sampled slow plant", flaws{sensor: 2}, damped, fastSampled, replayed, lasting(longLog), func(s *Scenario) { s.Slow = true }),
		l.fittedRow("declared clamp, horizon of 10", flaws{}, clamped, func(s *Scenario) { s.horizon = 10 }),
	}
}
