package loop_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// episodic is the market over five steps, from starts away from the target.
func episodic() loop.Problem {
	p := market()
	p.Horizon, p.Initial = 5, &loop.Law{Mean: []float64{0.3, -0.2}, Covariance: [][]float64{{0.1, 0}, {0, 0.1}}}
	p.Logger = loop.Policy{Gain: marketLogger.Gain, Offset: marketLogger.Offset, Covariance: [][]float64{{1}}}
	return p
}

// sample is a log of the problem's logger: episodes if it has an initial law.
func sample(tb testing.TB, p loop.Problem, rows, seed int) evaluation.Blocks {
	tb.Helper()
	if p.Initial != nil {
		return loggedEpisodes(tb, p, rows/(p.Horizon+1), p.Horizon+1, seed)
	}
	return logged(tb, p, rows, seed)
}

// everyMethod has each method on the problems that it takes.
func everyMethod() map[string]loop.Problem {
	problems := map[string]loop.Problem{}
	for _, method := range []loop.Method{loop.MIS, loop.DR, loop.FQE, loop.Model} {
		p := market()
		p.Method, p.Cost.Target = method, []float64{0.1, -0.1}
		problems[string(method)] = p
	}
	for _, method := range []loop.Method{loop.PDIS, loop.FQE, loop.Model} {
		p := episodic()
		p.Method = method
		problems[string(method)+" over a horizon"] = p
		p.Plan = loop.Schedule{Offsets: [][]float64{{0.3}, {0.1}, {0}, {-0.1}, {0.2}}}
		p.Cost.Targets = [][]float64{{0, 0}, {0.1, 0}, {0.2, 0}, {0.3, 0.1}, {0.4, 0}, {99, 99}}
		problems[string(method)+" of an open-loop schedule"] = p
		gains := [][][]float64{{{1, 0.4}}, {{0.8, 0.4}}, {{0.6, 0.2}}, {{0.4, 0}}, {{0, 0}}}
		p.Plan = loop.Schedule{Gains: gains, Offsets: [][]float64{{0}, {0}, {0.1}, {0}, {0}}}
		problems[string(method)+" of a schedule with gains"] = p
	}
	return problems
}

func TestEveryMethodFindsTheExactCostAndDifference(t *testing.T) {
	for name, p := range everyMethod() {
		t.Run(name, func(t *testing.T) {
			p.ModelError, p.Confidence = new(0.0), new(0.9999)
			got := estimate(t, p, sample(t, p, 120000, 1))
			cost, baseline := exactCost(p, p.Plan), exactCost(p, p.Logger)
			if !holds(got.Cost, cost) || got.Cost.HalfWidth() > 0.5*cost {
				t.Errorf("cost is %+v, exactly %g", got.Cost, cost)
			}
			if !holds(got.Difference, cost-baseline) || !near(got.Baseline, baseline, 0.03) {
				t.Errorf("difference is %+v from %g, exactly %g from %g", got.Difference, got.Baseline, cost-baseline, baseline)
			}
		})
	}
}

func TestTheIntervalCarriesTheSmoothingCorrection(t *testing.T) {
	p := market()
	p.Method, p.Smoothing, p.ModelError = loop.MIS, new(0.2), new(0.0)
	log := logged(t, p, 4000, 1)
	trusted := estimate(t, p, log)
	p.ModelError = nil
	doubted := estimate(t, p, log)
	smoothed := marketPlan
	smoothed.Covariance = [][]float64{{0.04}}
	want := exactCost(p, smoothed) - exactCost(p, marketPlan)
	if !near(doubted.ModelCorrection, want, 1e-9) || !near(doubted.Cost.Upper-trusted.Cost.Upper, want, 1e-9) ||
		!near(doubted.Difference.Upper-trusted.Difference.Upper, want, 1e-9) {
		t.Errorf("with the correction %g: %+v, and without: %+v", want, doubted, trusted)
	}
}

func TestThePairedDifferenceIsNarrowerThanEitherCost(t *testing.T) {
	p := episodic()
	p.Plan, p.Method, p.Initial.Covariance = p.Logger, loop.Model, [][]float64{{9, 0}, {0, 9}}
	if got := estimate(t, p, sample(t, p, 6000, 1)); !holds(got.Difference, 0) || got.Difference.HalfWidth() > got.Cost.HalfWidth()/2 {
		t.Errorf("the logger against itself: cost %+v, difference %+v", got.Cost, got.Difference)
	}
}

