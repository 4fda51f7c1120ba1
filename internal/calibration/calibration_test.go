package calibration

import (
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/internal/assess/assesstest"
)

// The quick subset has too few logs to measure a rate closely. It catches a check that has
// stopped working, which lets a third or more of the logs through.
var quick = Settings{Logs: assesstest.Cases(20, 60), TruthSteps: 200_000}

// The evaluations hold little and allocate much, so collecting less often saves time.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

func TestTheDefaultMeetsItsTargetsOnAQuickSubset(t *testing.T) {
	names := []string{
		"as modelled", "noise grows with the action", "gain jumps at 90 %", "logger changed at 70 %",
		"episodes start far from the target", "heavy dither", "hidden white disturbance, nothing stated",
		"init's plan on an operator's log", "whole-number actions", "dead time of 20", "action logged a row late", "declared clamp",
	}
	if assesstest.Calibrating() {
		// These take longer, or lie so near a target that only the larger subset measures them well enough.
		names = append(names,
			"slow actuator", "gain rises 40 %", "logger reads a context column", "daily load", "3,000 episodes of 5 steps",
			"hidden persistent disturbance, loggerRef", "hidden white disturbance, dither column",
			"30 units whose gains span 8", "30 units share shocks", "PID with anti-windup", "declared clamp, gain jumps at 90 %",
		)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			s := scenario(t, name)
			rows, err := Measure(t.Context(), s, s.Judges(s.Exact), quick)
			if err != nil {
				t.Fatal(err)
			}
			// Among so many rows, a few logs miss by chance. Six times as many, those included, settle it against a tighter bound.
			if len(Misses(rows, 3)) > 0 {
				if rows, err = Measure(t.Context(), s, s.Judges(s.Exact), Settings{Logs: 6 * quick.Logs, TruthSteps: quick.TruthSteps}); err != nil {
					t.Fatal(err)
				}
			}
			t.Log(rows[0].Line())
			for _, miss := range Misses(rows, 3) {
				t.Error(miss)
			}
		})
	}
}

func TestAMethodWithoutChecksMissesTheTargets(t *testing.T) {
	rows, err := Measure(t.Context(), scenario(t, "gain rises 40 %"), []Judge{FQE}, quick)
	if err != nil {
		t.Fatal(err)
	}
	if rows[0].Judge = Default.Name; len(Misses(rows, 3)) != 2 {
		t.Errorf("%s misses only %q", rows[0].Line(), Misses(rows, 3))
	}
}

// lyapunov is the cost of a policy without an integral on a Loop, from the moments of its states.
func lyapunov(l Loop, p policy) float64 {
	const n = mostStates
	closed, drift, noise := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil), mat.NewDense(n, n, nil)
	for i := range n {
		closed.SetRow(i, l.a[i][:])
		noise.Set(i, i, l.spread[i]*l.spread[i])
	}
	for k := range l.actions {
		b := mat.NewVecDense(n, l.b[k][:])
		closed.RankOne(closed, 1, b, mat.NewVecDense(n, p.gain[k][:]))
		noise.RankOne(noise, p.dither[k], b, b)
		drift.AddScaledVec(drift, p.offset[k], b)
	}
	mean, covariance := mat.NewVecDense(n, nil), mat.NewDense(n, n, nil)
	for range 2000 {
		mean.MulVec(closed, mean)
		mean.AddVec(mean, drift)
		covariance.Product(closed, mat.DenseCopyOf(covariance), closed.T())
		covariance.Add(covariance, noise)
	}
	cost := 0.0
	for i := range n {
		cost += l.q[i] * (covariance.At(i, i) + math.Pow(mean.AtVec(i), 2))
	}
	for k := range l.actions {
		gain := mat.NewVecDense(n, p.gain[k][:])
		cost += l.r[k] * (mat.Inner(gain, covariance, gain) + p.dither[k] + math.Pow(mat.Dot(gain, mean)+p.offset[k], 2))
	}
	return cost / 2
}

