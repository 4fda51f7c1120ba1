package logs

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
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

var eventsStart = time.Date(2027, 1, 31, 9, 30, 0, 0, time.UTC)

// randomEvents has units interleaved, and some states missing.
func randomEvents(count int) []event {
	random := rand.New(rand.NewPCG(1, 0))
	actions := []string{"small", `"large", 2`, "größer"}
	events := make([]event, count)
	for i := range events {
		e := &events[i]
		e.At, e.Unit, e.Site = eventsStart.Add(time.Duration(i/3)*1500*time.Millisecond), fmt.Sprint("pod-", i%3), int32(i%3)
		if random.IntN(50) > 0 {
			e.State.X = new(random.NormFloat64())
		}
		e.U, e.Propensity, e.Hard = float32(random.IntN(64))/4, random.Float64(), random.IntN(2) == 0
		e.Permitted = actions[:1+random.IntN(3)]
		e.Action = e.Permitted[random.IntN(len(e.Permitted))]
	}
	return events
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func separated(t testing.TB, events []event, separator rune) []byte {
	rows := [][]string{{"at", "unit", "state.x", "u", "site", "action", "permitted", "propensity", "hard"}}
	for _, e := range events {
		x := ""
		if e.State.X != nil {
			x = fmt.Sprint(*e.State.X)
		}
		permitted, err := json.Marshal(e.Permitted)
		must(t, err)
		rows = append(rows, []string{e.At.Format(time.RFC3339Nano), e.Unit, x, fmt.Sprint(e.U), fmt.Sprint(e.Site),
			e.Action, string(permitted), fmt.Sprint(e.Propensity), strconv.FormatBool(e.Hard)})
	}
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Comma = separator
	must(t, w.WriteAll(rows))
	return out.Bytes()
}

func asJSONLines[Row any](t testing.TB, rows []Row) []byte {
	var out bytes.Buffer
	for _, r := range rows {
		must(t, json.NewEncoder(&out).Encode(r))
	}
	return out.Bytes()
}

func asParquet[Row any](t testing.TB, rows []Row, options ...parquet.WriterOption) []byte {
	var out bytes.Buffer
	must(t, parquet.Write(&out, rows, options...))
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
		must(t, err)
	}
	_, err = w.Write(content)
	must(t, err)
	must(t, w.Close())
	return out.Bytes()
}

// listDecisions reads a log, and writes each row with write.
func listDecisions(ctx context.Context, d *Decisions, write func(decision.Row) string) (string, Summary, error) {
	var all []string
	summary, err := d.Read(ctx, func(log decision.Log) error {
		all = nil
		return log.Scan(ctx, func(rows []decision.Row) error {
			for _, r := range rows {
				all = append(all, write(r))
			}
			return nil
		})
	})
	return strings.Join(all, "; "), summary, err
}

func TestEveryFormatGivesTheSameResult(t *testing.T) {
	events := randomEvents(3000)
	options := Options{Rename: map[string]string{"x": "state.x"}, Since: eventsStart.Add(15 * time.Second), Until: eventsStart.Add(20 * time.Minute)}
	where := map[string][]string{"site": {"0", "2"}}
	read := func(name string, content []byte) (loop, decisions string) {
		source := Bytes(name, content)
		loop, summary, err := describe(t.Context(), newTuned(source,
			Columns{Observed: []string{"x"}, Actions: []string{"u"}, Time: "at", Where: where, Options: options},
			tuning{chunkBytes: 5000, workers: 3, sortBytes: 1 << 20}))
		if summary.Digest = ""; err != nil || summary.Read != 3000 || summary.Kept < 1500 || summary.Skipped.OutOfRange == 0 {
			t.Errorf("%s, as a loop: %+v, %v", name, summary, err)
		}
		loop += fmt.Sprint(summary)
		decisions, summary, err = listDecisions(t.Context(), NewDecisions(source,
			DecisionColumns{Reward: "x", Permitted: "permitted", Context: []string{"hard", "site"}, Time: "at", Where: where, Options: options}),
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
		"log.jsonl":        asJSONLines(t, events),
		"unnamed-json":     asJSONLines(t, events),
		"log.parquet":      asParquet(t, events, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(700), parquet.PageBufferSize(1000)),
		"unnamed-columnar": asParquet(t, events, parquet.DataPageVersion(1)),
	} {
		for _, extension := range []string{"", ".gz", ".zst"} {
			if loop, decisions := read(name+extension, packed(t, content, extension)); loop != wantLoop || decisions != wantDecisions {
				t.Errorf("%s%s differs from CSV:\n%.300s\n%.300s\n%.300s\n%.300s", name, extension, loop, wantLoop, decisions, wantDecisions)
			}
		}
	}
}
