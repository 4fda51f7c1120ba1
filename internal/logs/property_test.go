package logs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
)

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
		want, ordered, err := describe(t.Context(), textLog(header+strings.Join(rows, "")))
		if err != nil || ordered.Sorted || ordered.Read != int64(len(rows)) {
			t.Fatalf("seed %d: %d ordered rows gave %+v, %v", seed, len(rows), ordered, err)
		}
		for _, shuffle := range []bool{false, true} {
			if shuffle {
				random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			}
			tuned := tuning{chunkBytes: 1 + random.IntN(3000), workers: 1 + random.IntN(5), sortBytes: 1 + random.IntN(20_000)}
			got, summary, err := describe(t.Context(), newTuned(Bytes("log.csv", []byte(header+strings.Join(rows, ""))), xu, tuned))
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

func TestOnlyALogOutOfOrderNeedsDisk(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	for text, needsDisk := range map[string]bool{"time,x,u\n1,1,1\n2,2,2\n": false, "time,x,u\n2,2,2\n1,1,1\n": true} {
		_, _, err := describe(t.Context(), newTuned(Bytes("log.csv", []byte(text)), xu, tuning{chunkBytes: 64, workers: 1, sortBytes: 1}))
		if strings.Contains(fmt.Sprint(err), "temporary file") != needsDisk {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestNumbersAreReadExactlyAcrossBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text, want := []byte("x,u\n"), []float64{}
	for len(want) < 5*blockRows {
		if x := math.Float64frombits(random.Uint64()); x-x == 0 {
			text, want = fmt.Appendf(text, "%v,%.20e\n", x, -x), append(want, x, -x)
		}
	}
	var got []float64
	err := textLog(string(text)).Scan(t.Context(), func(b evaluation.Block) error {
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
		want, wantSummary, wantErr := describe(t.Context(), textLog(text))
		l := newTuned(Bytes("log.csv", []byte(text)), xu, tuning{chunkBytes: 1 + int(size), workers: 2, sortBytes: 1 << 10})
		got, summary, err := describe(t.Context(), l)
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

func BenchmarkScan(b *testing.B) {
	columns := Columns{Observed: strings.Split("abcdefg", ""), Actions: strings.Split("uvw", "")}
	for _, c := range []struct{ rows, digits int }{{100, 6}, {2_000_000, 6}, {2_000_000, 17}} {
		b.Run(fmt.Sprintf("rows=%d/digits=%d", c.rows, c.digits), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 0))
			text := []byte("a,b,c,d,e,f,g,u,v,w\n")
			for i := range 10 * c.rows {
				text = append(strconv.AppendFloat(text, random.NormFloat64(), 'g', c.digits, 64), ",,,,,,,,,\n"[i%10])
			}
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := New(Bytes("log.csv", text), columns).Scan(b.Context(), func(evaluation.Block) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