func TestThePlansCostWhatTheyShouldByLyapunovsEquation(t *testing.T) {
	for _, l := range Loops {
		s, best := l.row("as modelled", flaws{}).prepared(quick.TruthSteps)
		logged, undithered := lyapunov(s.Loop, s.logger), lyapunov(s.Loop, s.logger.ditherTimes(0))
		candidates := s.candidates(best, false, quick.TruthSteps)
		if len(candidates) != 4 {
			t.Fatalf("the %s has %d plans", l.Name, len(candidates))
		}
		for i, share := range []float64{1, 1, 1, betterShare} {
			c := candidates[i]
			cost := lyapunov(s.Loop, c.policy)
			if c.equal != (share == 1) || math.Abs(cost/undithered-share) > 0.03 || math.Abs(c.difference-(cost-logged)) > 0.03*logged {
				t.Errorf("%s, %s: costs %g against %g, or %g with dither, and its difference is %g", l.Name, c.name, cost, undithered, logged, c.difference)
			}
		}
	}
}

func TestAnActuatorMoves(t *testing.T) {
	for _, c := range []struct {
		actuator
		command, want float64
		held          bool
	}{
		{actuator{}, 2.4, 2.4, false}, {actuator{step: 1}, 2.6, 3, false}, {actuator{deadband: 0.5}, 1.4, 1, false}, {actuator{deadband: 0.5}, 1.6, 1.6, false},
		{actuator{backlash: 0.5}, 0.6, 1, false}, {actuator{backlash: 0.5}, 3, 2.5, false}, {actuator{rate: 0.25}, -4, 0.75, true},
		{actuator{step: 1, max: 2.5}, 2.6, 2.5, true}, {actuator{deadband: 0.5, rate: 0.25}, 1.6, 1.25, true},
	} {
		if got, held := c.move(1, c.command); got != c.want || held != c.held {
			t.Errorf("%+v moves from 1 to %g, held back: %t", c, got, held)
		}
	}
}

func scenario(t *testing.T, name string) Scenario {
	t.Helper()
	all := Scenarios(Loops[0])
	i := slices.IndexFunc(all, func(s Scenario) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no scenario %q", name)
	}
	return all[i]
}

func TestDecisionsMeetTheTargetsOnAQuickSubset(t *testing.T) {
	routers := []string{
		"router: the better backend became the worse at 75 %", "router: each backend has slow spells",
		"router: one call in 2,000 hangs, reward.max stated", "router: the old backend's rewards arrive later",
		"router: wrong propensities that cancel over a named column", "router: 100 users keep one backend",
	}
	for _, b := range Bandits() {
		if b.looks > 0 || b.router != nil && !assesstest.Calibrating() && !slices.Contains(routers, b.Name) {
			continue
		}
		row, err := b.Measure(t.Context(), Settings{Logs: assesstest.Cases(40, 100)})
		if err != nil {
			t.Fatal(err)
		}
		for _, miss := range Misses([]Row{row}, 3) {
			t.Error(miss)
		}
	}
}

func TestAntiWindupLeavesAHeldStepOutOfTheSum(t *testing.T) {
	for antiWindup, want := range map[bool]float64{false: 3.25, true: 0.25} {
		s, st := system{Loop: Loop{states: 1, actions: 1}, flaws: flaws{actuator: actuator{min: -1, max: 1}}}, state{}
		for _, miss := range []float64{3, 0.25} {
			st.seen[0] = miss
			s.run(&st, &policy{gain: gains{{-1}}, integral: -0.1, antiWindup: antiWindup}, 1, rand.New(rand.NewPCG(0, 0)))
		}
		if st.sum != want {
			t.Errorf("with antiWindup %t, the sum is %g", antiWindup, st.sum)
		}
	}
}

func TestTheBetterPlanSitsAtTheDeclaredClamp(t *testing.T) {
	const steps = 40_000
	s, best := scenario(t, "declared clamp").prepared(steps)
	candidates := s.candidates(best, false, steps)
	better, random, atLimit := candidates[len(candidates)-1], rand.New(rand.NewPCG(0, 0)), 0
	st := s.fresh(0, 0, random)
	for range steps {
		s.run(&st, &better.policy, 1, random)
		atLimit += count(math.Abs(st.position[0]) == s.actuator.max)
	}
	if better.equal || atLimit < steps/10 {
		t.Errorf("the plan %q is at a limit for %d of %d steps", better.name, atLimit, steps)
	}
}
