package loop_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// tank is x' = 0.8 x + u + noise under a dithered logger, and a better plan.
func tank() loop.Problem {
	return loop.Problem{
		States: []string{"level"}, Actions: []string{"pump"}, Randomised: true,
		Plan: loop.Policy{Gain: [][]float64{{-0.6}}}, Cost: loop.Cost{Q: [][]float64{{1}}, R: [][]float64{{0.1}}},
	}
}

// tankLog logs the tank's logger on a plant that may be flawed.
func tankLog(rows int, next func(row int, x, u float64, random *rand.Rand) float64) evaluation.Blocks {
	values, x, random := []float64(nil), 0.0, seeded(1)
	for row := range rows {
		u := -0.3*x + random.NormFloat64()
		values, x = append(values, x, u), next(row, x, u, random)
	}
	return evaluation.Blocks{{Values: values}}
}

func soundTank(_ int, x, u float64, random *rand.Rand) float64 {
	return 0.8*x + u + 0.5*random.NormFloat64()
}

func failedChecks(r loop.Result) (failed []string) {
	for _, c := range r.Checks {
		if !c.Passed {
			failed = append(failed, c.Name)
		}
	}
	return failed
}

func TestEachCheckSeesItsOwnFlawAndWidensTheInterval(t *testing.T) {
	var past [6]float64
	for name, next := range map[string]func(int, float64, float64, *rand.Rand) float64{
		"Memory": func(row int, x, u float64, random *rand.Rand) float64 {
			late := past[row%6]
			past[row%6] = u
			return soundTank(row, x, u, random) + 0.3*late
		},
		"Drift": func(row int, x, u float64, random *rand.Rand) float64 {
			return soundTank(row, x, u*(1+0.5*float64(row/7000)), random)
		},
		"Linearity": func(row int, x, u float64, random *rand.Rand) float64 {
			return soundTank(row, x, 2*math.Tanh(u), random)
		},
		"Noise": func(_ int, x, u float64, random *rand.Rand) float64 {
			return 0.8*x + u + 0.3*math.Hypot(1, u)*random.NormFloat64()
		},
	} {
		p, log := tank(), tankLog(8000, next)
		p.Method = loop.Model
		checked := evaluate(t, p, log)
		p.Unchecked = true
		unchecked := estimate(t, p, log)
		if !slices.Contains(failedChecks(checked), name) {
			t.Errorf("%s did not fail: %v did", name, failedChecks(checked))
		}
		if e := checked.Estimate; e.Cost.Value != unchecked.Cost.Value || !(e.Cost.HalfWidth() > unchecked.Cost.HalfWidth()) {
			t.Errorf("%s: checked %+v, unchecked %+v", name, e.Cost, unchecked.Cost)
		}
	}
}

func TestASoundPlantPassesEveryCheck(t *testing.T) {
	for name, p := range everyMethod() {
		// Dither is about the plan: an open-loop schedule is no better than the logger without its dither.
		got := evaluate(t, p, sample(t, p, 18000, 1))
		if failed := failedChecks(got); len(got.Checks) < 7 || failed != nil && (!strings.Contains(name, "open-loop") || !slices.Equal(failed, []string{"Dither"})) || got.Estimate.History != 0 {
			t.Errorf("%s: %d checks, of which %v failed; history %d", name, len(got.Checks), failedChecks(got), got.Estimate.History)
		}
	}
}

func TestHistoryIsChosenToHoldADelay(t *testing.T) {
	var queue [2]float64
	log := tankLog(20000, func(row int, x, u float64, random *rand.Rand) float64 {
		u, queue[row%2] = queue[row%2], u
		return 0.5*x + u + 0.5*random.NormFloat64()
	})
	p := tank()
	p.Plan, p.Cost.R = loop.Policy{}, nil
	// With no action, x is an autoregression of variance 0.25 / (1 − 0.25).
	if got := evaluate(t, p, log); got.Estimate.History != 2 || failedChecks(got) != nil || !holds(got.Estimate.Cost, 1.0/6) {
		t.Errorf("%+v, with %v failed", got.Estimate, failedChecks(got))
	}
	if p.History = new(0); !slices.Contains(failedChecks(evaluate(t, p, log)), "Memory") {
		t.Error("a stated history of 0 hides the delay")
	}
}

func TestALongLogOverrulesTheHistoryOfItsHead(t *testing.T) {
	previous := 0.0
	log := tankLog(200000, func(row int, x, u float64, random *rand.Rand) float64 {
		next := soundTank(row, x, u, random) + 0.2*previous*float64(min(1, row/40000))
		previous = u
		return next
	})
	if got := estimate(t, tank(), log); got.History == 0 {
		t.Errorf("%+v", got)
	}
}

