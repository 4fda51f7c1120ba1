package logs_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// checkRefusal fails on an error that has no class, or that stands for a panic.
func checkRefusal(t *testing.T, err error) {
	t.Helper()
	classed := errors.As(err, new(*objects.InputError)) || errors.As(err, new(*objects.UnavailableError))
	if err != nil && (!classed || strings.Contains(err.Error(), "made its reader fail")) {
		t.Fatal(err)
	}
}

func FuzzLoopLog(f *testing.F) {
	f.Add("time,unit,episode,x,u\n2027-01-01 00:00:01,a,1,1.5,2\n2027-01-01T00:00:00Z,a,1,\"3\",\n", "x;u\n1,5;2", uint8(0))
	f.Add("Title\n# X\tU\ttime\n1\t2\t1/2/2027\n", logtest.Gzipped("time,x,u\n1798761600,2,3\n"), uint8(3))
	f.Add("time,x,u\n1,2,3\n2,3,4", "time,x,u\n3,4,5\n4,", uint8(16))
	f.Add("1,2,3\n1,2,3\n", logtest.Zstandard("2,3,4\n"), uint8(5))
	f.Fuzz(func(t *testing.T, a, b string, choice uint8) {
		columns := logtest.XU
		columns.Format = "CSV"
		if choice&1 != 0 {
			columns.Duplicates, columns.DateOrder = format.KeepLast, cells.DayFirst
		}
		if choice&2 != 0 {
			columns.Since = time.Unix(1798761600, 0)
		}
		if choice&4 != 0 {
			columns.Header = []string{"time", "x", "u"}
		}
		columns.Followed = choice&16 != 0
		if choice&8 != 0 {
			columns.Where = map[string][]string{"u": {"2"}}
		}
		source := logtest.Folder(map[string]string{"a": a, "b": b})
		want, summary, err := logtest.Describe(t.Context(), looplog.New(source, columns))
		checkRefusal(t, err)
		got, again, errAgain := logtest.Describe(t.Context(), logtest.Tuned(source, columns, logs.Tuning{ChunkBytes: 7, Workers: 2, SortBytes: 1 << 10}))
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
		columns := decisionlog.Columns{Reward: "reward", Permitted: "may", Actions: []string{"b"}, Options: format.Options{Format: "CSV"}}
		summary, err := decisionlog.New(objects.Bytes("log", []byte(text)), columns).Read(t.Context(), func(log decision.Log) error {
			rows = 0
			return log.Scan(t.Context(), func(some []decision.Row) error { rows += int64(len(some)); return nil })
		})
		if checkRefusal(t, err); err == nil && (rows == 0 || rows != summary.Kept) {
			t.Fatalf("saw %d rows, with %+v", rows, summary)
		}
	})
}
