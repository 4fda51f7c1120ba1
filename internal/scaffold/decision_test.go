package scaffold

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/objects"
)

func TestTheDraftedTableCanBeEvaluatedOnItsOwnLog(t *testing.T) {
	for seed := range uint64(20) {
		random, csv := rand.New(rand.NewPCG(seed, 1)), []byte("slot,action,propensity,reward\n")
		for range 3000 {
			// The last of the slots is too rare to show all 40 actions.
			csv = fmt.Appendf(csv, "%d,%d,0.025,%d\n", random.IntN(100)/33, random.IntN(40), random.IntN(2))
		}
		source, columns := objects.Bytes("log.csv", csv), decisionlog.Columns{Reward: "reward", Context: []string{"slot"}}
		draft, err := draftTable(t.Context(), source, columns)
		if err != nil {
			t.Fatal(err)
		}
		var table decision.Table
		for _, row := range draft.Table {
			entry := decision.Entry{When: map[string]string{}, Probabilities: row.Probabilities}
			for column, value := range row.When {
				entry.When[column] = string(value)
			}
			table.Entries = append(table.Entries, entry)
		}
		got, err := decision.Evaluate(t.Context(), decision.Problem{Plan: table, Context: columns.Context}, decisionlog.New(source, columns))
		if err != nil || !got.Certificate.Certified() {
			t.Errorf("seed %d: %+v, %v", seed, got.Certificate.Refusal, err)
		}
	}
}
