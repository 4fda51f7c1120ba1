package looplog_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

func TestRowsAreCutIntoRuns(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"states come before actions": {"u,x\n1,2\n3,4\n", "starts 0.0@0 [2 1 4 3]"},
		"an empty cell breaks a run": {"x,u\n1,2\n,4\n5,6\n", "starts 0.0@0 [1 2]; resumes 0.0@2 [5 6]"},
		"no action ends a run":       {"x,u\n1,2\n3,\n5,6\n", "starts 0.0@0 [1 2 3 NaN]; resumes 0.0@2 [5 6]"},
		"a gap breaks a run": {"time,x,u\n10,1,1\n20,2,2\n30,3,3\n60,4,4\n",
			"starts 0.0@0 [1 1 2 2 3 3]; resumes 0.0@5 [4 4]"},
		"a row without time leaves a gap": {"time,x,u\n1,1,1\n2,2,2\n,3,3\n4,4,4\n",
			"starts 0.0@0 [1 1 2 2]; resumes 0.0@3 [4 4]"},
		"the step may jitter": {"time,x,u\n0,1,1\n1.1,2,2\n1.9,3,3\n3.05,4,4\n", "starts 0.0@0 [1 1 2 2 3 3 4 4]"},
		"units share the clock": {"unit,time,x,u\na,5,1,1\na,6,2,2\nb,7,3,3\nb,8,4,4\n",
			"starts 1.0@0 [1 1 2 2]; starts 2.0@2 [3 3 4 4]"},
		"without time each unit counts its rows": {"unit,episode,x,u\na,1,1,1\na,2,2,2\nb,1,3,3\n",
			"starts 1.1@0 [1 1]; starts 1.2@1 [2 2]; starts 2.3@0 [3 3]"},
		"an episode whose time restarts follows the last": {"episode,time,x,u\nz,0,1,1\nz,1,2,\na,0,3,3\na,1,4,4\na,3,5,\n",
			"starts 0.1@0 [1 1 2 NaN]; starts 0.2@2 [3 3 4 4]; resumes 0.2@5 [5 NaN]"},
		"episodes go by start time": {"episode,time,x,u\na,10,3,3\na,11,4,4\nb,0,1,1\nb,1,2,2\n",
			"starts 0.1@0 [1 1 2 2]; starts 0.2@10 [3 3 4 4]"},
		"interleaved units are sorted": {"unit,x,u\n10,3,3\n9,1,1\n10,4,4\n9,2,2\n",
			"starts 1.0@0 [1 1 2 2]; starts 2.0@0 [3 3 4 4]"},
		"interleaved episodes are sorted":                 {"episode,x,u\nb,1,1\na,3,3\nb,2,2\n", "starts 0.1@0 [1 1 2 2]; starts 0.2@2 [3 3]"},
		"an episode without its first row does not start": {"episode,x,u\na,1,1\nb,,2\nb,3,3\n", "starts 0.1@0 [1 1]; resumes 0.2@2 [3 3]"},
	} {
		if got, _, err := logtest.Describe(t.Context(), logtest.TextLog(c.text)); got != c.want || err != nil {
			t.Errorf("%s:\n got %s, %v\nwant %s", name, got, err, c.want)
		}
	}
}

// timed has so many rows of a unit, a step apart.
func timed(unit string, first, step int64, rows int) (text string) {
	for row := range int64(rows) {
		text += fmt.Sprintf("%s,%d,1,1\n", unit, first+row*step)
	}
	return text
}

