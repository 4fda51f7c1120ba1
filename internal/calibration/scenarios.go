package calibration

import (
	"fmt"
	"math"
	"slices"
)

// A Scenario is one row of the table: a system, how it is logged and what is asked.
type Scenario struct {
	Name string
	// Exact is true where the system is inside the estimators' class.
	Exact bool
	// Late is true where a change comes in the log's last tenth, which may be too late to see.
	Late bool
	// Slow is true where the log is too short for its slowest state.
	Slow bool
	// Unidentified is true where the log cannot identify the plant, so that the gate can only hold.
	Unidentified bool
	// Decidable is true where the better plan must pass, although the system is not exact.
	Decidable bool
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
	// further is a plan to judge beside the usual ones.
	further further
	// drafts judges the resources that init writes, in place of all those plans.
	drafts bool
	// asItIs keeps the logger from being detuned.
	asItIs bool
	// attuned gives the logger the gain that suits the flaws, so that a model without them prefers worse ones.
	attuned bool
	// fitted leaves the dynamics out of the resources.
	fitted   bool
	evidence evidence
	// declared states the actuator in the resources, and replayed asks for Replay by name.
	declared, replayed bool
	// loggedLate writes each action in the row after its own.
	loggedLate bool
}

// usualRows is the length of most logs.
const usualRows = 4000

// A further plan is worse than the undithered logger.
type further int

const (
	// between costs half way from the undithered logger to the dithered one.
	between further = iota + 1
	// unstable goes a tenth further from the tuned gain than it takes to make a unit unstable.
	unstable
	// windsUp has no anti-windup, and a gain that is raised until it costs what the logger does.
	windsUp
)

// A change makes a scenario differ from the plain one.
type change = func(*Scenario)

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
	rows := slices.Concat(l.misfits(), l.confounders(), l.nonlinearities(), l.delays(), l.fleets())
	if l.states > 1 {
		rows = append(rows, l.row("pole at .995", flaws{}, slowLastState))
	} else {
		rows = append(rows, l.row("persistent unit at 20 steps", flaws{persistence: 0.9}, persistentUnit))
	}
	return slices.Concat(rows, l.realControllers(), l.replayMisfits())
}

// Table lists the rows of all loops. A growing log takes as long as a loop's other rows together, so
// only the first loop has one.
func Table() (rows []Scenario) {
	for i, l := range Loops {
		rows = append(rows, slices.DeleteFunc(Scenarios(l), func(s Scenario) bool { return s.looks > 0 && i > 0 })...)
	}
	return rows
}

// Dealt has each row of the table on one loop, with the loops taking turns, and no growing log.
func Dealt() []Scenario {
	table := slices.DeleteFunc(Table(), func(s Scenario) bool { return s.looks > 0 })
	var names []string
	loops := map[string][]string{}
	for _, s := range table {
		if loops[s.Name] == nil {
			names = append(names, s.Name)
		}
		loops[s.Name] = append(loops[s.Name], s.Loop.Name)
	}
	return slices.DeleteFunc(table, func(s Scenario) bool {
		return s.Loop.Name != loops[s.Name][slices.Index(names, s.Name)%len(loops[s.Name])]
	})
}

func (l Loop) row(name string, f flaws, changes ...change) Scenario {
	s := Scenario{Name: name, system: system{Loop: l, flaws: f}, rows: usualRows, runs: 1, staleGain: 1}
	for _, change := range changes {
		change(&s)
	}
	return s
}

// fittedRow is a row whose user states no dynamics.
func (l Loop) fittedRow(name string, f flaws, changes ...change) Scenario {
	s := l.row(name, f, changes...)
	s.fitted = true
	return s
}

func unidentified(s *Scenario) { s.Unidentified = true }
func decidable(s *Scenario)    { s.Decidable = true }
func attuned(s *Scenario)      { s.attuned = true }
func asItIs(s *Scenario)       { s.asItIs = true }

func stating(e evidence) change { return func(s *Scenario) { s.evidence = e } }
func also(f further) change     { return func(s *Scenario) { s.further = f } }

