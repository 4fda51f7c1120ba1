package decision_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// event is a row with a reward, a propensity and the plan's probability.
func event(reward, propensity, score float64) decision.Row {
	return decision.Row{Reward: reward, Propensity: propensity, Scores: [2]float64{score}}
}

func times(count int, rows ...decision.Row) decision.Rows { return slices.Repeat(rows, count) }

// episode has weight 1 at each step.
func episode(propensity float64, rewards ...float64) (rows decision.Rows) {
	for t, reward := range rewards {
		rows = append(rows, event(reward, propensity, propensity))
		rows[t].Continues = t > 0
	}
	return rows
}

// anySize is a scored plan that no log is too short for.
func anySize(method decision.Method) decision.Problem {
	return decision.Problem{Plan: decision.Scored{}, Method: method, MinEffective: new(0.0)}
}

func evaluate(t *testing.T, p decision.Problem, rows decision.Rows) decision.Result {
	t.Helper()
	result, err := decision.Evaluate(t.Context(), p, rows)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func estimate(t *testing.T, p decision.Problem, rows decision.Rows) *decision.Estimate {
	t.Helper()
	result := evaluate(t, p, rows)
	if result.Estimate == nil {
		t.Fatalf("refused: %+v", *result.Certificate.Refusal)
	}
	return result.Estimate
}

func expect(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

func holds(i evaluation.Interval, truth float64) bool { return i.Lower <= truth && truth <= i.Upper }

func TestWorkedFigures(t *testing.T) {
	rows := decision.Rows{event(1, 0.5, 1), event(0, 0.5, 0), event(1, 0.25, 0.5), event(0, 0.75, 0.5)}
	expect(t, "IPS", estimate(t, anySize(decision.IPS), rows).Reward.Value, 1, 1e-12)
	expect(t, "SNIPS", estimate(t, anySize(decision.SNIPS), rows).Reward.Value, 6.0/7, 1e-12)
	expect(t, "effective samples", evaluate(t, anySize(decision.IPS), rows).Certificate.EffectiveSamples, 49.0/19, 1e-12)

	p := anySize(decision.IPS)
	p.Discount = new(0.9)
	expect(t, "the return", estimate(t, p, episode(0.5, -1, -1, 10)).Reward.Value, 6.2, 1e-12)
	for _, method := range []decision.Method{decision.IPS, decision.SNIPS} {
		p.Method = method
		expect(t, "the mean of two lengths", estimate(t, p, append(episode(0.5, 1), episode(0.5, 1, 1, 1)...)).Reward.Value, 1.855, 1e-12)
	}
}

func TestSNIPSOfAConstantRewardHasNoErrorAndNoFalseConfidence(t *testing.T) {
	p, rows := anySize(decision.SNIPS), append(times(10, event(1, 0.5, 0.9)), times(10, event(1, 0.5, 0.1))...)
	got := evaluate(t, p, rows)
	expect(t, "SNIPS", got.Estimate.Reward.Value, 1, 1e-12)
	expect(t, "its standard error", got.Estimate.StandardError, 0, 1e-12)
	if got.Verdict(0.01) != evaluation.Inconclusive || !strings.Contains(got.Warnings[0], "reward.min") {
		t.Errorf("%+v, %q", got.Estimate, got.Warnings)
	}
}

func TestLongEpisodesNeitherUnderflowNorGetPadded(t *testing.T) {
	got := evaluate(t, anySize(decision.Auto), episode(0.1, slices.Repeat([]float64{1}, 400)...))
	expect(t, "the largest weight", got.Certificate.Weights.Max, 1, 0)
	expect(t, "the return", got.Estimate.Reward.Value, 400, 1e-9)

	rows := append(times(100_000, event(1, 0.5, 0.5)), episode(0.5, slices.Repeat([]float64{2}, 100_000)...)...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	expect(t, "the mean return", estimate(t, anySize(decision.Auto), rows).Reward.Value, 300_000.0/100_001, 1e-9)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 100<<20 {
		t.Errorf("allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}

func TestABadRowIsNamedWithItsLikelyCause(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		row   decision.Row
		field string
		hint  string
	}{
		{event(1, 0, 0.5), rowblock.FieldPropensity, "is 0"},
		{event(1, nan, 0.5), rowblock.FieldPropensity, "empty"},
		{event(1, -0.69, 0.5), rowblock.FieldPropensity, "log-probabilities"},
		{event(1, 50, 0.5), rowblock.FieldPropensity, "percentages"},
		{event(1, 0.5, 50), rowblock.FieldPlanScore, "percentages"},
		{event(5, 0.5, 0.5), rowblock.FieldReward, "outside the stated range"},
		{event(nan, 0.5, 0.5), rowblock.FieldReward, "not read as 0"},
	} {
		p := anySize(decision.Auto)
		p.Max, c.row.Line = new(1.0), 7
		_, err := decision.Evaluate(t.Context(), p, decision.Rows{event(1, 0.5, 0.5), c.row})
		if got, ok := errors.AsType[*evaluation.RowError](err); !ok || got.Line != 7 || got.Field != c.field || !strings.Contains(got.Problem, c.hint) {
			t.Errorf("%+v gives %v, want %s and %q", c.row, err, c.field, c.hint)
		}
	}
}

func inContext(context string, rows decision.Rows) decision.Rows {
	for i := range rows {
		rows[i].Context = []string{context}
	}
	return rows
}

func TestWeightsThatCannotBeRightAreRefused(t *testing.T) {
	sound := times(500, event(1, 0.5, 0.9), event(0, 0.5, 0.1))
	for name, c := range map[string]struct {
		rows    decision.Rows
		reason  evaluation.Reason
		context []string
		names   string
	}{
		"a logger with no choice": {rows: times(100, event(1, 1, 0.5)), reason: evaluation.MissingSupport},
		"a plan of zeros":         {rows: times(3, event(1, 0.5, 0)), reason: evaluation.MissingSupport},
		"a third action":          {rows: times(500, event(1, 0.5, 0.4), event(0, 0.5, 0.3)), reason: evaluation.MissingSupport},
		"the plan's favourite":    {rows: times(500, event(1, 0.5, 0.9)), reason: evaluation.WrongProbabilities},
		"one heavy row":           {rows: append(slices.Clone(sound), event(1, 1e-6, 0.5)), reason: evaluation.TooFewEffectiveSamples},
		"one context of many rows": {
			rows:   slices.Concat(inContext("low", times(20, sound...)), inContext("high", times(30, event(1, 1, 0.2)))),
			reason: evaluation.MissingSupport, context: []string{"risk"}, names: "risk=high",
		},
	} {
		got := evaluate(t, decision.Problem{Plan: decision.Scored{}, Context: c.context}, c.rows).Certificate.Refusal
		if got == nil || got.Reason != c.reason || !strings.Contains(got.Finding, c.names) {
			t.Errorf("%s: %+v, want %s", name, got, c.reason)
		}
	}
}

func TestTheCertificateReadsNoReward(t *testing.T) {
	rows := bandit(2000, 1, 0.3, 0.6)
	want := evaluate(t, anySize(decision.Auto), rows).Certificate
	for i := range rows {
		rows[i].Reward = float64(i)
	}
	if got := evaluate(t, anySize(decision.Auto), rows).Certificate; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%+v, want %+v", got, want)
	}
}

// bandit logs a logger that takes action a a fifth of the time, scored for a plan that takes it four
// fifths of the time. The actions earn 1 with the given chances.
func bandit(count int, seed uint64, a, b float64) (rows decision.Rows) {
	random := rand.New(rand.NewPCG(seed, 1))
	for range count {
		row, chance := event(0, 0.8, 0.2), b
		if row.Action = "b"; random.Float64() < 0.2 {
			row, chance = event(0, 0.2, 0.8), a
			row.Action = "a"
		}
		if random.Float64() < chance {
			row.Reward = 1
		}
		row.ModelReward, row.ModelValue = 0.5, 0.5
		rows = append(rows, row)
	}
	return rows
}

func TestEveryMethodHoldsTheTruthEvenWhenClipped(t *testing.T) {
	rows := bandit(40000, 1, 0.9, 0.2)
	for _, method := range []decision.Method{decision.IPS, decision.SNIPS, decision.DR, decision.SNDR, decision.Switch, decision.Shrinkage} {
		for _, clip := range []float64{2, 1e6} {
			p := anySize(method)
			p.HasModel, p.Clip, p.Confidence = true, &clip, new(0.999)
			got := estimate(t, p, rows)
			if !holds(got.Reward, 0.76) || !holds(got.Difference, 0.76-0.34) || clip > 4 && got.Reward.HalfWidth() > 0.03 {
				t.Errorf("%s with a clip of %g: %+v", method, clip, got)
			}
		}
	}
}

func TestTheGoalMirrorsTheVerdict(t *testing.T) {
	p, rows := anySize(decision.Auto), bandit(4000, 1, 0.6, 0.4)
	for _, c := range []struct {
		goal      decision.Goal
		tolerance float64
		want      evaluation.Verdict
	}{
		{decision.Maximize, 0, evaluation.Favourable}, {decision.Maximize, -0.3, evaluation.Unfavourable},
		{decision.Minimize, 0, evaluation.Unfavourable}, {decision.Minimize, 0.3, evaluation.Favourable},
	} {
		if p.Goal = c.goal; evaluate(t, p, rows).Verdict(c.tolerance) != c.want {
			t.Errorf("%+v: %+v", c, estimate(t, p, rows).Difference)
		}
	}
}

func TestAHandfulOfRewardsGivesNoVerdict(t *testing.T) {
	rows := bandit(20000, 1, 0, 0)
	// Five failures, all of the action that the plan avoids: a normal interval would pass it.
	for i, seen := 0, 0; seen < 5; i += 2500 {
		if rows[i].Action == "b" {
			rows[i].Reward, seen = 1, seen+1
		}
	}
	p := anySize(decision.Auto)
	p.Goal = decision.Minimize
	if got := evaluate(t, p, rows); got.Verdict(0) != evaluation.Inconclusive || len(got.Warnings) == 0 || got.Estimate.EffectiveRewards > 5.01 {
		t.Errorf("%+v, %q", got.Estimate, got.Warnings)
	}
}

func TestAnEstimateOutsideTheRangeIsExplainedNotClamped(t *testing.T) {
	got := evaluate(t, anySize(decision.IPS), append(times(10, event(0, 0.5, 0.5)), event(1, 0.01, 1)))
	expect(t, "IPS", got.Estimate.Reward.Value, 100.0/11, 1e-12)
	if !strings.Contains(got.Warnings[0], "not clamped") {
		t.Errorf("%q", got.Warnings)
	}
}

func TestUnitsAreClusters(t *testing.T) {
	rows, p := bandit(2000, 1, 0.6, 0.4), anySize(decision.Auto)
	for i := range rows {
		rows[i].Unit = fmt.Sprint("user-", i)
	}
	once, copied := estimate(t, p, rows), estimate(t, p, times(9, rows...))
	expect(t, "the standard error with nine copies of each unit's row", copied.StandardError, once.StandardError, 1e-12)
}

func TestOutcomesThatAreNotInAreLeftOutAndCounted(t *testing.T) {
	young, open := event(math.NaN(), 0.5, 0.5), episode(0.5, 0, 0, 0)
	young.Pending, open[2].Unfinished = true, true
	got := evaluate(t, anySize(decision.Auto), slices.Concat(episode(0.5, 1, 2), decision.Rows{young}, open, episode(0.5, 5)))
	if got.Estimate.Baseline != 4 || got.Rows != 3 || got.PendingRows != 1 || got.UnfinishedRows != 3 || got.UnfinishedEpisodes != 1 {
		t.Errorf("%+v with the baseline %g", got, got.Estimate.Baseline)
	}
	if _, err := decision.Evaluate(t.Context(), anySize(decision.Auto), decision.Rows{young}); !errors.Is(err, evaluation.ErrNoRows) {
		t.Errorf("with only young rows: %v", err)
	}
}

func TestAGrowingLogWithBoundsGetsTheExactInterval(t *testing.T) {
	// With weights of 1, both sums of squares are 0, and each bound is the boundary at 0 over the rows.
	p := anySize(decision.IPS)
	p.Growing, p.Min, p.Max = true, new(10.0), new(12.0)
	got := estimate(t, p, times(50, event(10, 0.5, 0.5), event(12, 0.5, 0.5)))
	expect(t, "the upper bound", got.Difference.Upper, 2*5.02923462097/100, 1e-9)
	// With weights of 0 and 2 and the best reward, D is ±1.
	for rows, want := range map[int]float64{100: 37.5335555842, 1e6: 4527.663568} {
		got := estimate(t, p, times(rows/2, event(12, 0.5, 1), event(12, 0.5, 0)))
		expect(t, "the boundary", -got.Difference.Lower*float64(rows)/2, want, 1e-8*want)
	}
}

func TestFollowingTheAdviceGivesACertificate(t *testing.T) {
	p, rows := decision.Problem{Plan: decision.Scored{}}, bandit(200, 1, 0.5, 0.5)
	first := evaluate(t, p, rows)
	advice := first.Advice(0)
	if first.Certificate.Certified() || advice.Step == 0 {
		t.Fatalf("%+v, with the advice %+v", first.Certificate, advice)
	}
	if got := evaluate(t, p, bandit(advice.Samples, 2, 0.5, 0.5)).Certificate; !got.Certified() {
		t.Errorf("on %d rows: %+v", advice.Samples, got.Refusal)
	}
	for i, r := range rows {
		rows[i].Scores[0] = (1-advice.Step)*r.Propensity + advice.Step*r.Scores[0]
	}
	if got := evaluate(t, p, rows).Certificate; !got.Certified() {
		t.Errorf("at a step of %g: %+v", advice.Step, got.Refusal)
	}
}
