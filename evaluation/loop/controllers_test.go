package loop_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// A boiler is x' = 0.8 x + 0.5 u + 0.4 load' + noise, with a daily load and a set point that
// steps. Its controllers and costs are written out by hand here.
type boiler struct {
	random               *rand.Rand
	step                 int
	x, load, aim, lastU  float64
	sum, lastMiss, level float64
}

type control func(*boiler) float64

func (b *boiler) advance(u float64) {
	b.step++
	b.load = 2*math.Sin(2*math.Pi*float64(b.step)/288) + 0.2*b.random.NormFloat64()
	b.aim = float64(b.step / 150 % 3)
	b.x, b.lastU = 0.8*b.x+0.5*u+0.4*b.load+0.2*b.random.NormFloat64(), u
}

func pid(kp, ki, kd, dither float64) control {
	return func(b *boiler) float64 {
		miss := b.aim - b.x
		b.sum += miss
		u := 0.1 + kp*miss + ki*b.sum + kd*(miss-b.lastMiss) + dither*b.random.NormFloat64()
		b.lastMiss = miss
		return u
	}
}

func pidPlan(kp, ki, kd, dither float64) loop.PID {
	return loop.PID{{State: "x", Action: "u", SetpointInput: "aim", Kp: kp, Ki: ki, Kd: kd, Bias: 0.1, Dither: dither}}
}

func boilerLog(rows int, logger control) evaluation.Blocks {
	values, b := []float64(nil), &boiler{random: seeded(1)}
	for range rows {
		u := logger(b)
		values = append(values, b.x, b.load, b.aim, u)
		b.advance(u)
	}
	return evaluation.Blocks{{Values: values}}
}

func boilerProblem(plan loop.Plan) loop.Problem {
	return loop.Problem{
		States: []string{"x"}, Inputs: []string{"load", "aim"}, Actions: []string{"u"}, Plan: plan,
		Cost: loop.Cost{Q: [][]float64{{2}}, TargetInputs: []string{"aim"}},
	}
}

func tracking(b *boiler, _ float64) float64 { return (b.x - b.aim) * (b.x - b.aim) }

func simulatedCost(plan control, cost func(*boiler, float64) float64) float64 {
	const steps = 1_008_000
	total, b := 0.0, &boiler{random: seeded(2)}
	for range steps {
		u := plan(b)
		total += cost(b, u)
		b.advance(u)
	}
	return total / steps
}

func TestEachKindOfPlanAgreesWithALongSimulation(t *testing.T) {
	log := boilerLog(144000, pid(0.4, 0.05, 0, 0.4))
	for name, c := range map[string]struct {
		plan    loop.Plan
		control control
	}{
		"P":       {pidPlan(1.2, 0, 0, 0), pid(1.2, 0, 0, 0)},
		"slow PI": {pidPlan(0.2, 0.01, 0, 0), pid(0.2, 0.01, 0, 0)},
		"PID":     {pidPlan(1, 0.2, 0.3, 0.1), pid(1, 0.2, 0.3, 0.1)},
		"ringing": {pidPlan(2.8, 0.5, 0, 0), pid(2.8, 0.5, 0, 0)},
		"feedforward by name": {
			loop.Named{States: []string{"aim", "load", "x"}, Plan: loop.Policy{Gain: [][]float64{{1.4, -0.8, -1}}}},
			func(b *boiler) float64 { return 1.4*b.aim - 0.8*b.load - b.x },
		},
		"filter": {
			loop.Controller{
				A: [][]float64{{0.9}}, B: [][]float64{{0, 0.1, 0}}, MemoryOffset: []float64{0.02},
				C: [][]float64{{-0.8}}, D: [][]float64{{-0.7, 0, 1.1}}, Offset: []float64{0.1},
			},
			func(b *boiler) float64 {
				u := -0.8*b.level - 0.7*b.x + 1.1*b.aim + 0.1
				b.level = 0.9*b.level + 0.1*b.load + 0.02
				return u
			},
		},
	} {
		got, want := estimate(t, boilerProblem(c.plan), log), simulatedCost(c.control, tracking)
		if t.Logf("%s: %.4f against %.4f", name, got.Cost.Value, want); !near(got.Cost.Value, want, 0.03) {
			t.Errorf("%s costs %+v, and %g when simulated", name, got.Cost, want)
		}
	}
}

