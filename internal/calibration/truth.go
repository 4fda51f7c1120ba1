package calibration

import (
	"math"
	"math/rand/v2"
)

// runaway is a cost of one step that only an unstable loop reaches.
const runaway = 1e9

// truth is the cost of a plan, or of the logger if it is nil, on the system as it is at the
// log's end, from so many simulated steps. It is +Inf if any unit is unstable. Every call draws the same noise.
func (s Scenario) truth(plan *policy, steps int) float64 {
	// A linear system's cost reads only the noise's variance, which Gaussian noise shows sooner.
	s.heavyTails, s.shared = false, 0
	if s.horizon > 0 {
		return s.overHorizon(s, plan, steps)
	}
	random, units, total := rand.New(rand.NewPCG(0, 0)), 1, 0.0
	if s.gainSpan > 0 {
		units = s.runs
	}
	for unit := range units {
		st := s.fresh(s.rank(unit), 0, random)
		s.run(&st, plan, 1000/units, random)
		total += s.run(&st, plan, steps/units, random) / float64(steps/units)
	}
	return total / float64(units)
}

// undithered is the true cost of the logger with its dither off, and all else as it is. A horizon
// still starts where the dithered logger left the plant.
func (s Scenario) undithered(steps int) float64 {
	quiet := s
	quiet.logger = s.logger.ditherTimes(0)
	if s.horizon > 0 {
		return s.overHorizon(quiet, nil, steps)
	}
	return quiet.truth(nil, steps)
}

// overHorizon is the mean cost of a plan on the scenario then, from the states at which this one's horizons start.
func (s *Scenario) overHorizon(then Scenario, plan *policy, steps int) float64 {
	random, total, windows := rand.New(rand.NewPCG(0, 0)), 0.0, 0
	for windows*s.horizon < steps {
		st := s.fresh(0, 0, random)
		s.begin(&st, 1, random)
		for range min(50, s.rows/s.horizon) {
			branch := st
			total, windows = total+then.run(&branch, plan, s.horizon, random), windows+1
			s.settle(&st, s.horizon, 1, random)
		}
	}
	return total / float64(windows)
}

// run is the total cost of so many steps.
func (s *system) run(st *state, plan *policy, steps int, random *rand.Rand) (total float64) {
	for step := range steps {
		var command action
		if plan == nil {
			command = s.logged(st, 1, random)
		} else {
			command = plan.act(st, s.actions, step, random)
		}
		cost := s.step(st, command, 1, random)
		if !(cost < runaway) {
			return math.Inf(1)
		}
		total += cost
	}
	return total
}
