package sums

import (
	"cmp"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// evenBlock has rows of weight 1, for scored plans.
func evenBlock(rows int) *rowblock.Block {
	halves := slices.Repeat([]float64{0.5}, rows)
	return &rowblock.Block{Lines: make([]int64, rows), Rewards: make([]float64, rows), Propensities: halves, Scores: [2][]float64{halves, halves}}
}

func TestAPanicOfTheAdderReachesTheCaller(t *testing.T) {
	spec := &Spec{Tables: []*contexts.Table{nil}, Bounds: Extent{0, 1}, Discount: 1, Clip: func(_, _ float64) float64 { panic("clip") }}
	// The scan either ends well, or fails before it waits for the adder.
	for _, failure := range []error{nil, errors.New("the log is cut short")} {
		synctest.Test(t, func(t *testing.T) {
			defer func() {
				if cause := recover(); cause != "clip" {
					t.Errorf("with the error %v, recovered %v", failure, cause)
				}
			}()
			_, _ = Sum(t.Context(), spec, func(visit func(*rowblock.Block) error) error {
				defer synctest.Wait()
				return cmp.Or(visit(evenBlock(stepsAtOnce)), failure)
			})
		})
	}
}
