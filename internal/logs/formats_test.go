package logs_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// An event is a row that serves as a loop's step and as a decision.
type event struct {
	At    time.Time `json:"at" parquet:"at,timestamp(millisecond)"`
	Unit  string    `json:"unit" parquet:"unit,dict"`
	State struct {
		X *float64 `json:"x,omitempty" parquet:"x"`
	} `json:"state" parquet:"state"`
	U          float32  `json:"u" parquet:"u"`
	Site       int32    `json:"site" parquet:"site"`
	Action     string   `json:"action" parquet:"action"`
	Permitted  []string `json:"permitted" parquet:"permitted,list"`
	Propensity float64  `json:"propensity" parquet:"propensity"`
	Hard       bool     `json:"hard" parquet:"hard"`
}

// randomEvents has units interleaved, and some states missing.
func randomEvents(count int) []event {
	random := rand.New(rand.NewPCG(1, 0))
	actions := []string{"small", `"large", 2`, "größer"}
	events := make([]event, count)
	for i := range events {
		e := &events[i]
		e.At, e.Unit, e.Site = logtest.EventsStart.Add(time.Duration(i/3)*1500*time.Millisecond), fmt.Sprint("pod-", i%3), int32(i%3)
		if random.IntN(50) > 0 {
			e.State.X = new(random.NormFloat64())
		}
		e.U, e.Propensity, e.Hard = float32(random.IntN(64))/4, random.Float64(), random.IntN(2) == 0
		e.Permitted = actions[:1+random.IntN(3)]
		e.Action = e.Permitted[random.IntN(len(e.Permitted))]
	}
	return events
}

func separated(t testing.TB, events []event, separator rune) []byte {
	rows := [][]string{{"at", "unit", "state.x", "u", "site", "action", "permitted", "propensity", "hard"}}
	for _, e := range events {
		x := ""
		if e.State.X != nil {
			x = fmt.Sprint(*e.State.X)
		}
		permitted, err := json.Marshal(e.Permitted)
		logtest.Must(t, err)
		rows = append(rows, []string{e.At.Format(time.RFC3339Nano), e.Unit, x, fmt.Sprint(e.U), fmt.Sprint(e.Site),
			e.Action, string(permitted), fmt.Sprint(e.Propensity), strconv.FormatBool(e.Hard)})
	}
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Comma = separator
	logtest.Must(t, w.WriteAll(rows))
	return out.Bytes()
}

func packed(t testing.TB, content []byte, extension string) []byte {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	var err error
	switch extension {
	case "":
		return content
	case ".zst":
		w, err = zstd.NewWriter(&out)
		logtest.Must(t, err)
	}
	_, err = w.Write(content)
	logtest.Must(t, err)
	logtest.Must(t, w.Close())
	return out.Bytes()
}

func TestEveryFormatGivesTheSameResult(t *testing.T) {
	events := randomEvents(3000)
	options := format.Options{Rename: map[string]string{"x": "state.x"}, Since: logtest.EventsStart.Add(15 * time.Second), Until: logtest.EventsStart.Add(20 * time.Minute)}
	where := map[string][]string{"site": {"0", "2"}}
	read := func(name string, content []byte) (loop, decisions string) {
		source := objects.Bytes(name, content)
		loop, summary, err := logtest.Describe(t.Context(), logtest.Tuned(source,
			looplog.Columns{Observed: []string{"x"}, Actions: []string{"u"}, Time: "at", Where: where, Options: options},
			logs.Tuning{ChunkBytes: 5000, Workers: 3, SortBytes: 1 << 20}))
		if summary.Digest = ""; err != nil || summary.Read != 3000 || summary.Kept < 1500 || summary.Skipped.OutOfRange == 0 {
			t.Errorf("%s, as a loop: %+v, %v", name, summary, err)
		}
		loop += fmt.Sprint(summary)
		decisions, summary, err = logtest.ListDecisions(t.Context(), decisionlog.New(source,
			decisionlog.Columns{Reward: "x", Permitted: "permitted", Context: []string{"hard", "site"}, Time: "at", Where: where, Options: options}),
			func(r decision.Row) string { r.Line = 0; return fmt.Sprint(r) })
		if summary.Digest = ""; err != nil || summary.Read != 3000 || summary.Kept != 2*(800-10) {
			t.Errorf("%s, as decisions: %+v, %v", name, summary, err)
		}
		return loop, decisions + fmt.Sprint(summary)
	}
	wantLoop, wantDecisions := read("log.csv", separated(t, events, ','))
	for name, content := range map[string][]byte{
		"log.csv":          separated(t, events, ','),
		"log.tsv":          separated(t, events, '\t'),
		"log.jsonl":        logtest.AsJSONLines(t, events),
		"unnamed-json":     logtest.AsJSONLines(t, events),
		"log.parquet":      logtest.AsParquet(t, events, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(700), parquet.PageBufferSize(1000)),
		"unnamed-columnar": logtest.AsParquet(t, events, parquet.DataPageVersion(1)),
	} {
		for _, extension := range []string{"", ".gz", ".zst"} {
			if loop, decisions := read(name+extension, packed(t, content, extension)); loop != wantLoop || decisions != wantDecisions {
				t.Errorf("%s%s differs from CSV:\n%.300s\n%.300s\n%.300s\n%.300s", name, extension, loop, wantLoop, decisions, wantDecisions)
			}
		}
	}
}

func TestARunContinuesAcrossObjects(t *testing.T) {
	got, summary, err := logtest.Describe(t.Context(), looplog.New(logtest.Folder(map[string]string{
		"part-2.csv": "x,u\n1.5,2\n", "part-9.tsv.gz": logtest.Gzipped("U\tX\n4\t3"), "part-10": logtest.Zstandard("Title\nx;u\n5,5;6\n"),
		"part-3.csv": "", "part-4.csv": "x,u\n",
	}), logtest.XU))
	if want := "starts 0.0@0 [1.5 2 3 4 5.5 6]"; got != want || err != nil || summary.Objects != 5 {
		t.Errorf("got %s, %+v, %v; want %s", got, summary, err, want)
	}
}

func TestErrorsNameTheObjectAndItsOwnRow(t *testing.T) {
	for want, texts := range map[string][2]string{
		`b.csv, row 3, column "u": "?"`:                                    {"x,u\n1,1\n", "x,u\n1,1\n1,?\n"},
		`b.csv, row 2, column "time": has the same time as row 3 of a.csv`: {"time,x,u\n1,1,1\n2,1,1\n", "time,x,u\n2,1,1\n"},
		`b.csv, row 3, column "time": has the same time as row 2 of a.csv`: {"time,x,u\n1,1,1\n", "time,x,u\n2,1,1\n1,1,1\n"},
		`b.csv, row 1, column "unit": is in only one of this file and a.c`: {"unit,x,u\na,1,1\n", "x,u\n1,1\n"},
		`a.csv: ends in a line that may be cut short`:                      {"u,x\n1,1.25\n1,1.", "x,u\n1,1\n"},
	} {
		_, _, err := logtest.Describe(t.Context(), looplog.New(logtest.Folder(map[string]string{"a.csv": texts[0], "b.csv": texts[1]}), logtest.Followed))
		if !errors.As(err, new(*objects.InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
