package logs

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/evaluation/decision"
)

// checkRefusal fails on an error that has no class, or that stands for a panic.
func checkRefusal(t *testing.T, err error) {
	t.Helper()
	classed := errors.As(err, new(*InputError)) || errors.As(err, new(*UnavailableError))
	if err != nil && (!classed || strings.Contains(err.Error(), "made its reader fail")) {
		t.Fatal(err)
	}
}

func FuzzLoopLog(f *testing.F) {
	f.Add("time,unit,episode,x,u\n2027-01-01 00:00:01,a,1,1.5,2\n2027-01-01T00:00:00Z,a,1,\"3\",\n", "x;u\n1,5;2", uint8(0))
	f.Add("Title\n# X\tU\ttime\n1\t2\t1/2/2027\n", gzipped("time,x,u\n1798761600,2,3\n"), uint8(3))
	f.Add("1,2,3\n1,2,3\n", zstandard("2,3,4\n"), uint8(5))
	f.Fuzz(func(t *testing.T, a, b string, choice uint8) {
		columns := xu
		columns.Format = "CSV"
		if choice&1 != 0 {
			columns.Duplicates, columns.DateOrder = KeepLast, DayFirst
		}
		if choice&2 != 0 {
			columns.Since = time.Unix(1798761600, 0)
		}
		if choice&4 != 0 {
			columns.Header = []string{"time", "x", "u"}
		}
		if choice&8 != 0 {
			columns.Where = map[string][]string{"u": {"2"}}
		}
		source := folder(map[string]string{"a": a, "b": b})
		want, summary, err := describe(t.Context(), New(source, columns))
		checkRefusal(t, err)
		got, again, errAgain := describe(t.Context(), newTuned(source, columns, tuning{chunkBytes: 7, workers: 2, sortBytes: 1 << 10}))
		checkRefusal(t, errAgain)
		if (err == nil) != (errAgain == nil) || err == nil && (got != want || summary != again) {
			t.Fatalf("the size of chunks matters: %s, %+v, %v; and %s, %+v, %v", want, summary, err, got, again, errAgain)
		}
	})
}

func FuzzDecisionLog(f *testing.F) {
	f.Add("time,episode,action,propensity,reward,may,done\n2,a,b,0.5,1,\"[\"\"b\"\",1]\",yes\n1,a,b,0.5,,b|c,\n")
	f.Add("propensity;reward;may\n0,5;1;a\n0,5;1;a")
	f.Fuzz(func(t *testing.T, text string) {
		var rows int64
		columns := DecisionColumns{Reward: "reward", Permitted: "may", Actions: []string{"b"}, Options: Options{Format: "CSV"}}
		summary, err := NewDecisions(Bytes("log", []byte(text)), columns).Read(t.Context(), func(log decision.Log) error {
			rows = 0
			return log.Scan(t.Context(), func(some []decision.Row) error { rows += int64(len(some)); return nil })
		})
		if checkRefusal(t, err); err == nil && (rows == 0 || rows != summary.Kept) {
			t.Fatalf("saw %d rows, with %+v", rows, summary)
		}
	})
}

func FuzzCells(f *testing.F) {
	f.Add("-1,5e3", "part-010")
	f.Add("2027-01-31 9:30 PM", "part-9")
	f.Fuzz(func(t *testing.T, a, b string) {
		numbers := newNumberParser([]byte(a))
		if x, ok := numbers.parse(a, spot{1, 0}); ok && (math.IsNaN(x) || math.IsInf(x, 0) || strings.Trim(a, digits+"+-−.,eE") != "") {
			t.Fatalf("%q is read as %v", a, x)
		}
		var fresh, used dateParser
		used.parse(b, DayFirst)
		x, ok := fresh.parse(a, DayFirst)
		if y, also := used.parse(a, DayFirst); x != y || ok != also {
			t.Fatalf("%q is %v, but %v after %q", a, x, y, b)
		}
		if order := compareNames(a, b); order != -compareNames(b, a) || (order == 0) != (a == b) {
			t.Fatalf("%q and %q have no order", a, b)
		}
		if i := decodeInventory(a); len(i.open) > len(a) {
			t.Fatalf("%q holds %d objects", a, len(i.open))
		}
	})
}
