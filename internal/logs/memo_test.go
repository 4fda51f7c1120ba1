package logs

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAMemoGivesWhatParsingDoes(t *testing.T) {
	const letters = "0019.-e\x00\x01"
	var m memo
	random := rand.New(rand.NewPCG(1, 0))
	for range 100_000 {
		cell := make([]byte, random.IntN(memoBytes+2))
		for i := range cell {
			cell[i] = letters[random.IntN(len(letters))]
		}
		got, ok := m.parse(string(cell))
		if want, wantOK := parseFinite(string(cell)); ok != wantOK || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q: got %v, %v; want %v, %v", cell, got, ok, want, wantOK)
		}
	}
}