func TestEachKindOfCostAgreesWithALongSimulation(t *testing.T) {
	logger := pid(0.4, 0.05, 0, 0.4)
	log := boilerLog(144000, logger)
	for name, c := range map[string]struct {
		change func(*loop.Cost)
		extra  func(b *boiler, u float64) float64
	}{
		"linear": {
			func(c *loop.Cost) { c.StatePrices, c.ActionPrices = []float64{0.1}, []float64{0.5} },
			func(b *boiler, u float64) float64 { return 0.1*b.x + 0.5*u },
		},
		"rate": {
			func(c *loop.Cost) { c.Rate = [][]float64{{3}} },
			func(b *boiler, u float64) float64 { return 1.5 * (u - b.lastU) * (u - b.lastU) },
		},
		"target above the input": {
			func(c *loop.Cost) { c.Target = []float64{0.5} },
			func(b *boiler, _ float64) float64 { return 0.25 - (b.x - b.aim) },
		},
	} {
		p := boilerProblem(pidPlan(1, 0.2, 0, 0))
		c.change(&p.Cost)
		cost := func(b *boiler, u float64) float64 { return tracking(b, u) + c.extra(b, u) }
		got, plan, baseline := estimate(t, p, log), simulatedCost(pid(1, 0.2, 0, 0), cost), simulatedCost(logger, cost)
		if !near(got.Cost.Value, plan, 0.02) || !near(got.Baseline, baseline, 0.02) {
			t.Errorf("%s: %g against the logs' %g, and when simulated %g against %g", name, got.Cost.Value, got.Baseline, plan, baseline)
		}
	}
}

func TestAControllerOverAHorizonAgreesWithSimulation(t *testing.T) {
	// The set point steps every 150 rows, which must not be in step with the windows.
	const horizon, windows = 7, 24000
	logger, plan := pid(0.4, 0.05, 0, 0.4), pid(1, 0.2, 0.3, 0)
	want, b := 0.0, &boiler{random: seeded(2)}
	for range windows {
		branch := *b
		branch.sum, branch.lastMiss = 0, 0
		for range horizon {
			u := plan(&branch)
			want += (tracking(&branch, u) + (u-branch.lastU)*(u-branch.lastU)/2) / windows
			branch.advance(u)
			b.advance(logger(b))
		}
	}
	p := boilerProblem(pidPlan(1, 0.2, 0.3, 0))
	p.Horizon, p.Cost.Rate = horizon, [][]float64{{1}}
	if got := estimate(t, p, boilerLog(horizon*windows, logger)); !near(got.Cost.Value, want, 0.03) {
		t.Errorf("%+v, and %g when simulated", got.Cost, want)
	}
}

func TestAMovingSetPointExcitesModelButGivesNoDensity(t *testing.T) {
	p := boilerProblem(pidPlan(1, 0.15, 0, 0))
	if got := evaluate(t, p, boilerLog(14400, pid(0.8, 0.05, 0, 0))); got.Verdict(0) != evaluation.Favourable {
		t.Errorf("Model: %+v, %+v", got.Certificate.Refusal, got.Estimate)
	}
	p.Plan, p.Method = pidPlan(1, 0, 0, 0), loop.MIS
	if got := evaluate(t, p, boilerLog(14400, pid(0.8, 0, 0, 0))).Certificate.Refusal; got == nil || got.Reason != evaluation.NoExcitation {
		t.Errorf("MIS: %+v", got)
	}
}

func TestALoadThatTheLoggerAnswersIsNoExcitation(t *testing.T) {
	logger := pid(0.4, 0.05, 0, 0)
	p := boilerProblem(loop.PID{{State: "x", Action: "u", Kp: 1, Ki: 0.1}})
	p.Cost.TargetInputs = nil
	log := boilerLog(14400, func(b *boiler) float64 {
		b.aim = 0
		return logger(b) - 0.5*b.load
	})
	if got := evaluate(t, p, log).Certificate.Refusal; got == nil || got.Reason != evaluation.NoExcitation {
		t.Errorf("%+v", got)
	}
}

func TestAnExactCycleOrATrendInAnInputHoldsNoPlanByItself(t *testing.T) {
	for name, load := range map[string]func(float64) float64{
		"cycle":         func(step float64) float64 { return 2 * math.Sin(2*math.Pi*step/1440) },
		"trend":         func(step float64) float64 { return step / 2000 },
		"a day's shift": func(step float64) float64 { return math.Floor(math.Mod(step/720, 2)) },
	} {
		values, x, sum, random := []float64(nil), 0.0, 0.0, seeded(1)
		for step := range 5000 {
			sum -= x
			d, u := load(float64(step)), -0.2*x+0.02*sum+0.4*random.NormFloat64()
			values, x = append(values, x, d, u), 0.8*x+0.5*u+0.4*d+0.2*random.NormFloat64()
		}
		p := loop.Problem{
			States: []string{"x"}, Inputs: []string{"load"}, Actions: []string{"u"}, Randomised: true,
			Plan: loop.PID{{State: "x", Action: "u", Kp: 1, Ki: 0.1}}, Cost: loop.Cost{Q: [][]float64{{1}}},
		}
		if got := evaluate(t, p, evaluation.Blocks{{Values: values}}); got.Verdict(0) != evaluation.Favourable {
			t.Errorf("%s: %+v, %+v, with %v failed", name, got.Certificate.Refusal, got.Estimate, failedChecks(got))
		}
	}
}

