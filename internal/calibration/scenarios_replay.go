package calibration

import (
	"math"
	"math/rand/v2"
)

// A log of 4,000 rows only just decides a plan that is 20 % better on the noisiest Loop. An actuator or an
// absolute cost loses up to half of what a row tells, and a clamp, a rate or a threshold more.
const longLog, longerLog = 8000, 11_500

func lasting(rows int) change   { return func(s *Scenario) { s.rows = rows } }
func pricedBy(p pricing) change { return func(s *Scenario) { s.pricing = p } }
func replayed(s *Scenario)      { s.replayed = true }

func declaring(a actuator) change {
	return func(s *Scenario) { s.actuator, s.declared = a, true }
}

func within(limit float64) change { return declaring(actuator{min: -limit, max: limit}) }

// clamped declares limits that cut off half of the logger's dither, and that good plans often reach.
func clamped(s *Scenario) {
	attuned(s)
	within(0.65 * math.Sqrt(s.logger.dither[0]))(s)
}

// windingUp follows a set point through a clamp that cannot hold the furthest tenth of its levels.
// The set point's steps, not the noise or the other states, make most of the cost.
func windingUp(antiWindup bool) change {
	return func(s *Scenario) {
		damped(s)
		integrating(setPoint)(s)
		s.spread, s.q, s.r = scaled(s.spread, 0.2), vector{s.q[0]}, action{s.r[0] / 4, s.r[1]}
		limit := 0.9 / math.Abs(s.steadyGain())
		within(limit)(s)
		// The logger has more integral than a good plan for its gain, so it overshoots.
		s.logger.integral, s.logger.antiWindup = 3*s.logger.integral, antiWindup
		s.logger.dither = action{limit * limit / 16, limit * limit / 16}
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
		row("declared clamp", longerLog, clamped),
		row("declared clamp, dither column", longerLog, clamped, column),
		row("declared whole numbers", longLog, declaring(actuator{step: 1}), attuned),
		row("declared dead band, dither column", longLog, declaring(actuator{deadband: 0.6}), attuned, column),
		row("declared rate limit", longerLog, declaring(actuator{rate: 0.15}), attuned),
		row("PID with anti-windup", longerLog, windingUp(true), also(windsUp)),
		row("PID winds up", longerLog, windingUp(false)),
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
		// Without its Plan, such a logger's cost without dither cannot be known, so the gate can only hold.
		l.fittedRow("PID winds up, dither column", flaws{}, lasting(longLog), windingUp(false), stating(ditherColumn)),
	}
}
