package replay

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// brokenLog has one state and one action, in runs of all lengths. Some are a new unit, and some end without an action.
func brokenLog(t *testing.T) sums.Source {
	t.Helper()
	random, log := rand.New(rand.NewPCG(1, 2)), evaluation.Blocks{}
	for unit, tick := 0, int64(0); len(log) < 30; {
		b := evaluation.Block{Link: evaluation.Resumes, Values: make([]float64, 2*(1+random.IntN(1+random.IntN(1500))))}
		if unit == 0 || random.IntN(3) == 0 {
			b.Link, unit, tick = evaluation.Starts, unit+1, 0
		}
		for i := range b.Values {
			b.Values[i] = random.NormFloat64()
		}
		if random.IntN(2) == 0 {
			b.Values[len(b.Values)-1] = math.NaN()
		}
		b.Unit, b.Tick, tick = unit, tick, tick+int64(len(b.Values)/2+5)
		log = append(log, b)
	}
	source, err := sums.Open(t.Context(), log, []string{"x", "u"}, model.Layout{States: 1, Actions: 1})
	if err != nil || !source.Whole() {
		t.Fatalf("the log is not read whole: %v", err)
	}
	return source
}

func TestBisectionCutsAWindowWhereEveryRowWould(t *testing.T) {
	rows := brokenLog(t).HeadRows(0)
	buckets := func(buckets []int32, rows *sums.Rows, row int) []int32 {
		return append(buckets, int32(rows.Places[row].Tick/70), int32(rows.Places[row].Tick/400))
	}
	got, want := windowOf(rows, buckets, true), windowOf(rows, buckets, false)
	if !slices.Equal(got.stretches, want.stretches) || !slices.Equal(got.buckets, want.buckets) {
		t.Errorf("the stretches are %v, want %v", got.stretches, want.stretches)
	}
}

func TestADerivedLogHasTheMeansOfEachRunsOwnRows(t *testing.T) {
	const reach = 40
	source, terms := brokenLog(t), []Term{{0, 0, 1}, {0, 3, 9}, {1, 1, reach}, {1, 0, 1}}
	plant := &Plant{Layout: source.Layout, source: source, structure: &structure{terms: terms}, ranges: make([][2]float64, 2)}
	rows, row, unit := source.HeadRows(0), 0, 0
	skip := func() {
		for row < rows.Len() && rows.Places[row].Depth < reach-1 {
			row++
		}
	}
	err := derivedLog{plant, terms}.Scan(t.Context(), func(b evaluation.Block) error {
		skip()
		first := rows.Places[row]
		if b.Tick != first.Tick || b.Unit != first.Unit || (b.Link == evaluation.Continues) != (first.Depth >= reach) || (b.Link == evaluation.Starts) != (b.Unit != unit) {
			t.Fatalf("a block of unit %d at tick %d has the link %d, and begins at %+v", b.Unit, b.Tick, b.Link, first)
		}
		for values := range slices.Chunk(b.Values, len(terms)) {
			for i, term := range terms {
				want := stat.Mean(rows.Columns[term.Column][row+1-term.To:row+1-term.From], nil)
				if lacking := i == len(terms)-1 && !rows.Places[row].Acted; lacking != math.IsNaN(values[i]) || math.Abs(values[i]-want) > 1e-12 {
					t.Fatalf("row %d has %v for %v, want %v", row, values[i], term, want)
				}
			}
			row++
		}
		unit = b.Unit
		return nil
	})
	if skip(); err != nil || row != rows.Len() {
		t.Errorf("the scan ended at row %d of %d: %v", row, rows.Len(), err)
	}
}
