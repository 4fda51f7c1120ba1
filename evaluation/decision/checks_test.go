package decision_test

import (
	"fmt"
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