func TestAStaleModelFailsAgreement(t *testing.T) {
	p := market()
	log := logged(t, p, 4000, 1)
	truth := exactCost(p, p.Plan)
	p.Method, p.ModelError, p.Plant.Noise = loop.MIS, new(0.0), [][]float64{{0.025, 0}, {0, 0.015}}
	if got := evaluate(t, p, log); !slices.Contains(failedChecks(got), "Agreement") || got.Estimate.Cost.Upper < 0.98*truth {
		t.Errorf("%+v for a cost of %g, with %v failed", got.Estimate.Cost, truth, failedChecks(got))
	}
}

func TestTransientsDoNotFlatterAPlan(t *testing.T) {
	p := market()
	p.Initial, p.Plan = &loop.Law{Mean: []float64{2, 2}}, marketLogger
	got := evaluate(t, p, loggedEpisodes(t, p, 300, 15, 1))
	if !slices.Contains(failedChecks(got), "Baseline") || !holds(got.Estimate.Difference, 0) {
		t.Errorf("the logger against itself: %+v, with %v failed", got.Estimate.Difference, failedChecks(got))
	}
}

// contextLog has a logger that offsets a demand which the plan does not see.
func contextLog(reads, moves float64) evaluation.Blocks {
	values, x, random := []float64(nil), 0.0, seeded(1)
	for range 6000 {
		demand := random.NormFloat64()
		u := -0.3*x - reads*demand + 0.5*random.NormFloat64()
		values, x = append(values, x, demand, u), 0.8*x+u+moves*demand+0.5*random.NormFloat64()
	}
	return evaluation.Blocks{{Values: values}}
}

func TestAContextThatTheLoggerReadsIsAllowedFor(t *testing.T) {
	p := tank()
	p.Context = []string{"demand"}
	got := evaluate(t, p, contextLog(0.4, 0.5))
	truth := (1 + 0.1*0.36) / 2 * 0.5 / (1 - 0.04)
	if !slices.Contains(failedChecks(got), "Context") || !holds(got.Estimate.Cost, truth) {
		t.Errorf("%+v for a cost of %g, with %v failed", got.Estimate.Cost, truth, failedChecks(got))
	}
	if l := got.LoggerCheck; l.Passed() || l.Column != `"demand"` || l.Action != "pump" {
		t.Errorf("%+v", l)
	}
}

func TestTheLoggerCheckFindsWhatItCallsDetectable(t *testing.T) {
	p := tank()
	p.Context, p.Method = []string{"demand"}, loop.MIS
	quiet := evaluate(t, p, contextLog(0, 0))
	detectable := quiet.LoggerCheck.Detectable
	// A correlation is known to about 1 / √rows, and it takes some 4 of those to show.
	if !quiet.LoggerCheck.Passed() || detectable < 3/math.Sqrt(6000) || detectable > 6/math.Sqrt(6000) {
		t.Fatalf("%+v", quiet.LoggerCheck)
	}
	loud := evaluate(t, p, contextLog(2*0.5*detectable, 0))
	if loud.LoggerCheck.Passed() || loud.Estimate == nil || !strings.Contains(strings.Join(loud.Warnings, ""), `"demand"`) {
		t.Errorf("at twice the detectable correlation: %+v, %q", loud.LoggerCheck, loud.Warnings)
	}
}

func TestAFewWildRowsAreNamedAndDoNotPassAWorsePlan(t *testing.T) {
	p, log := tank(), tankLog(8000, soundTank)
	p.Plan = loop.Policy{Gain: [][]float64{{-0.3}}, Covariance: [][]float64{{1.2}}}
	for row := 100; row < 8000; row += 800 {
		log[0].Values[2*row] = 60
	}
	if got := evaluate(t, p, log); !slices.Contains(failedChecks(got), "Outliers") || got.Verdict(0) == evaluation.Favourable {
		t.Errorf("%+v, with %v failed", got.Estimate, failedChecks(got))
	}
}

func TestAnActionLoggedOneRowLateHoldsTheGate(t *testing.T) {
	p, log := tank(), tankLog(4000, soundTank)
	p.Plan = loop.Policy{}
	for at := len(log[0].Values) - 1; at > 1; at -= 2 {
		log[0].Values[at] = log[0].Values[at-2]
	}
	if got := evaluate(t, p, log); !slices.Contains(failedChecks(got), "Timing") || got.Verdict(0) != evaluation.Inconclusive {
		t.Errorf("%+v, with %v failed", got, failedChecks(got))
	}
}

