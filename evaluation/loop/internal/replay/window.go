package replay

import (
	"slices"
	"sync"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A window is some consecutive rows, with the buckets of each.
type window struct {
	*sums.Rows
	buckets []int32
	kinds   int
	// disturbances is what the plant leaves unexplained after each row, for each state.
	disturbances func() [][]float64
}

func (w *window) bucketsOf(row int) []int32 { return w.buckets[row*w.kinds:][:w.kinds] }

func (r *Replay) newWindow(rows *sums.Rows) *window {
	w, s := &window{Rows: rows}, r.structure
	for row := range rows.Len() {
		w.buckets = r.Summary.Buckets.Of(w.buckets, rows, row)
	}
	w.kinds = len(w.buckets) / rows.Len()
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
		s.windows = append(s.windows, w)
	}
	if s.seen++; len(s.windows) > mostSampled && !w.Last {
		var halved []*window
		for pair := range slices.Chunk(s.windows, 2) {
			halved = append(halved, pair[0])
		}
		s.windows, s.stride = halved, 2*s.stride
	}
}
