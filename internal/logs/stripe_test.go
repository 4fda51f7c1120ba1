package logs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

// A transcript is the sink that writes down what it is given.
type transcript struct {
	shape shape
	rows  []string
}

func (s *transcript) begin(of shape) { s.shape = of }

func (s *transcript) take(b batch) error {
	width, texts := s.shape.width, len(s.shape.texts)
	for i, r := range b.rows {
		s.rows = append(s.rows, fmt.Sprintf("%+v %v %q", r, b.values[i*width:][:width], b.texts[i*texts:][:texts]))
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
			new(eventsStart.Unix() + int64(i)), new(fmt.Sprint(" pod", i/100)), new(int32(i / 7)),
			new([]string{"a", "a ", "2.0", "b"}[random.IntN(4)]), new(random.NormFloat64()), new(float64(random.IntN(3))),
		}
		faults := []func(){
			func() { r.X = nil }, func() { r.U = nil }, func() { r.Action = nil },
			func() { r.Time = nil }, func() { r.Unit = nil }, func() { r.Episode = nil }, func() { *r.Time = 7 },
			func() { *r.X = math.NaN() }, func() { *r.U = math.Inf(-1) }, func() { *r.X = math.MaxFloat64 },
			func() { *r.Unit = " " }, func() { *r.Unit = strings.Repeat("a", maxUnitBytes+1) },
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

// checkStripes compares Parquet, whose plain rows are moved in bulk, with CSV, whose rows are parsed one by one.
func checkStripes(t *testing.T, seed uint64, count int, choice uint8) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	rows, text := looseRows(random, count, 1+random.IntN(count), choice&8 != 0)
	wanted := xu.selection()
	if choice&1 != 0 {
		wanted = DecisionColumns{Reward: "x", Propensity: "u", Context: []string{"unit"}}.selection()
	}
	if choice&2 != 0 {
		wanted.where = map[string][]string{"action": {"a", "2"}}
	}
	if choice&4 != 0 {
		wanted.Since, wanted.Until = eventsStart.Add(time.Duration(count/4)*time.Second), eventsStart.Add(time.Duration(count-3)*time.Second)
	}
	pour := func(format string, content []byte, header ...string) []string {
		wanted.Format, wanted.Header = format, header
		var to transcript
		sums, err := newReader(Bytes("log", content), wanted, tuning{chunkBytes: 4096, workers: 1 + random.IntN(4)}).table.pour(t.Context(), &to)
		return append(to.rows, fmt.Sprint(sums.skipped, sums.empty, sums.lack, sums.hasWhole, sums.hasMatch, sums.sightings, err))
	}
	want := pour("CSV", []byte(text), "time", "unit", "episode", "action", "x", "u")
	got := pour("Parquet", asParquet(t, rows, parquet.PageBufferSize(64+random.IntN(4000)), parquet.MaxRowsPerRowGroup(int64(count/2+random.IntN(count)+1))))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] || i == len(want)-1 && len(got) != len(want) {
			t.Fatalf("entry %d:\n got %s\nwant %s", i, got[i], want[i])
		}
	}
}

func TestRowsMovedInBulkAreAsThoseParsedOneByOne(t *testing.T) {
	for seed := range 320 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { checkStripes(t, uint64(seed), 300, uint8(seed)) })
	}
	for choice := range uint8(2) { // Enough rows for stripes to be used again.
		checkStripes(t, 1, (maxStripes+1)*stripeCells/8, 7*choice)
	}
}

func FuzzStripes(f *testing.F) {
	f.Add(uint64(1), uint8(200), uint8(15))
	f.Fuzz(func(t *testing.T, seed uint64, count, choice uint8) { checkStripes(t, seed, 1+int(count), choice) })
}