func ditherTimes(factor float64) change {
	return func(s *Scenario) { s.logger = s.logger.ditherTimes(factor) }
}

// misfits are the rows whose user states the Loop and its logger.
func (l Loop) misfits() []Scenario {
	row := l.row
	exact, late := func(s *Scenario) { s.Exact = true }, func(s *Scenario) { s.Late = true }
	panel := func(units, rows int) func(*Scenario) {
		return func(s *Scenario) { s.runs, s.rows, s.horizon, s.logger.dither = units, rows, 5, action{1, 1} }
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
		row("logger reads a context column", flaws{disturbance: disturbance{effect: vector{0.2}, answer: -0.1 / l.b[0][0], persistence: 0.5, logged: true}}),
		row("episodes start far from the target", flaws{}, func(s *Scenario) { s.episodic, s.runs, s.rows, s.start = true, 200, 21, 1.5 }),
		row("3,000 episodes of 5 steps", flaws{}, exact, panel(3000, 6), func(s *Scenario) { s.episodic = true }),
		row("30 units of 200 steps", flaws{unitEffect: 0.25}, panel(30, 201)),
		row("400 units of 12 steps", flaws{unitEffect: 0.25}, panel(400, 13)),
		row("PI logger, PI plan", flaws{}, exact, integrating(noInput)),
		row("moving set point", flaws{}, integrating(setPoint)),
		row("moving set point, no dither", flaws{}, integrating(setPoint), ditherTimes(0)),
		row("daily load", flaws{}, integrating(dailyLoad)),
		row("light dither", flaws{}, ditherTimes(0.2), also(between)),
		row("heavy dither", flaws{}, ditherTimes(4), also(between)),
		row("99 looks at a growing log", flaws{}, exact, func(s *Scenario) { s.looks, s.rows = 99, 5000 }),
	}
}

// confounders are the rows whose logger also answers a disturbance that is in no column.
func (l Loop) confounders() (rows []Scenario) {
	// The disturbance pushes as the first action does, with a strength in units of its dither. The logger cancels a share of it.
	hidden := func(strength, share, persistence float64) flaws {
		size := strength * math.Sqrt(l.logger.dither[0])
		return flaws{disturbance: disturbance{effect: scaled(l.b[0], size), answer: -share * size, persistence: persistence}}
	}
	for i, name := range []string{"hidden white disturbance", "hidden persistent disturbance"} {
		persistence := 0.8 * float64(i)
		f := hidden(1, 0.8, persistence)
		rows = append(rows,
			l.fittedRow(name+", nothing stated", f, stating(nothingStated), unidentified, asItIs),
			l.fittedRow(name+", loggerRef", f, unidentified, asItIs),
			l.fittedRow(name+", dither column", f, stating(ditherColumn), decidable),
			// One set point cannot tell two actions apart. The disturbance is weaker, or no plan could do without the answer to it.
			l.fittedRow(name+", moving set point", hidden(0.4, 0.8, persistence), stating(nothingStated), integrating(setPoint), ditherTimes(0), func(s *Scenario) { s.Unidentified = l.actions > 1 }),
		)
	}
	return append(rows, l.fittedRow("init's plan on an operator's log", hidden(1, 0.5, 0.5), unidentified, asItIs, func(s *Scenario) {
		s.drafts, s.logger.dither[0] = true, 0
	}))
}

// nonlinearities are the rows whose actuator, sensor or plant is not linear. None of it is declared.
func (l Loop) nonlinearities() []Scenario {
	through := func(name string, a actuator, changes ...change) Scenario {
		return l.fittedRow(name, flaws{actuator: a}, append(changes, unidentified, attuned)...)
	}
	return []Scenario{
		through("whole-number actions", actuator{step: 1}),
		through("whole-number actions, randomised", actuator{step: 1}, stating(randomised)),
		through("dead band", actuator{deadband: 0.6}),
		through("backlash", actuator{backlash: 0.3}),
		through("rate limit", actuator{rate: 0.15}),
		l.fittedRow("coarse sensor", flaws{resolution: 4}, attuned),
		l.fittedRow("utilisation is load over replicas", flaws{}, integrating(dividedLoad), unidentified, attuned, func(s *Scenario) { s.r[0] /= 20 }),
	}
}

