package decision_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
)

var allToB = decision.Table{Entries: []decision.Entry{{Action: "b"}}}

// evenSplit logs a and b as if each had half of the rows. At a place from 0 to 1, b really has a share, and leads by so much.
func evenSplit(share, lead func(place float64) float64) (rows decision.Rows) {
	const length = 20_000
	random := rand.New(rand.NewPCG(1, 5))
	for i := range length {
		r := decision.Row{Time: int64(i), Action: "a", Propensity: 0.5, Reward: random.Float64()}
		if place := float64(i) / length; random.Float64() < share(place) {
			r.Action, r.Reward = "b", r.Reward+lead(place)
		}
		rows = append(rows, r)
	}
	return rows
}

func always(value float64) func(float64) float64 { return func(float64) float64 { return value } }

func wantHeldBy(t *testing.T, got decision.Result, name string) {
	t.Helper()
	obstacle := evaluation.Obstacle(got.Checks, 0)
	if got.Verdict(0) != evaluation.Inconclusive || obstacle == nil || obstacle.Name != name || got.Advice(0).Samples != 0 {
		t.Errorf("%s with %+v and %+v, want a hold by %s", got.Verdict(0), got.Checks, got.Advice(0), name)
	}
}

func TestAReversalHoldsThePlanUnderEitherGoalAndInAnyOrder(t *testing.T) {
	for goal, sign := range map[decision.Goal]float64{decision.Maximize: 1, decision.Minimize: -1} {
		rows := evenSplit(always(0.5), func(place float64) float64 {
			if place > 0.75 {
				return -0.1 * sign
			}
			return 0.2 * sign
		})
		p := decision.Problem{Plan: allToB, Goal: goal}
		if got := evaluate(t, p, rows[:15_000]); got.Verdict(0) != evaluation.Favourable {
			t.Errorf("before the reversal: %+v", got.Checks)
		}
		rand.New(rand.NewPCG(1, 6)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		got := evaluate(t, p, rows)
		if wantHeldBy(t, got, "Drift"); !holds(got.Estimate.Difference, -0.05*sign) {
			t.Errorf("%+v lacks the difference at the end", got.Estimate.Difference)
		}
	}
}

func TestDriftThatLeavesThePlanBetterLetsItPass(t *testing.T) {
	got := evaluate(t, decision.Problem{Plan: allToB}, evenSplit(always(0.5), func(place float64) float64 { return 0.6 - 0.2*place }))
	if last := got.Checks[len(got.Checks)-1]; last.Passed || got.Verdict(0) != evaluation.Favourable {
		t.Errorf("%s with %+v", got.Verdict(0), last)
	}
}

func TestPropensitiesThatAreRightOnlyOnAverageHoldThePlan(t *testing.T) {
	rows := evenSplit(func(place float64) float64 { return 0.2 + 0.6*place }, always(0.2))
	wantHeldBy(t, evaluate(t, decision.Problem{Plan: allToB}, rows), "Propensities")
}

func TestPropensitiesThatCancelOverTheActionsAreRefused(t *testing.T) {
	// The plan gives a and c half each, so their errors leave the mean weight at 1.
	var rows decision.Rows
	for i := range 6000 {
		rows = append(rows, decision.Row{Action: "aaabbc"[i%6:][:1], Propensity: 1.0 / 3, Reward: float64(i % 2)})
	}
	plan := decision.Table{Entries: []decision.Entry{{Probabilities: map[string]float64{"a": 0.5, "c": 0.5}}}}
	got := evaluate(t, decision.Problem{Plan: plan}, rows).Certificate
	if expect(t, "the mean weight", got.Weights.Mean, 1, 1e-9); got.Certified() || !strings.Contains(got.Refusal.Finding, `"a" was logged 1.5 times`) {
		t.Errorf("%+v", got.Refusal)
	}
}

func TestAFairSplitByUserIsSeldomRefused(t *testing.T) {
	const logs = 400
	for _, users := range []int{20, 100} {
		refused := 0
		for seed := range uint64(logs) {
			random, rows := rand.New(rand.NewPCG(seed, 7)), decision.Rows{}
			for user := range users {
				r := decision.Row{Unit: fmt.Sprint("user-", user), Action: "ab"[random.IntN(2):][:1], Propensity: 0.5, Reward: random.Float64()}
				rows = append(rows, times(2000/users, r)...)
			}
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			if !evaluate(t, decision.Problem{Plan: allToB}, rows).Certificate.Certified() {
				refused++
			}
		}
		if t.Logf("%d users: %d of %d refused", users, refused, logs); refused >= logs/100 {
			t.Errorf("%d of %d splits of %d users were refused", refused, logs, users)
		}
	}
}

func TestAnUnseenOutcomeCanReachTheStatedBounds(t *testing.T) {
	rows, p := evenSplit(always(0.5), always(-0.05)), decision.Problem{Plan: allToB, Goal: decision.Minimize}
	if got := evaluate(t, p, rows); got.Verdict(0) != evaluation.Favourable {
		t.Errorf("without bounds: %+v", got.Estimate)
	}
	// One more row of 1000 in 10,000 would undo the lead twice over.
	p.Max = new(1000.0)
	if got := evaluate(t, p, rows); got.Verdict(0) != evaluation.Inconclusive {
		t.Errorf("with bounds: %+v", got.Estimate)
	}
}

func TestAScoredPlansShortfallCountsThoughChanceExplainsIt(t *testing.T) {
	got := estimate(t, anySize(decision.SNIPS), times(200, event(1, 0.5, 0.97), event(0, 0.5, 0)))
	// The plan's 3 % outside the log may earn 0.
	if got.MissingShare < 0.03 || got.Reward.Lower > 0.97 {
		t.Errorf("%+v", got)
	}
}

// routed logs 4,000 true propensities. At a place from 0 to 1, logger draws a task, b's probability and the action.
// On task 0, b leads by 25 points, and on task 1 it trails by 30.
func routed(seed uint64, logger func(random *rand.Rand, place float64) (task int, share float64, toB bool)) (rows decision.Rows) {
	const length = 4000
	random := rand.New(rand.NewPCG(seed, 8))
	for i := range length {
		task, share, toB := logger(random, float64(i)/length)
		r, mean := decision.Row{Time: int64(i), Action: "a", Propensity: 1 - share}, [2]float64{0.4, 0.7}[task]
		if toB {
			r.Action, r.Propensity, mean = "b", share, [2]float64{0.65, 0.4}[task]
		}
		r.Reward = math.Floor(random.Float64() + mean)
		rows = append(rows, r)
	}
	return rows
}

func TestALoggersChangeIsSeenInItsPropensitiesAndASteadyOneIsLeftAlone(t *testing.T) {
	const logs = 100
	// byTask gives b a share on each task, which changes at some places. A quarter of the rows, give or take a swing, have task 1.
	byTask := func(days float64, shares func(place float64) [2]float64) func(*rand.Rand, float64) (int, float64, bool) {
		return func(random *rand.Rand, place float64) (int, float64, bool) {
			task := int(random.Float64() + 0.25 + 0.2*math.Sin(2*math.Pi*days*place))
			return task, shares(place)[task], random.Float64() < shares(place)[task]
		}
	}
	late := func(before, after [2]float64) func(float64) [2]float64 {
		return func(place float64) [2]float64 { return [2][2]float64{before, after}[int(place+0.1)] }
	}
	even, learned, user, kept := [2]float64{0.3, 0.3}, [2]float64{0.95, 0.05}, -1, false
	for name, c := range map[string]struct {
		logger          func(*rand.Rand, float64) (int, float64, bool)
		changed, beaten bool
	}{
		"learned the tasks":  {byTask(0, late(even, learned)), true, true},
		"traded two actions": {byTask(0, late(even, [2]float64{0.7, 0.7})), true, false},
		"steady":             {byTask(0, late(even, even)), false, false},
		"steady by task":     {byTask(0, late(learned, learned)), false, false},
		"three days' mix":    {byTask(3, late(learned, learned)), false, false},
		"users keep one arm": {func(random *rand.Rand, place float64) (int, float64, bool) {
			if next := int(50 * place); next != user {
				user, kept = next, random.Float64() < 0.3
			}
			return 0, 0.3, kept
		}, false, false},
	} {
		seen, passed := 0, 0
		for seed := range uint64(logs) {
			got := evaluate(t, decision.Problem{Plan: allToB}, routed(seed, c.logger))
			if n := len(got.Checks); n > 0 && strings.Contains(got.Checks[n-1].Seen, "The propensities show") {
				seen++
			}
			if got.Verdict(0) == evaluation.Favourable {
				passed++
			}
		}
		t.Logf("%s: a change was seen in %d of %d logs, and %d passed", name, seen, logs, passed)
		if c.changed && seen < logs*95/100 || !c.changed && seen > logs*2/100 || c.beaten && passed > logs*2/100 {
			t.Errorf("%s is misjudged", name)
		}
	}
}

func TestAnExcessInOneContextExplainsTheShortfallInAnother(t *testing.T) {
	a, b := decision.Row{Action: "a", Propensity: 0.7}, decision.Row{Action: "b", Propensity: 0.3}
	rows := append(inContext("x", times(400, a, a, a, a, b)), inContext("y", times(400, a, a, a, b, b))...)
	got := evaluate(t, decision.Problem{Plan: allToB, Context: []string{"tier"}}, rows).Certificate
	if got.Certified() || got.Refusal.Reason != evaluation.WrongProbabilities || !strings.Contains(got.Refusal.Finding, "tier=y") {
		t.Errorf("%+v", got.Refusal)
	}
}
