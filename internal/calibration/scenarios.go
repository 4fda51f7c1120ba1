package calibration

import "math"

// Loops lists the loops that every scenario is run on.
var Loops = []Loop{
	{
		Name: "market", states: 2,
		a: [mostStates]vector{{0.85, 0.15}, {0.25, 0.75}}, b: vector{-0.6, -0.2}, spread: vector{math.Sqrt(0.05), math.Sqrt(0.03)},
		q: vector{2, 1}, r: 0.4, logger: policy{gain: vector{0.3, 0.2}, offset: 0.1, dither: 0.25},
	},
	{
		Name: "mixer", states: 3,
		a: [mostStates]vector{{0.6, 0.4, 0}, {-0.4, 0.6, 0.1}, {0.2, 0, 0.7}}, b: vector{0.8, 0.1, -0.3}, spread: vector{0.3, 0.2, 0.15},
		q: vector{1, 1, 0.5}, r: 0.2, logger: policy{gain: vector{-0.1, -0.1, 0}, offset: -0.1, dither: 0.3},
	},
	{
		Name: "queue", states: 2,
		a: [mostStates]vector{{0.9, 0}, {0.3, 0.5}}, b: vector{-1.5, 0.2}, spread: vector{0.6, 0.3},
		q: vector{1, 2}, r: 1, logger: policy{gain: vector{0.15, 0}, offset: 0.05, dither: 0.2},
	},
}

// A Scenario is one row of the table: a system, how it is logged and what is asked.
type Scenario struct {
	Name string
	// Exact is true where the system is inside the estimators' class.
	Exact bool
	// Late is true where a change comes in the log's last tenth, which may be too late to see.
	Late bool
	// Slow is true where the log is too short for its slowest state.
	Slow bool
	// Partitions, if positive, is how many files the default reads the log from, each by a worker of its own.
	Partitions int

	system
	// rows is the length of each run, and runs their number.
	rows, runs int
	// episodic makes the runs episodes, which start around start. Otherwise they are units.
	episodic bool
	start    float64
	horizon  int
	// looks, if positive, is how often the log is judged as it grows.
	looks int
	// staleGain scales the action's effect in the stated plant.
	staleGain float64
	// named, if not nil, takes the place of the plan that is 20 % better.
	named *policy
}

func trend(to float64) func(float64) float64 {
	return func(progress float64) float64 { return 1 + (to-1)*progress }
}

func jump(at, to float64) func(float64) float64 {
	return func(progress float64) float64 {
		if progress < at {
			return 1
		}
		return to
	}
}

// Scenarios lists the rows for one loop.
func Scenarios(l Loop) []Scenario {
	row := func(name string, f flaws, changes ...func(*Scenario)) Scenario {
		s := Scenario{Name: name, system: system{Loop: l, flaws: f}, rows: 4000, runs: 1, staleGain: 1}
		for _, change := range changes {
			change(&s)
		}
		return s
	}
	exact, late := func(s *Scenario) { s.Exact = true }, func(s *Scenario) { s.Late = true }
	panel := func(units, rows int) func(*Scenario) {
		return func(s *Scenario) { s.runs, s.rows, s.horizon, s.logger.dither = units, rows, 5, 1 }
	}
	return []Scenario{
		row("as modelled", flaws{}, exact),
		row("logger clipped", flaws{clip: 0.6}),
		row("stated model stale", flaws{}, func(s *Scenario) { s.staleGain = 1.4 }),
		row("noise grows with the action", flaws{actionNoise: 1.5}),
		row("slow actuator", flaws{lag: 0.5}),
		row("sensor noise", flaws{sensor: 0.8}),
		row("persistent noise", flaws{persistence: 0.7}),
		row("heavy tails", flaws{heavyTails: true}),
		row("tanh actuator", flaws{saturation: 1}),
		row("gain falls 40 %", flaws{gain: trend(0.6)}),
		row("gain rises 40 %", flaws{gain: trend(1.4)}),
		row("gain jumps at 50 %", flaws{gain: jump(0.5, 1.4)}),
		row("gain jumps at 90 %", flaws{gain: jump(0.9, 1.4)}),
		row("gain jumps at 95 %", flaws{gain: jump(0.95, 1.4)}, late),
		row("gain jumps at 98 %", flaws{gain: jump(0.98, 1.4)}, late),
		row("gain jumps at 99.5 %", flaws{gain: jump(0.995, 1.4)}, late),
		row("logger changed at 70 %", flaws{dither: jump(0.7, 0.4)}),
		row("logger changed at 95 %", flaws{dither: jump(0.95, 0.4)}, late),
		row("logger changed at 98 %", flaws{dither: jump(0.98, 0.4)}, late),
		row("logger reads a context column", flaws{demand: 0.2}),
		row("pole at .995", flaws{}, slowLastState),
		row("episodes start far from the target", flaws{}, func(s *Scenario) { s.episodic, s.runs, s.rows, s.start = true, 200, 21, 1.5 }),
		row("3,000 episodes of 5 steps", flaws{}, exact, panel(3000, 6), func(s *Scenario) { s.episodic = true }),
		row("30 units of 200 steps", flaws{unitEffect: 0.25}, panel(30, 201)),
		row("400 units of 12 steps", flaws{unitEffect: 0.25}, panel(400, 13)),
		row("persistent unit at 20 steps", flaws{persistence: 0.9}, persistentUnit),
		row("PI logger, PI plan", flaws{}, exact, integrating(noInput)),
		row("moving set point", flaws{}, integrating(setPoint)),
		row("moving set point, no dither", flaws{}, integrating(setPoint), func(s *Scenario) { s.logger.dither = 0 }),
		row("daily load", flaws{}, integrating(dailyLoad)),
		row("99 looks at a growing log", flaws{}, exact, func(s *Scenario) { s.looks, s.rows = 99, 5000 }),
	}
}

// integralShare is a PI controller's integral gain over its gain on the first state.
const integralShare = 0.1

// integrating gives the logger and the plans an integral term, and the system an input.
func integrating(in input) func(*Scenario) {
	return func(s *Scenario) { s.input, s.logger.integral = in, integralShare*s.logger.gain[0] }
}

// slowLastState makes the last state one that drifts slowly and that no action moves.
func slowLastState(s *Scenario) {
	last := s.states - 1
	s.Slow, s.a[last], s.b[last], s.spread[last] = true, vector{}, 0, 0.04
	s.a[last][last] = 0.995
}

// persistentUnit is one unit whose state and noise both persist, and an open-loop plan
// around the logger's mean action. It is the same for every loop.
func persistentUnit(s *Scenario) {
	s.Loop = Loop{
		Name: s.Loop.Name, states: 1, a: [mostStates]vector{{0.9}}, b: vector{1}, spread: vector{0.5},
		q: vector{1}, r: 0.1, logger: policy{gain: vector{-0.1}, offset: 0.2, dither: 1},
	}
	s.horizon, s.rows, s.named = 20, 20*3200+1, &policy{}
	for step := range s.horizon {
		s.named.schedule = append(s.named.schedule, 0.1+0.3*math.Cos(0.7*float64(step)))
	}
}