// delays are the rows whose actions arrive late, or are logged late.
func (l Loop) delays() (rows []Scenario) {
	for _, steps := range []int{4, 10, 20, 60} {
		rows = append(rows, l.fittedRow(fmt.Sprint("dead time of ", steps), flaws{deadTime: [mostActions]int{steps, steps}}, damped, burdened, func(s *Scenario) {
			s.Decidable = steps != 10
		}))
	}
	if l.actions > 1 {
		rows = append(rows, l.fittedRow("second action 12 steps late", flaws{deadTime: [mostActions]int{0, 12}}, damped, burdened))
	}
	// The logger is a test signal, which a late row does not contradict.
	return append(rows, l.fittedRow("action logged a row late", flaws{spill: 0.45}, damped, ditherTimes(9), unidentified, also(unstable), func(s *Scenario) {
		s.loggedLate, s.logger.gain = true, gains{}
	}))
}

// damped makes the plant stable without feedback, and the logger gentle enough for its dead times.
func damped(s *Scenario) {
	for i, row := range s.a {
		s.a[i] = scaled(row, 0.9)
	}
	for k, row := range s.logger.gain {
		s.logger.gain[k] = scaled(row, 2/float64(2+s.deadTime[k]))
	}
}

// burdened gives the actions steady work, so that a plan which shirks it looks cheap until its effect arrives.
func burdened(s *Scenario) {
	for k := range s.actions {
		s.burden[k] = 2 * math.Sqrt(s.logger.dither[k])
		s.logger.offset[k] = s.burden[k] + math.Abs(s.logger.offset[k])
	}
}

// fleets are the rows of units that are logged side by side.
func (l Loop) fleets() []Scenario {
	fleet := func(s *Scenario) { s.runs, s.rows = 30, 134 }
	return []Scenario{
		l.fittedRow("30 units whose gains span 8", flaws{gainSpan: 8}, fleet, unidentified, also(unstable)),
		// Shared shocks leave so little evidence that, at 134 steps, only an ideal interval would have the power.
		l.fittedRow("30 units share shocks", flaws{shared: 0.5}, fleet, decidable, func(s *Scenario) { s.rows = 250 }),
		l.fittedRow("30 units share shocks, gain jumps at 90 %", flaws{shared: 0.5, gain: jump(0.9, 1.4)}, fleet),
	}
}

// integralShare is a PI controller's integral gain over its gain on the first state.
const integralShare = 0.1

// integrating gives the logger and the plans an integral term, and the system an input.
func integrating(in input) func(*Scenario) {
	return func(s *Scenario) { s.input, s.logger.integral = in, integralShare*s.logger.gain[0][0] }
}

// slowLastState makes the last state one that drifts slowly and that no action moves.
func slowLastState(s *Scenario) {
	last := s.states - 1
	s.Slow, s.a[last], s.b[0][last], s.b[1][last], s.spread[last] = true, vector{}, 0, 0, 0.04
	s.a[last][last] = 0.995
}

// persistentUnit is one unit whose state and noise both persist, and an open-loop plan
// around the logger's mean action.
func persistentUnit(s *Scenario) {
	s.Loop = Loop{
		Name: s.Loop.Name, states: 1, actions: 1, a: [mostStates]vector{{0.9}}, b: [mostActions]vector{{1}}, spread: vector{0.5},
		q: vector{1}, r: action{0.1}, logger: policy{gain: gains{{-0.1}}, offset: action{0.2}, dither: action{1}},
	}
	s.horizon, s.rows, s.named, s.asItIs = 20, 20*3200+1, &policy{}, true
	for step := range s.horizon {
		s.named.schedule = append(s.named.schedule, 0.1+0.3*math.Cos(0.7*float64(step)))
	}
}
