package parquet_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/format/csv"
	"github.com/plangate/plangate/internal/logs/format/parquet"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A transcript is the sink that writes down what it is given.
type transcript struct {
	shape table.Shape
	rows  []string
}

func (s *transcript) Begin(of table.Shape) { s.shape = of }

func (s *transcript) Write(b table.Batch) error {
	width, texts := s.shape.Width, len(s.shape.Texts)
	for i, r := range b.Rows {
		s.rows = append(s.rows, fmt.Sprintf("%+v %v %q", r, b.Values[i*width:][:width], b.Texts[i*texts:][:texts]))
	}
	return nil
}

// A loose row may lack anything.
type loose struct {
	Time    *int64   `parquet:"time"`
	Unit    *string  `parquet:"unit,dict"`
	Episode *int32   `parquet:"episode"`
	Action  *string  `parquet:"action"`
	X       *float64 `parquet:"x"`
	U       *float64 `parquet:"u,dict"`
}

// looseRows has about one fault in rare rows, and only an empty x or u unless wild. It writes them as CSV too.
func looseRows(random *rand.Rand, count, rare int, wild bool) ([]loose, string) {
	rows, text := make([]loose, count), []string{}
	for i := range rows {
		r := loose{
			new(logtest.EventsStart.Unix() + int64(i)), new(fmt.Sprint(" pod", i/100)), new(int32(i / 7)),
			new([]string{"a", "a ", "2.0", "b"}[random.IntN(4)]), new(random.NormFloat64()), new(float64(random.IntN(3))),
		}
		faults := []func(){
			func() { r.X = nil }, func() { r.U = nil }, func() { r.Action = nil },
			func() { r.Time = nil }, func() { r.Unit = nil }, func() { r.Episode = nil }, func() { *r.Time = 7 },
			func() { *r.X = math.NaN() }, func() { *r.U = math.Inf(-1) }, func() { *r.X = math.MaxFloat64 },
			func() { *r.Unit = " " }, func() { *r.Unit = strings.Repeat("a", 257) },
		}
		if !wild {
			faults = faults[:3]
		}
		if random.IntN(rare) == 0 {
			faults[random.IntN(len(faults))]()
		}
		rows[i] = r
		text = append(text, strings.Join([]string{written(r.Time), written(r.Unit), written(r.Episode), written(r.Action), written(r.X), written(r.U)}, ",")+"\n")
	}
	return rows, strings.Join(text, "")
}

func written[T int32 | int64 | float64 | string](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// checkBatches compares Parquet, whose plain rows are moved in bulk, with CSV, whose rows are parsed one by one.
func checkBatches(t *testing.T, seed uint64, count int, choice uint8) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	rows, text := looseRows(random, count, 1+random.IntN(count), choice&8 != 0)
	wanted := logtest.XU.Selection()
	if choice&1 != 0 {
		wanted = decisionlog.Columns{Reward: "x", Propensity: "u", Context: []string{"unit"}}.Selection()
	}
	if choice&2 != 0 {
		wanted.Where = map[string][]string{"action": {"a", "2"}}
	}
	if choice&4 != 0 {
		wanted.Since, wanted.Until = logtest.EventsStart.Add(time.Duration(count/4)*time.Second), logtest.EventsStart.Add(time.Duration(count-3)*time.Second)
	}
	scan := func(read func(context.Context, *format.Input) error, content []byte, header ...string) ([]string, format.Stats) {
		wanted.Header = header
		var to transcript
		rows := format.Table{Snapshot: objects.NewSnapshot(objects.Bytes("log", content), 0), Formats: []format.Format{{Read: read}}, Wanted: wanted, ChunkBytes: 4096, Workers: 1 + random.IntN(4)}
		stats, err := rows.Scan(t.Context(), &to)
		return append(to.rows, fmt.Sprint(err)), stats
	}
	want, wantStats := scan(csv.Read, []byte(text), "time", "unit", "episode", "action", "x", "u")
	got, stats := scan(parquet.Read, logtest.AsParquet(t, rows, parquetgo.PageBufferSize(64+random.IntN(4000)), parquetgo.MaxRowsPerRowGroup(int64(count/2+random.IntN(count)+1))))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] || i == len(want)-1 && len(got) != len(want) {
			t.Fatalf("entry %d:\n got %s\nwant %s", i, got[i], want[i])
		}
	}
	if !reflect.DeepEqual(stats, wantStats) {
		t.Fatalf("got %+v, want %+v", stats, wantStats)
	}
}

func TestRowsMovedInBulkAreAsThoseParsedOneByOne(t *testing.T) {
	for seed := range 320 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { checkBatches(t, uint64(seed), 300, uint8(seed)) })
	}
	for choice := range uint8(2) { // Enough rows for batches to be used again.
		checkBatches(t, 1, (parquet.MaxBatches+1)*parquet.BatchCells/8, 7*choice)
	}
}

func FuzzBatches(f *testing.F) {
	f.Add(uint64(1), uint8(200), uint8(15))
	f.Fuzz(func(t *testing.T, seed uint64, count, choice uint8) { checkBatches(t, seed, 1+int(count), choice) })
}
