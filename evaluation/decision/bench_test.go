package decision_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// A cyclicLog gives its blocks in turn, so many in all.
type cyclicLog struct {
	decision.Rows
	blocks []*rowblock.Block
	count  int
}

func (l cyclicLog) ScanBlocks(_ context.Context, _ bool, visit func(*rowblock.Block) error) (err error) {
	for i := 0; i < l.count && err == nil; i++ {
		err = visit(l.blocks[i%len(l.blocks)])
	}
	return err
}

func randomBlock(random *rand.Rand, shape string, rows int) *rowblock.Block {
	const labels = 200
	b := &rowblock.Block{}
	for i := range rows {
		b.Lines, b.Rewards = append(b.Lines, int64(i)), append(b.Rewards, random.Float64())
		b.Propensities, b.Scores[0] = append(b.Propensities, 0.5), append(b.Scores[0], oneOf(random, 0.25, 0.75))
		switch shape {
		case "units":
			b.Units = append(b.Units, fmt.Sprint("user-", random.IntN(1000)))
		case "episodes":
			b.Marks = append(b.Marks, rowblock.Continues.If(i%16 > 0))
		case "table":
			if b.Labelled = append(b.Labelled, random.Int32N(labels)); i < labels {
				b.Labels = append(b.Labels, rowblock.Labels{Action: "ab"[i%2:][:1], Context: []string{fmt.Sprint(i / 2)}})
			}
		}
	}
	return b
}

// BenchmarkSum times one row, apart from any reading of the log.
func BenchmarkSum(b *testing.B) {
	// With fewer rows, a processor learns their branches by heart.
	const blocks, rows = 64, 4096
	scored, table := decision.Problem{Plan: decision.Scored{}}, decision.Table{Epsilon: 0.5, Entries: []decision.Entry{{Action: "a"}}, Actions: []string{"b"}}
	for shape, p := range map[string]decision.Problem{
		"scored": scored, "units": scored, "episodes": scored,
		"table":   {Plan: table, Context: []string{"site"}},
		"clipped": {Plan: decision.Scored{}, Clip: new(1.2), Min: new(0.0), Max: new(1.0)},
	} {
		b.Run(shape, func(b *testing.B) {
			random, log := rand.New(rand.NewPCG(1, 0)), cyclicLog{count: b.N/rows + 1}
			for range blocks {
				log.blocks = append(log.blocks, randomBlock(random, shape, rows))
			}
			b.ResetTimer()
			if _, err := decision.Sum(b.Context(), p, log); err != nil {
				b.Fatal(err)
			}
		})
	}
}