func TestALogMustKeepItsStepToItsEnd(t *testing.T) {
	const start, later = 1_800_000_000, 1_800_001_000
	steady, fleet := timed("a", start, 10, 100), ""
	for unit := range 30 {
		fleet += timed(fmt.Sprint(unit), start, 10, 10) + timed(fmt.Sprint(unit), later, 10, 1)
	}
	for name, c := range map[string]struct {
		rows    string
		refused bool
	}{
		"seconds become milliseconds":       {steady + timed("a", 1000*later, 10_000, 20), true},
		"the step triples":                  {steady + timed("a", later+20, 30, 20), true},
		"a new unit has another step":       {steady + timed("b", later, 30, 21), true},
		"a few late rows":                   {steady + timed("a", later+20, 30, 19), false},
		"the step comes back":               {steady + timed("a", later+20, 30, 30) + timed("a", later+2000, 10, 2), false},
		"another unit keeps the step":       {steady + timed("b", start, 30, 30), false},
		"a fleet comes back from an outage": {fleet, false},
	} {
		_, _, err := logtest.Describe(t.Context(), logtest.TextLog("unit,time,x,u\n"+c.rows))
		if (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "loses its step of 10 after 2027-01-15T08:16:30Z") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// randomRows are in order, with gaps, empty cells and quoted line ends.
func randomRows(random *rand.Rand) (rows []string) {
	for unit := range 1 + random.IntN(12) {
		time := random.IntN(5)
		for episode := range 1 + random.IntN(4) {
			for range 1 + random.IntN(400) {
				time += 1 + random.IntN(21)/20
				cells := []string{fmt.Sprint(random.NormFloat64()), fmt.Sprint(random.NormFloat64()), "\"a\n\"\"b\""}
				if i := random.IntN(40); i < len(cells) {
					cells[i] = ""
				}
				rows = append(rows, fmt.Sprintf("%d,%d,%d,%s\n", unit, episode, time, strings.Join(cells, ",")))
			}
		}
	}
	return rows
}

func TestBlocksDependOnNeitherOrderNorTuning(t *testing.T) {
	const header = "unit,episode,time,x,u,note\n"
	spool := t.TempDir()
	t.Setenv("TMPDIR", spool)
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows := randomRows(random)
		want, ordered, err := logtest.Describe(t.Context(), logtest.TextLog(header+strings.Join(rows, "")))
		if err != nil || ordered.Sorted || ordered.Read != int64(len(rows)) {
			t.Fatalf("seed %d: %d ordered rows gave %+v, %v", seed, len(rows), ordered, err)
		}
		for _, shuffle := range []bool{false, true} {
			if shuffle {
				random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			}
			tuned := logs.Tuning{ChunkBytes: 1 + random.IntN(3000), Workers: 1 + random.IntN(5), SortBytes: 1 + random.IntN(20_000)}
			got, summary, err := logtest.Describe(t.Context(), logtest.Tuned(objects.Bytes("log.csv", []byte(header+strings.Join(rows, ""))), logtest.XU, tuned))
			ordered.Sorted, ordered.Digest = shuffle, summary.Digest
			if got != want || summary != ordered || err != nil {
				t.Errorf("seed %d, %+v: got %+v, %v; want %+v and the same blocks", seed, tuned, summary, err, ordered)
			}
		}
	}
	if left, err := os.ReadDir(spool); len(left) > 0 || err != nil {
		t.Errorf("sorting left %v behind, %v", left, err)
	}
}

func TestNumbersAreReadExactlyAcrossBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text, want := []byte("x,u\n"), []float64{}
	for len(want) < 5*looplog.BlockRows {
		if x := math.Float64frombits(random.Uint64()); x-x == 0 {
			text, want = fmt.Appendf(text, "%v,%.20e\n", x, -x), append(want, x, -x)
		}
	}
	var got []float64
	err := logtest.TextLog(string(text)).Scan(t.Context(), func(b evaluation.Block) error {
		if (b.Link == evaluation.Continues) != (len(got) > 0) || b.Tick != int64(len(got)/2) {
			t.Errorf("the block after %d rows has link %d and tick %d", len(got)/2, b.Link, b.Tick)
		}
		got = append(got, b.Values...)
		return nil
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the values differ: %v", err)
	}
}

// FuzzRead checks that any bytes give an error or blocks that keep the contract, and
// the same whatever the tuning.
func FuzzRead(f *testing.F) {
	f.Add("unit,episode,time,x,u\na,1,0,1,2\nb,1,0,3,\na,1,1,,4\na,2,0,5,6\na,2,3,7,8", uint8(3))
	f.Add("Title\r\ntimestamp;x;u;note\r\n2027-01-01 00:00:01;1,5;2;\"a\nb\"\r\n2027-01-01T00:00:00Z;1e3;-2;\r\n", uint8(9))
	f.Add("\xff\xfex\x00\t\x00u\x00\n\x001\x00\t\x002\x00\n\x00", uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		want, wantSummary, wantErr := logtest.Describe(t.Context(), logtest.TextLog(text))
		l := logtest.Tuned(objects.Bytes("log.csv", []byte(text)), logtest.XU, logs.Tuning{ChunkBytes: 1 + int(size), Workers: 2, SortBytes: 1 << 10})
		got, summary, err := logtest.Describe(t.Context(), l)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || summary != wantSummary || err == nil && got != want {
			t.Fatalf("tuning changed %s, %v\ninto %s, %v", want, wantErr, got, err)
		}
		if err == nil {
			if _, err := l.Read(t.Context(), func(log evaluation.Log) error { return log.Scan(t.Context(), contract()) }); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// contract returns a visit that checks what evaluation.Block promises.
func contract() func(evaluation.Block) error {
	unit, next := -1, int64(0)
	return func(b evaluation.Block) error {
		sound := len(b.Values) > 0 && (b.Unit == unit && b.Tick >= next || b.Unit > unit && b.Link != evaluation.Continues)
		for i, x := range b.Values {
			sound = sound && (x-x == 0 || math.IsNaN(x) && i == len(b.Values)-1)
		}
		if !sound {
			return fmt.Errorf("after unit %d, tick %d: %+v", unit, next, b)
		}
		unit, next = b.Unit, b.Tick+int64(len(b.Values)/2)
		return nil
	}
}