func TestEveryMethodTakesInputs(t *testing.T) {
	log, want := boilerLog(144000, pid(0.6, 0, 0, 0.8)), simulatedCost(pid(0.8, 0, 0, 0), tracking)
	for _, method := range []loop.Method{loop.MIS, loop.DR, loop.FQE, loop.Model} {
		p := boilerProblem(pidPlan(0.8, 0, 0, 0))
		if p.Method = method; !holds(estimate(t, p, log).Cost, want) {
			t.Errorf("%s: %+v, and %g when simulated", method, estimate(t, p, log).Cost, want)
		}
	}
}

func TestActionsAreMatchedByName(t *testing.T) {
	p := loop.Problem{
		States: []string{"x"}, Actions: []string{"a", "b"}, Cost: loop.Cost{Q: [][]float64{{1}}, R: [][]float64{{1, 0}, {0, 3}}},
		Plant:  &loop.Plant{A: [][]float64{{0.5}}, B: [][]float64{{1, 0.3}}, Noise: [][]float64{{1}}},
		Logger: loop.Policy{Covariance: [][]float64{{1, 0}, {0, 1}}},
		Plan:   loop.Policy{Gain: [][]float64{{-0.4}, {-0.1}}, Offset: []float64{0.1, 0.2}, Covariance: [][]float64{{0.1, 0}, {0, 0.2}}},
	}
	log := logged(t, p, 2000, 1)
	want := estimate(t, p, log).Cost
	p.Plan = loop.Named{Actions: []string{"b", "a"}, Plan: loop.Policy{
		Gain: [][]float64{{-0.1}, {-0.4}}, Offset: []float64{0.2, 0.1}, Covariance: [][]float64{{0.2, 0}, {0, 0.1}},
	}}
	if got := estimate(t, p, log).Cost; got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
}

func TestStabilityThatTheLogsCannotSettleHoldsTheGate(t *testing.T) {
	p, log := tank(), tankLog(1000, soundTank)
	p.Horizon, p.Plan = 3, loop.Policy{Gain: [][]float64{{-0.5}}}
	if radius := evaluate(t, p, log).SpectralRadius; !holds(*radius, 0.3) || radius.HalfWidth() > 0.1 {
		t.Errorf("a pole at 0.3 has the radius %+v", radius)
	}
	// Raise the gain until the pole is all but −1.
	p.Limits, p.MinEffective = []loop.Limit{{Action: "pump", Min: new(-1e3), Max: new(1e3)}}, new(0.0)
	for gain := 1.5; gain < 2; gain += 0.01 {
		p.Plan = loop.Policy{Gain: [][]float64{{-gain}}}
		got := evaluate(t, p, log)
		if got.Estimate != nil && got.SpectralRadius.Upper >= 1 {
			if !slices.Contains(failedChecks(got), "Stability") || got.Verdict(1e9) != evaluation.Inconclusive {
				t.Errorf("gain %g: %+v", gain, got)
			}
			return
		}
	}
	t.Error("no gain left the stability in doubt")
}

func TestAControllerIsCertifiedAndSimulatedWithoutLogs(t *testing.T) {
	p := market()
	p.Logger = loop.PID{{State: "imbalance", Action: "incentive", Kp: -0.4, Ki: -0.02, Dither: 0.5}}
	p.Plan = loop.PID{{State: "imbalance", Action: "incentive", Kp: -0.9, Ki: -0.05}}
	predicted, got := certify(t, p, 20000), evaluate(t, p, logged(t, p, 20000, 1))
	if predicted.Method != loop.Model || !near(predicted.EffectiveSamples, got.Certificate.EffectiveSamples, 0.1) || got.Verdict(0) != evaluation.Favourable {
		t.Errorf("without logs %+v, with them %+v", predicted, got)
	}
}

func TestATargetThatAlsoMovesThePlantIsAllowedFor(t *testing.T) {
	pushed := func(inner control) control {
		return func(b *boiler) float64 {
			u := inner(b)
			b.x -= 0.3 * b.aim
			return u
		}
	}
	values, b, logger := []float64(nil), &boiler{random: seeded(1)}, pushed(pid(0.4, 0.05, 0, 0.4))
	for range 28800 {
		values = append(values, b.x, b.load, b.aim)
		u := logger(b)
		values = append(values, u)
		b.advance(u)
	}
	want := simulatedCost(pushed(pid(1.2, 0, 0, 0)), func(b *boiler, _ float64) float64 { return (b.x - 0.7*b.aim) * (b.x - 0.7*b.aim) })
	p := boilerProblem(pidPlan(1.2, 0, 0, 0))
	p.Randomised = true
	if got := evaluate(t, p, evaluation.Blocks{{Values: values}}); !slices.Contains(failedChecks(got), "Targets") || !holds(got.Estimate.Cost, want) {
		t.Errorf("%+v for a cost of %g, with %v failed", got.Estimate.Cost, want, failedChecks(got))
	}
}
