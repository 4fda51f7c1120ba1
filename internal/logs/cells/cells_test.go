package cells

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestANumberCacheGivesWhatParsingDoes(t *testing.T) {
	const letters = "0019.-e\x00\x01"
	var m NumberCache
	random := rand.New(rand.NewPCG(1, 0))
	for range 100_000 {
		cell := make([]byte, random.IntN(cachedBytes+2))
		for i := range cell {
			cell[i] = letters[random.IntN(len(letters))]
		}
		got, ok := m.Parse(string(cell))
		if want, wantOK := ParseFinite(string(cell)); ok != wantOK || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q: got %v, %v; want %v, %v", cell, got, ok, want, wantOK)
		}
	}
}

func FuzzCells(f *testing.F) {
	f.Add("-1,5e3", "part-010")
	f.Add("2027-01-31 9:30 PM", "part-9")
	f.Fuzz(func(t *testing.T, a, b string) {
		numbers := NewNumberParser([]byte(a))
		if x, ok := numbers.Parse(a, Position{Line: 1}); ok && (math.IsNaN(x) || math.IsInf(x, 0) || strings.Trim(a, "0123456789+-−.,eE") != "") {
			t.Fatalf("%q is read as %v", a, x)
		}
		var fresh, used DateParser
		used.Parse(b, DayFirst)
		x, ok := fresh.Parse(a, DayFirst)
		if y, also := used.Parse(a, DayFirst); x != y || ok != also {
			t.Fatalf("%q is %v, but %v after %q", a, x, y, b)
		}
	})
}
