package decision_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation/decision"
)

func TestLongLabelsThatDifferAtTheirEndsGiveTheResultOfShortOnes(t *testing.T) {
	sum := func(prefix string) (*decision.Estimate, int) {
		a, b, free, paid := prefix+"a", prefix+"b", prefix+"free", prefix+"paid"
		p := decision.Problem{Context: []string{"tier"}, Plan: decision.Table{Entries: []decision.Entry{
			{When: map[string]string{"tier": free}, Action: a}, {Probabilities: map[string]float64{a: 0.2, b: 0.8}},
		}}}
		var rows decision.Rows
		for i := range 1000 {
			rows = append(rows, decision.Row{
				Reward: float64(i % 4), Propensity: 0.5, Action: []string{a, b}[i%2], Permitted: []string{a, b}, Context: []string{[]string{free, paid}[i/2%2]},
			})
		}
		tally, err := decision.Sum(t.Context(), p, rows)
		if err == nil {
			tally, err = tally.Join(tally)
		}
		if err != nil {
			t.Fatal(err)
		}
		result, err := tally.Evaluate(t.Context())
		if err != nil || result.Estimate == nil {
			t.Fatal(result, err)
		}
		return result.Estimate, tally.Bytes()
	}
	want, least := sum("")
	if got, bytes := sum(strings.Repeat("é", 10_000)); !reflect.DeepEqual(got, want) || bytes > least+5000 {
		t.Errorf("got %+v in %d bytes, want %+v in about %d", got, bytes, want, least)
	}
}