func TestTheResultDoesNotDependOnHowRowsAreCutIntoBlocks(t *testing.T) {
	for name, p := range everyMethod() {
		whole := sample(t, p, 40000, 2)
		var cut evaluation.Blocks
		for _, b := range whole {
			for values := range slices.Chunk(b.Values, 4*3) {
				cut = append(cut, evaluation.Block{Values: values, Link: b.Link, Episode: b.Episode, Tick: b.Tick})
				b.Link, b.Tick = evaluation.Continues, b.Tick+4
			}
		}
		a, b := estimate(t, p, whole), estimate(t, p, cut)
		if !near(a.Difference.Value, b.Difference.Value, 1e-9) || !near(a.Difference.Upper, b.Difference.Upper, 1e-9) {
			t.Errorf("%s: whole %+v, cut %+v", name, a.Difference, b.Difference)
		}
	}
}

func TestNoTransitionCrossesAGap(t *testing.T) {
	p := market()
	p.Method = loop.Model
	var log evaluation.Blocks
	for run := range 2000 {
		log = append(log, evaluation.Block{Values: logged(t, p, 3, run)[0].Values, Link: evaluation.Resumes, Tick: int64(10 * run)})
	}
	if got := evaluate(t, p, log); got.Transitions != 4000 || !near(got.Estimate.Cost.Value, exactCost(p, p.Plan), 0.05) {
		t.Errorf("%d transitions, estimate %+v", got.Transitions, got.Estimate)
	}
}

func TestRowsWithoutTransitionsDoNotMoveTheInterval(t *testing.T) {
	p := market()
	log := logged(t, p, 60_000, 1)
	want := estimate(t, p, log).Difference
	for row := range 1000 {
		log = append(log, evaluation.Block{Values: log[0].Values[3*row:][:3], Link: evaluation.Resumes, Tick: int64(100_000 + 10_000*row)})
	}
	if got := estimate(t, p, log).Difference; !near(got.Lower, want.Lower, 1e-6) || !near(got.Upper, want.Upper, 1e-6) {
		t.Errorf("the interval is %+v, and %+v without those rows", got, want)
	}
}

func TestAHorizonCutsARunIntoWindows(t *testing.T) {
	p := market()
	p.Horizon = 7
	got := evaluate(t, p, logged(t, p, 7*500+3, 1))
	if got.Episodes != 500 || got.ShortEpisodes != 1 || !near(got.Estimate.Baseline, 7*exactCost(market(), p.Logger), 0.1) {
		t.Errorf("%+v with %+v", got, got.Estimate)
	}
}

// moved restates the market with each column as scale × value + shift.
func moved(p loop.Problem, log evaluation.Blocks, scale, shift [3]float64) (loop.Problem, evaluation.Blocks) {
	movedLog := slices.Clone(log)
	for i, b := range movedLog {
		movedLog[i].Values = slices.Clone(b.Values)
		for j, v := range b.Values {
			movedLog[i].Values[j] = scale[j%3]*v + shift[j%3]
		}
	}
	policy := func(plan loop.Plan) loop.Policy {
		gain, offset, dither := policyAt(plan, 0)
		k := []float64{gain[0] * scale[2] / scale[0], gain[1] * scale[2] / scale[1]}
		return loop.Policy{
			Gain: [][]float64{k}, Offset: []float64{scale[2]*offset + shift[2] - k[0]*shift[0] - k[1]*shift[1]},
			Covariance: [][]float64{{dither * scale[2] * scale[2]}},
		}
	}
	target := [2]float64{}
	copy(target[:], p.Cost.Target)
	p.Plant, p.Plan, p.Logger = nil, policy(p.Plan), policy(p.Logger)
	p.Cost = loop.Cost{
		Q:      [][]float64{{p.Cost.Q[0][0] / (scale[0] * scale[0]), 0}, {0, p.Cost.Q[1][1] / (scale[1] * scale[1])}},
		R:      [][]float64{{p.Cost.R[0][0] / (scale[2] * scale[2])}},
		Target: []float64{scale[0]*target[0] + shift[0], scale[1]*target[1] + shift[1]},
	}
	return p, movedLog
}

