package replay

import (
	"slices"
	"sort"
	"sync"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A window is some consecutive rows, cut where their buckets change.
type window struct {
	*sums.Rows
	stretches []stretch
	// buckets has one of each of so many kinds for each stretch.
	buckets []int32
	kinds   int
	// sampled is true once a sampler has kept it.
	sampled bool
	// splices is the result of splicesOf.
	splices func() map[int]int
	// disturbances is what the plant leaves unexplained after each row, for each state.
	disturbances func() [][]float64
}

// A stretch is rows that share their buckets. They end before to, and their buckets begin at first.
type stretch struct{ to, first int }

func (w *window) bucketsOf(s *stretch) []int32 { return w.buckets[s.first:][:w.kinds] }

// stepOf is a row's step in its episode, or 0 without a horizon.
func (w *window) stepOf(row int) int { return max(0, int(w.Places[row].Step)) }

// windowOf cuts some rows by a function that appends a row's buckets. If they are ordered, a run never returns to a bucket that it has left.
func windowOf(rows *sums.Rows, appendBuckets func(buckets []int32, rows *sums.Rows, row int) []int32, ordered bool) *window {
	w := &window{Rows: rows, splices: sync.OnceValue(func() map[int]int { return splicesOf(rows) })}
	var other []int32
	for row, runEnd := 0, 0; row < rows.Len(); row++ {
		first, more := len(w.buckets), appendBuckets(w.buckets, rows, row)
		if row == 0 || !slices.Equal(more[first:], more[first-w.kinds:first]) {
			w.buckets, w.kinds, w.stretches = more, len(more)-first, append(w.stretches, stretch{first: first})
		} else {
			w.buckets = more[:first]
		}
		last := &w.stretches[len(w.stretches)-1]
		if ordered {
			for runEnd = max(runEnd, row); rows.Followed(runEnd); {
				runEnd++
			}
			row += sort.Search(runEnd-row, func(i int) bool {
				other = appendBuckets(other[:0], rows, row+1+i)
				return !slices.Equal(other, w.bucketsOf(last))
			})
		}
		last.to = row + 1
	}
	return w
}

func (r *Replay) newWindow(rows *sums.Rows) *window {
	// Only an input's levels come and go within a run.
	w, s := windowOf(rows, r.Summary.Buckets.Of, len(r.Summary.ByLevel) == 0), r.structure
	w.disturbances = sync.OnceValue(func() [][]float64 {
		t, all := tableOf(rows), span{0, rows.Len()}
		fitted, _ := model.Regress(linalg.Unpack(t.gram(all, s.terms, s.reach()), linalg.Span(0, len(s.terms))), s.Causes(), s.Outputs)
		return t.misses(all, s.terms, s.reach(), fitted, s.Outputs)
	})
	return w
}

// A long log is read in windows of windowRows, and its sample has at most mostSampled of them and the last.
const windowRows, mostSampled = 4096, 10

// A sampler keeps windows that are spread evenly over a log.
type sampler struct {
	windows      []*window
	seen, stride int
}

func (s *sampler) offer(w *window) {
	if s.seen%s.stride == 0 || w.Last {
		s.windows, w.sampled = append(s.windows, w), true
	}
	if s.seen++; len(s.windows) > mostSampled && !w.Last {
		var halved []*window
		for pair := range slices.Chunk(s.windows, 2) {
			halved = append(halved, pair[0])
		}
		s.windows, s.stride = halved, 2*s.stride
	}
}