// policies has each method on the problems whose plan is a policy.
func policies() map[string]loop.Problem {
	problems := everyMethod()
	for name, p := range problems {
		if _, scheduled := p.Plan.(loop.Schedule); scheduled {
			delete(problems, name)
		}
	}
	problems["Auto"] = market()
	return problems
}

func TestNoMethodPassesAfterTheGainMoreThanDoubles(t *testing.T) {
	seeds := 1
	if calibrating {
		seeds = 5
	}
	for name, p := range policies() {
		for seed := range seeds {
			changed := p
			changed.Plant = &loop.Plant{A: p.Plant.A, B: [][]float64{{-1.7}, {-0.57}}, Noise: p.Plant.Noise}
			log := sample(t, p, 13500, seed)
			for _, b := range sample(t, changed, 4500, 100+seed) {
				if b.Tick += 13500; b.Episode > 0 {
					b.Episode += 13500 / 6
				} else {
					b.Link = evaluation.Resumes
				}
				log = append(log, b)
			}
			if got := evaluate(t, p, log); got.Verdict(0) == evaluation.Favourable {
				t.Errorf("%s, seed %d: %+v", name, seed, got.Estimate)
			}
		}
	}
}

func TestNoMethodPassesAPlanBeyondTheLimits(t *testing.T) {
	for name, p := range everyMethod() {
		log := sample(t, p, 18000, 1)
		for limit, binds := range map[float64]bool{0.25: true, 5: false} {
			p.Limits = []loop.Limit{{Action: "incentive", Max: &limit}}
			for _, refusal := range []*evaluation.Refusal{evaluate(t, p, log).Certificate.Refusal, certify(t, p, 1e6).Refusal} {
				if (refusal != nil) != binds || binds && refusal.Reason != evaluation.LimitsBind {
					t.Errorf("%s with a limit of %g: %+v", name, limit, refusal)
				}
			}
		}
	}
}

func TestAPlanOutsideTheLoggedRangeNeedsStatedLimits(t *testing.T) {
	p, log := tank(), tankLog(50000, soundTank)
	p.Plan = loop.Policy{Gain: [][]float64{{-0.3}}, Offset: []float64{12}}
	if got := evaluate(t, p, log).Certificate.Refusal; got == nil || got.Reason != evaluation.MissingSupport {
		t.Errorf("%+v", got)
	}
	if p.Limits = []loop.Limit{{Action: "pump", Min: new(-50.0), Max: new(50.0)}}; evaluate(t, p, log).Verdict(0) != evaluation.Unfavourable {
		t.Errorf("with limits: %+v", evaluate(t, p, log).Certificate.Refusal)
	}
}

func TestABaselinePlanIsEvaluatedByTheSameMethod(t *testing.T) {
	for name, p := range everyMethod() {
		p.Baseline, p.ModelError, p.Confidence = loop.Policy{Gain: marketLogger.Gain, Offset: marketLogger.Offset}, new(0.0), new(0.999)
		got, baseline := estimate(t, p, sample(t, p, 60000, 1)), exactCost(p, p.Baseline)
		if !holds(got.Difference, exactCost(p, p.Plan)-baseline) || !near(got.Baseline, baseline, 0.25) {
			t.Errorf("%s: %+v from %g, exactly %g from %g", name, got.Difference, got.Baseline, exactCost(p, p.Plan)-baseline, baseline)
		}
	}
	p := market()
	p.Baseline = loop.Policy{Gain: [][]float64{{-1, 0}}}
	if got := evaluate(t, p, logged(t, p, 4000, 1)); got.Verdict(0) != evaluation.Infeasible || !strings.Contains(got.Certificate.Refusal.Finding, "baseline") {
		t.Errorf("against a diverging baseline: %+v", got)
	}
}

func TestTheShareOfAGainThatIsOnlyDither(t *testing.T) {
	p := market()
	quiet := loop.Policy{Gain: marketLogger.Gain, Offset: marketLogger.Offset}
	logger := exactCost(p, p.Logger)
	want := (logger - exactCost(p, quiet)) / (logger - exactCost(p, p.Plan))
	if got := estimate(t, p, logged(t, p, 100000, 1)).DitherShare; got == nil || !near(*got, want, 0.02) {
		t.Errorf("share is %v, want %g", got, want)
	}
}
