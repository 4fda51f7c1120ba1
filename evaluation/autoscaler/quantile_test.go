package autoscaler

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRankedIsWhatSortingGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values, distinct := make([]float64, 1+random.IntN(60)), 1+random.IntN(80)
		for i := range values {
			values[i] = float64(random.IntN(distinct))
		}
		for place, want := range slices.Sorted(slices.Values(values)) {
			if got := ranked(slices.Clone(values), place); got != want {
				t.Fatalf("place %d of %v is %v, want %v", place, values, got, want)
			}
		}
	}
}
