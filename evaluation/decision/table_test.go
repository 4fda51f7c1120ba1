package decision_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// probability reads a table's probability of an action off the weight of one row.
func probability(t *testing.T, table decision.Table, tier, action string, permitted ...string) float64 {
	t.Helper()
	p := decision.Problem{Plan: table, Context: []string{"tier"}}
	row := decision.Row{Propensity: 0.5, Action: action, Context: []string{tier}, Permitted: permitted}
	return evaluate(t, p, decision.Rows{row}).Certificate.Weights.Mean / 2
}

func TestATableGivesEachActionItsProbability(t *testing.T) {
	greedy := decision.Table{Entries: []decision.Entry{{Action: "small"}}, Epsilon: 0.2, Actions: []string{"large"}}
	byTier := decision.Table{Entries: []decision.Entry{
		{Action: "small"},
		{When: map[string]string{"tier": "paid"}, Probabilities: map[string]float64{"large": 0.6, "medium": 0.3, "small": 0.1}},
	}}
	for what, c := range map[string][2]float64{
		"the greedy action":                {probability(t, greedy, "", "small"), 0.9},
		"the other":                        {probability(t, greedy, "", "large"), 0.1},
		"one of four permitted":            {probability(t, greedy, "", "x", "small", "x", "y", "z"), 0.05},
		"the only one permitted":           {probability(t, greedy, "", "small", "small"), 1},
		"the default row":                  {probability(t, byTier, "free", "small"), 1},
		"a row after the default":          {probability(t, byTier, "paid", "large"), 0.6},
		"a share of the permitted actions": {probability(t, byTier, "paid", "medium", "medium", "small"), 0.75},
		"a label that looks like an index": {probability(t, byTier, "paid", "0"), 0},
	} {
		expect(t, what, c[0], c[1], 1e-12)
	}
}

func TestATableEqualsItsScoresAndCanBeTheBaseline(t *testing.T) {
	rows := bandit(4000, 1, 0.6, 0.4)
	table := func(a float64) decision.Table {
		return decision.Table{Entries: []decision.Entry{{Probabilities: map[string]float64{"a": a, "b": 1 - a}}}}
	}
	scored := estimate(t, decision.Problem{Plan: decision.Scored{}}, rows)
	got := estimate(t, decision.Problem{Plan: table(0.8), Baseline: table(0.2)}, rows)
	expect(t, "the difference", got.Difference.Value, scored.Difference.Value, 1e-12)
	expect(t, "its lower bound", got.Difference.Lower, scored.Difference.Lower, 1e-12)
}

func TestAnActionThatTheLoggerNeverTookIsNamed(t *testing.T) {
	rows := slices.Concat(inContext("low", bandit(4000, 1, 0.5, 0.5)), inContext("high", bandit(100, 2, 0.5, 0.5)))
	p := decision.Problem{Context: []string{"risk"}, Plan: decision.Table{Entries: []decision.Entry{
		{Action: "b"},
		{When: map[string]string{"risk": "high"}, Probabilities: map[string]float64{"b": 0.99, "escalate": 0.01}},
	}}}
	got := evaluate(t, p, rows).Certificate.Refusal
	if got == nil || got.Reason != evaluation.MissingSupport || !strings.Contains(got.Finding, "risk=high") || !strings.Contains(got.Finding, `"escalate"`) {
		t.Errorf("%+v", got)
	}
}

func TestARowThatATableCannotAnswerIsAnError(t *testing.T) {
	paid := decision.Table{Entries: []decision.Entry{{When: map[string]string{"tier": "paid"}, Action: "large"}}}
	for field, row := range map[string]decision.Row{
		rowblock.FieldContext:   {Action: "large", Context: []string{"free"}},
		rowblock.FieldPermitted: {Action: "small", Context: []string{"paid"}, Permitted: []string{"small"}},
		rowblock.FieldAction:    {Action: "small", Context: []string{"paid"}, Permitted: []string{"large"}},
	} {
		row.Propensity = 0.5
		_, err := decision.Evaluate(t.Context(), decision.Problem{Plan: paid, Context: []string{"tier"}}, decision.Rows{row})
		if got, ok := errors.AsType[*evaluation.RowError](err); !ok || got.Field != field {
			t.Errorf("error is %v, want one for %s", err, field)
		}
	}
}

func TestABadProblemIsNamedByItsField(t *testing.T) {
	entries := func(e ...decision.Entry) decision.Table { return decision.Table{Entries: e} }
	for field, p := range map[string]decision.Problem{
		"plan.decision.table[0].probabilities": {Plan: entries(decision.Entry{Probabilities: map[string]float64{"a": 0.5, "b": 0.4}})},
		"plan.decision.table[1].when":          {Plan: entries(decision.Entry{Action: "a"}, decision.Entry{Action: "b"})},
		"baseline.decision.table":              {Plan: decision.Scored{}, Baseline: decision.Table{}},
		"method":                               {Plan: decision.Scored{}, Method: decision.DR},
		"clip":                                 {Plan: decision.Scored{}, Method: decision.Switch, HasModel: true},
		"reward.discount":                      {Plan: decision.Scored{}, Discount: new(0.0)},
		"reward.min":                           {Plan: decision.Scored{}, Min: new(1.0), Max: new(1.0)},
	} {
		if got, ok := errors.AsType[*evaluation.InputError](p.Validate()); !ok || got.Field != field {
			t.Errorf("error is %v, want one for %s", p.Validate(), field)
		}
	}
}

func TestAMisspeltContextDoesNotFallToTheDefault(t *testing.T) {
	p := decision.Problem{Context: []string{"task"}, Plan: decision.Table{Entries: []decision.Entry{
		{When: map[string]string{"task": "hrad"}, Action: "a"}, {Action: "b"},
	}}}
	got := evaluate(t, p, inContext("hard", bandit(4000, 1, 0.1, 0.9))).Certificate.Refusal
	if got == nil || got.Reason != evaluation.MissingSupport || !strings.Contains(got.Finding, "task=hrad") || !strings.Contains(got.Finding, "task=hard") {
		t.Errorf("%+v", got)
	}
}
