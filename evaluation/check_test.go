package evaluation_test

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/plangate/plangate/evaluation"
)

func TestATableOfChecksWidensWhatEachFindingCallsFor(t *testing.T) {
	own := evaluation.Comparison{Plan: evaluation.Around(10, 1), Difference: evaluation.Around(-2, 1)}
	relaxed := &evaluation.Comparison{Plan: evaluation.Around(13, 1), Difference: evaluation.Around(1, 1)}
	widePlan, wideDifference := evaluation.Interval{Value: 10, Lower: 9, Upper: 14}, evaluation.Interval{Value: -2, Lower: -3, Upper: 2}
	for name, c := range map[string]struct {
		finding evaluation.Finding
		want    evaluation.Comparison
		checks  []evaluation.Check
	}{
		"not applicable": {want: own},
		"passed":         {evaluation.Finding{Passed: true, Seen: "Seen."}, own, []evaluation.Check{{Name: "A", Passed: true, Message: "Seen."}}},
		"passed with a doubt": {
			evaluation.Finding{Passed: true, Seen: "Seen.", Relaxed: relaxed}, evaluation.Comparison{Plan: own.Plan, Difference: wideDifference},
			[]evaluation.Check{{Name: "A", Passed: true, Message: "Seen."}},
		},
		"failed": {
			evaluation.Finding{Seen: "Seen.", Remedy: "Do.", Relaxed: relaxed}, evaluation.Comparison{Plan: widePlan, Difference: wideDifference},
			[]evaluation.Check{{Name: "A", Shift: new(3.0), Message: "Seen. Allowing for it moves the difference by +3. Do.", Seen: "Seen.", Remedy: "Do.", Upper: new(2.0)}},
		},
		"failed, from its own reference": {
			evaluation.Finding{Seen: "Seen.", Remedy: "Do.", Relaxed: relaxed, From: new(5.0)}, evaluation.Comparison{Plan: widePlan, Difference: wideDifference},
			[]evaluation.Check{{Name: "A", Shift: new(-4.0), Message: "Seen. Allowing for it moves the difference by -4. Do.", Seen: "Seen.", Remedy: "Do.", Upper: new(2.0)}},
		},
		"failed without a value": {
			evaluation.Finding{Seen: "Seen.", Remedy: "Do."}, own.Unbounded(), []evaluation.Check{{Name: "A", Message: "Seen. No bounds. Do.", Seen: "Seen.", Remedy: "Do.", Upper: new(math.Inf(1))}},
		},
	} {
		table := evaluation.CheckTable[evaluation.Finding]{Unbounded: "No bounds.", Checkers: []evaluation.Checker[evaluation.Finding]{
			{Name: "A", Run: func(f evaluation.Finding, _ context.Context) (evaluation.Finding, error) { return f, nil }},
		}}
		got, checks, err := table.Run(t.Context(), c.finding, own, own.Difference.Value)
		if err != nil || got != c.want || !reflect.DeepEqual(checks, c.checks) {
			t.Errorf("%s: %+v with %+v and the error %v", name, got, checks, err)
		}
	}
}

func TestAFurtherDemandHoldsAPlanAndLeavesItsInterval(t *testing.T) {
	own := evaluation.Comparison{Difference: evaluation.Around(-2, 1)}
	finding := func(name string, f evaluation.Finding) evaluation.Checker[int] {
		f.Seen = "Seen."
		return evaluation.Checker[int]{Name: name, Run: func(int, context.Context) (evaluation.Finding, error) { return f, nil }}
	}
	rival, never := finding("rival", evaluation.Finding{Required: new(evaluation.Around(4, 1))}), finding("never", evaluation.Finding{Required: evaluation.NoPass()})
	wide := finding("wide", evaluation.Finding{Relaxed: &evaluation.Comparison{Difference: evaluation.Around(0, 1)}})
	for _, c := range []struct {
		checkers         []evaluation.Checker[int]
		tolerance, upper float64
		obstacle         string
	}{
		{[]evaluation.Checker[int]{rival}, 0, -1, "rival"},
		{[]evaluation.Checker[int]{rival}, 6, -1, ""},
		{[]evaluation.Checker[int]{rival, wide}, 0, 1, "wide"},
		{[]evaluation.Checker[int]{wide, rival}, 2, 1, "rival"},
		{[]evaluation.Checker[int]{wide, never, rival}, 1e9, 1, "never"},
	} {
		got, checks, _ := evaluation.CheckTable[int]{Checkers: c.checkers}.Run(t.Context(), 0, own, -2)
		var name string
		if obstacle := evaluation.Obstacle(checks, c.tolerance); obstacle != nil {
			name = obstacle.Name
		}
		passes := evaluation.Decide(got.Difference, c.tolerance, checks...) == evaluation.Favourable
		if name != c.obstacle || got.Difference.Upper != c.upper || passes != (name == "") {
			t.Errorf("%+v: held by %q, with %+v", c, name, got.Difference)
		}
	}
}
