package decision_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// A repeatedBlock is a log of one block, many times over.
type repeatedBlock struct {
	decision.Rows
	block *rowblock.Block
	times int
}

func (r repeatedBlock) ScanBlocks(_ context.Context, _ bool, visit func(*rowblock.Block) error) (err error) {
	for i := 0; i < r.times && err == nil; i++ {
		err = visit(r.block)
	}
	return err
}

// BenchmarkSum times one row, apart from any reading of the log.
func BenchmarkSum(b *testing.B) {
	const rows = 16 << 10
	for _, shape := range []string{"scored", "units", "episodes", "table"} {
		b.Run(shape, func(b *testing.B) {
			random, p, block := rand.New(rand.NewPCG(1, 0)), decision.Problem{Plan: decision.Scored{}}, &rowblock.Block{}
			for i := range rows {
				block.Lines, block.Rewards = append(block.Lines, int64(i)), append(block.Rewards, random.Float64())
				block.Propensities, block.Scores[0] = append(block.Propensities, 0.5), append(block.Scores[0], oneOf(random, 0.25, 0.75))
				switch shape {
				case "units":
					block.Units = append(block.Units, fmt.Sprint("user-", random.IntN(1000)))
				case "episodes":
					block.Marks = append(block.Marks, rowblock.Continues.If(i%16 > 0))
				case "table":
					block.Labelled = append(block.Labelled, random.Int32N(200))
				}
			}
			if shape == "table" {
				p.Context, p.Plan = []string{"site"}, decision.Table{Epsilon: 0.5, Entries: []decision.Entry{{Action: "a"}}, Actions: []string{"b"}}
				for i := range 200 {
					block.Labels = append(block.Labels, rowblock.Labels{Action: "ab"[i%2:][:1], Context: []string{fmt.Sprint(i / 2)}})
				}
			}
			b.ResetTimer()
			if _, err := decision.Sum(b.Context(), p, repeatedBlock{block: block, times: b.N/rows + 1}); err != nil {
				b.Fatal(err)
			}
		})
	}
}
