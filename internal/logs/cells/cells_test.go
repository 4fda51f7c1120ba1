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

func TestADateIsTheSameAfterAnotherOfItsMinute(t *testing.T) {
	var dates []string
	for _, before := range []string{"2027-01-31T09:30:", "2027-01-31 9:30:", "2027-01-31 09:31:", "31.1.1931 09:30:"} {
		for _, seconds := range []string{"00", "59", "60", "7", "075", "07.", "07.5", "07,25", "07.000001", "07.1234567899", "07.5.5", ""} {
			for _, after := range []string{"", "Z", "+01:00", "-0330", " PM", " UTC", " CET"} {
				dates = append(dates, before+seconds+after)
			}
		}
	}
	const seconds = 1801387807.25 // 2027-01-31T09:30:07.25Z
	var d DateParser
	d.Parse("2027-01-31T10:30:59+01:00", "")
	if got, ok := d.minute.parse("2027-01-31T10:30:07.25+01:00"); !ok || got != seconds {
		t.Fatalf("got %f, %v; want %f", got, ok, seconds)
	}
	var read []DateParser
	for _, date := range dates {
		var used DateParser
		if _, ok := used.Parse(date, DayFirst); ok {
			read = append(read, used)
		}
	}
	for _, date := range dates {
		want, wantOK := new(DateParser).Parse(date, DayFirst)
		for _, used := range read {
			if got, ok := used.minute.parse(date); ok && (!wantOK || got != want) {
				t.Fatalf("%q is %f in %v; want %f, %v", date, got, used.minute, want, wantOK)
			}
		}
	}
}

func FuzzCells(f *testing.F) {
	f.Add("-1,5e3", "part-010")
	f.Add("2027-01-31 9:30 PM", "part-9")
	f.Add("2027-01-31T09:30:07.25+01:00", "2027-01-31T09:30:59+01:00")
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
