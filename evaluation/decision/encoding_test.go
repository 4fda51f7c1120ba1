package decision_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/plangate/plangate/evaluation/decision"
)

// encodedSums are those of episodes of two steps, for a table and a scored baseline.
func encodedSums(t *testing.T, units ...string) (decision.Problem, []byte) {
	t.Helper()
	p := decision.Problem{Context: []string{"site"}, MinEffective: new(0.0), Baseline: decision.Scored{},
		Plan: decision.Table{Entries: []decision.Entry{{Probabilities: map[string]float64{"a": 0.5, "b": 0.5}}}}}
	var rows decision.Rows
	for i := range 24 {
		rows = append(rows, decision.Row{Reward: float64(i), Propensity: 0.5, Scores: [2]float64{0, 0.5}, Continues: i%2 == 1,
			Action: "ab"[i%2:][:1], Context: []string{"xyz"[i%3:][:1]}, Unit: units[i/2%len(units)]})
	}
	return p, encode(t, sum(t, p, rows))
}

func TestDamagedBytesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, units := range [][]string{{""}, {"u", "v", "w"}} {
		p, encoded := encodedSums(t, units...)
		for range 1000 {
			if _, err := decision.DecodeTally(p, encoded[:random.IntN(len(encoded))]); err == nil {
				t.Fatal("sums that are cut short were taken")
			}
			damaged := slices.Clone(encoded)
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
			tally, err := decision.DecodeTally(p, damaged)
			if err != nil {
				continue
			}
			if tally, err = tally.Join(tally); err == nil {
				_, err = tally.Evaluate(t.Context())
			}
			if err != nil {
				t.Errorf("sums were taken that cannot be used: %v", err)
			}
		}
	}
}
