package evaluation_test

import (
	"context"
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
			[]evaluation.Check{{Name: "A", Shift: new(3.0), Message: "Seen. Allowing for it moves the difference by +3. Do."}},
		},
		"failed, from its own reference": {
			evaluation.Finding{Seen: "Seen.", Remedy: "Do.", Relaxed: relaxed, From: new(5.0)}, evaluation.Comparison{Plan: widePlan, Difference: wideDifference},
			[]evaluation.Check{{Name: "A", Shift: new(-4.0), Message: "Seen. Allowing for it moves the difference by -4. Do."}},
		},
		"failed without a value": {
			evaluation.Finding{Seen: "Seen.", Remedy: "Do."}, own.Unbounded(), []evaluation.Check{{Name: "A", Message: "Seen. No bounds. Do."}},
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
