package loop_test

import (
	"context"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

func withDither(p loop.Problem, variance float64) loop.Problem {
	p.Logger = loop.Policy{Gain: marketLogger.Gain, Offset: marketLogger.Offset, Covariance: [][]float64{{variance}}}
	return p
}

// A refusal is a problem that its logs cannot evaluate, with the logs' length and the kinds of advice due.
type refusal struct {
	problem loop.Problem
	rows    int
	due     string
}

func refusals() map[string]refusal {
	wide, long, windows, bold := market(), episodic(), market(), market()
	wide.Method, wide.Plan = loop.MIS, loop.Policy{Gain: marketLogger.Gain, Covariance: [][]float64{{0.7}}}
	long.Method, long.Horizon, long.Plan = loop.PDIS, 30, loop.Policy{Gain: marketLogger.Gain, Covariance: [][]float64{{0.4}}}
	windows.Horizon = 500
	bold.Plan = loop.Policy{Gain: [][]float64{{3.2, 1}}}
	return map[string]refusal{
		"short log":         {market(), 60, "samples"},
		"tiny log":          {market(), 8, "samples"},
		"faint dither":      {withDither(market(), 0.0005), 4000, "dither step"},
		"no dither":         {withDither(market(), 0), 4000, "dither"},
		"infinite variance": {wide, 4000, "dither method"},
		"long horizon":      {long, 31000, "samples horizon method"},
		"few windows":       {windows, 4000, "samples horizon"},
		"unstable plan":     {bold, 4000, "step"},
	}
}

// follow takes each piece of the advice on a refusal, and gives the results by kind. The logs are made by the
// true plant and logger, and evaluated with the stated plant, which may be nil.
func (c refusal) follow(t *testing.T, stated *loop.Plant) map[string]loop.Result {
	t.Helper()
	run := func(p loop.Problem, log evaluation.Blocks) loop.Result {
		p.Plant = stated
		return evaluate(t, p, log)
	}
	log := sample(t, c.problem, c.rows, 1)
	first := run(c.problem, log)
	if first.Certificate.Certified() {
		t.Fatal("there is no refusal")
	}
	advice, followed := first.Advice(0), map[string]loop.Result{}
	if rows := advice.Samples + 1; advice.Samples > 0 && advice.Samples < 1e6 {
		if c.problem.Method == loop.PDIS {
			rows *= c.problem.Horizon + 1
		}
		followed["samples"] = run(c.problem, sample(t, c.problem, rows, 2))
	}
	if advice.Dither != nil {
		p := withDither(c.problem, advice.Dither[0]*advice.Dither[0])
		followed["dither"] = run(p, sample(t, p, c.rows, 2))
		if cost := exactCost(p, p.Logger) - exactCost(p, c.problem.Logger); stated != nil && p.Horizon == 0 && !near(*advice.DitherCost, cost, 1e-6) {
			t.Errorf("the dither costs %g, not %g", cost, *advice.DitherCost)
		}
	}
	if p := c.problem; advice.Horizon > 0 {
		p.Horizon = advice.Horizon
		followed["horizon"] = run(p, log)
	}
	if p := c.problem; advice.Method != "" {
		p.Method = loop.Method(advice.Method)
		followed["method"] = run(p, log)
	}
	if p := c.problem; advice.Step > 0 {
		p.Plan = *first.Stepped
		followed["step"] = run(p, log)
	}
	return followed
}

func TestFollowingEachKindOfAdviceGivesACertificate(t *testing.T) {
	for name, c := range refusals() {
		t.Run(name, func(t *testing.T) {
			if c.problem.Method == loop.PDIS {
				onlyWhenCalibrating(t) // The samples advised are millions of rows.
			}
			for _, stated := range []*loop.Plant{c.problem.Plant, nil} {
				followed := c.follow(t, stated)
				for kind, result := range followed {
					if !result.Certificate.Certified() {
						t.Errorf("after the advice on %s: %+v", kind, result.Certificate.Refusal)
					}
				}
				for kind := range strings.FieldsSeq(c.due) {
					if _, ok := followed[kind]; !ok {
						t.Errorf("no advice on %s", kind)
					}
				}
			}
		})
	}
}

func TestTheRowsAdvisedGiveAVerdictOnFourLogsInFive(t *testing.T) {
	p := market()
	// A plan about 4 % better than the logger.
	p.Plan = loop.Policy{Gain: marketLogger.Gain, Offset: marketLogger.Offset, Covariance: [][]float64{{0.232}}}
	advised, decided := 0, 0
	for seed := 0; advised < 60; seed++ {
		first := evaluate(t, p, logged(t, p, 2000, seed))
		if first.Verdict(0) != evaluation.Inconclusive {
			continue
		}
		// Fewer rows than advised can only do worse, and keep the test quick.
		if advised++; evaluate(t, p, logged(t, p, max(100, min(first.Advice(0).Samples, 150_000)), 1000+seed)).Verdict(0) == evaluation.Favourable {
			decided++
		}
	}
	if t.Logf("%d of %d", decided, advised); decided < advised*4/5 {
		t.Error("want four in five")
	}
}

func TestTheRowsThatDesignAsksForGiveAVerdict(t *testing.T) {
	p := market()
	p.Plan = loop.Policy{Gain: [][]float64{{0.35, 0.2}}, Offset: []float64{0.1}}
	p.Baseline = loop.Policy{Gain: marketLogger.Gain, Offset: marketLogger.Offset}
	levels, err := loop.Design(t.Context(), p, nil, 0)
	if err != nil || len(levels) != 6 {
		t.Fatal(levels, err)
	}
	level := levels[2]
	dithered := withDither(p, level.Dither*level.Dither)
	if want := exactCost(p, dithered.Logger) - exactCost(p, p.Baseline); !near(level.Cost, want, 1e-6) || levels[0].Rows <= level.Rows {
		t.Errorf("%+v, where the third dither costs %g", levels, want)
	}
	decided := 0
	for seed := range 100 {
		if evaluate(t, dithered, logged(t, dithered, level.Rows, seed)).Verdict(0) == evaluation.Favourable {
			decided++
		}
	}
	if t.Logf("%+v: %d of 100", level, decided); decided < 70 {
		t.Error("want about 80")
	}
}

func TestADraftRecoversTheLoopAndGetsAVerdict(t *testing.T) {
	p := market()
	log := logged(t, p, 50000, 1)
	d, err := loop.NewDraft(t.Context(), p.States, nil, p.Actions, log)
	if err != nil || d.Refusal != nil {
		t.Fatal(d.Refusal, err)
	}
	for _, pair := range [][2]float64{
		{d.Plant.A[1][0], 0.25}, {d.Plant.B[0][0], -0.6}, {d.Plant.Offset[0], 0}, {d.Plant.Noise[0][0], 0.05},
		{d.Logger.Gain[0][1], 0.2}, {d.Logger.Offset[0], 0.1}, {d.Logger.Covariance[0][0], 0.25},
	} {
		if math.Abs(pair[0]-pair[1]) > 0.015 {
			t.Errorf("%g for %g in %+v", pair[0], pair[1], d)
		}
	}
	p.Plant, p.Logger, p.Plan, p.Cost = d.Plant, d.Logger, d.Plan, d.Cost
	if got := evaluate(t, p, log); got.Verdict(0) != evaluation.Favourable {
		t.Errorf("%+v", got)
	}
	if d, _ = loop.NewDraft(t.Context(), p.States, nil, p.Actions, logged(t, withDither(market(), 0), 1000, 1)); d.Refusal.Reason != evaluation.NoExcitation {
		t.Errorf("without dither: %+v", d.Refusal)
	}
}

// A countedLog counts its scans.
type countedLog struct {
	evaluation.Blocks
	scans int
}

func (l *countedLog) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	l.scans++
	return l.Blocks.Scan(ctx, visit)
}

func TestACacheServesOtherPlansAndCostsWithoutAScan(t *testing.T) {
	p := market()
	log, cache := &countedLog{Blocks: logged(t, p, 50000, 1)}, &loop.Cache{}
	for i, horizon := range []int{0, 0, 4, 4} {
		p.Plan, p.Horizon = loop.Policy{Gain: [][]float64{{0.5 + 0.1*float64(i), 0.3}}}, horizon
		p.Cost.R = [][]float64{{0.1 * float64(min(i, 2))}}
		before := log.scans
		got, err := cache.Evaluate(t.Context(), p, log)
		if err != nil || i%2 == 1 && log.scans != before || !reflect.DeepEqual(got, evaluate(t, p, log.Blocks)) {
			t.Errorf("evaluation %d took %d scans, and gave %+v, %v", i, log.scans-before, got.Estimate, err)
		}
	}
}