func TestScalingOrShiftingAColumnChangesNothing(t *testing.T) {
	for name, p := range everyMethod() {
		if _, scheduled := p.Plan.(loop.Schedule); scheduled {
			continue
		}
		// The cost of an action is measured from 0, so a shifted action must be free.
		p.Cost.R = [][]float64{{0}}
		log := sample(t, p, 18000, 3)
		plain, plainLog := moved(p, log, [3]float64{1, 1, 1}, [3]float64{})
		want := estimate(t, plain, plainLog).Difference
		for _, change := range [][2][3]float64{{{1e6, 1, 1e-6}, {}}, {{1e-6, 1e6, 1e6}, {}}, {{1, 1, 1}, {1e6, -1e6, 1e6}}} {
			other, otherLog := moved(p, log, change[0], change[1])
			if got := estimate(t, other, otherLog).Difference; !near(got.Value, want.Value, 1e-5) || !near(got.Upper, want.Upper, 1e-5) {
				t.Errorf("%s, scale and shift %v: %+v, want %+v", name, change, got, want)
			}
		}
	}
}

func TestNoMethodPassesAPlanThatDivergesOnTheRealPlant(t *testing.T) {
	for name, p := range everyMethod() {
		if _, scheduled := p.Plan.(loop.Schedule); scheduled {
			continue
		}
		actual := p
		actual.Plant = &loop.Plant{A: p.Plant.A, B: [][]float64{{-2}, {-0.6}}, Noise: p.Plant.Noise}
		if got := evaluate(t, p, sample(t, actual, 18000, 1)); got.Estimate != nil || got.Certificate.Refusal.Reason != evaluation.PlanUnstable {
			t.Errorf("%s: %+v", name, got.Certificate)
		}
	}
}

func TestNoMethodPassesOnLogsWithoutDither(t *testing.T) {
	for name, p := range everyMethod() {
		actual := p
		actual.Logger = loop.Policy{Gain: marketLogger.Gain}
		log := sample(t, actual, 6000, 1)
		for _, b := range log {
			for i, v := range b.Values {
				b.Values[i] = math.Round(v*1e3) / 1e3
			}
		}
		if got := evaluate(t, p, log); got.Estimate != nil || got.Certificate.Refusal.Reason != evaluation.NoExcitation {
			t.Errorf("%s: %+v", name, got.Certificate)
		}
	}
}

func TestAControllersMemoryIsNotTakenForDither(t *testing.T) {
	var values []float64
	x, integral, random := 0.0, 0.0, seeded(1)
	for range 5000 {
		integral += x
		u := -0.3*x - 0.1*integral
		values, x = append(values, x, u), 0.9*x+u+random.NormFloat64()
	}
	p := loop.Problem{
		States: []string{"x"}, Actions: []string{"u"},
		Plan: loop.Policy{Gain: [][]float64{{-0.5}}}, Cost: loop.Cost{Q: [][]float64{{1}}},
	}
	if got := evaluate(t, p, evaluation.Blocks{{Values: values}}); got.Estimate != nil || got.Certificate.Refusal.Reason != evaluation.NoExcitation {
		t.Errorf("%+v", got.Certificate)
	}
}

func TestATestSignalOfTwoLevelsCertifiesModelButNotFQE(t *testing.T) {
	var values []float64
	x, random := 0.0, seeded(1)
	for range 5000 {
		u := float64(2*random.IntN(2) - 1)
		values, x = append(values, x, u), 0.5*x+u+random.NormFloat64()
	}
	p := loop.Problem{
		States: []string{"x"}, Actions: []string{"u"}, Randomised: true,
		Plan: loop.Policy{Gain: [][]float64{{-0.3}}}, Cost: loop.Cost{Q: [][]float64{{1}}},
	}
	log := evaluation.Blocks{{Values: values}}
	if got := evaluate(t, p, log); got.Certificate.Method != loop.Model || got.Verdict(0) != evaluation.Favourable {
		t.Errorf("Auto: %+v", got)
	}
	if p.Method = loop.FQE; evaluate(t, p, log).Certificate.Certified() {
		t.Error("FQE is certified though u² is constant")
	}
}

func TestEvaluationStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := loop.Evaluate(ctx, market(), logged(t, market(), 500, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
}
