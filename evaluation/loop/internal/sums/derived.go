package sums

import (
	"context"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/memory"
)

// Derived opens a log that was worked out from this one, in its scaled units. Each of its rows holds all of the
// past that a fit reads, so it is summed with no lags. Its summary has [Buckets].
func (s Source) Derived(ctx context.Context, log evaluation.Log, columns []string, l model.Layout) (Source, error) {
	derived, err := open(ctx, log, columns, l, func([]float64, int) model.Scaler { return model.IdentityScaler(l.Width()) })
	return derived.Reopened(log, l, memory.Allowance{For: "replays"}), err
}

// DerivedBytes bounds what it takes to sum and check a derived log whose head has so many rows, besides the sums themselves.
func DerivedBytes(stored, seen model.Layout, rows int) int {
	square, batch := 2*TableWords(seen, 0), 8*chunkRows*stored.Width()+4*TableWords(stored, 0)+earlyPartBytes/wordBytes
	return wordBytes * (6*rows*stored.Width() + max(batchesUnderWay*batch, 2*(mostStretches+MostGroups)*square))
}

// Buckets numbers every group, stretch, unit and level of a summary. Each has a 1 at its own place in the table
// Presence, so any weighted sum of them says how much each row counts in it.
type Buckets struct {
	Count int
	kinds []bucketKind
}

// A bucketKind is one way of dividing the rows.
type bucketKind struct {
	// first is the number of its first bucket, and keys has the least key of each.
	first int
	keys  []int64
	key   func(rows *Rows, row int) int64
}

// Of appends the buckets that hold a row, one of each kind.
func (b *Buckets) Of(buckets []int32, rows *Rows, row int) []int32 {
	for _, kind := range b.kinds {
		at, found := slices.BinarySearch(kind.keys, kind.key(rows, row))
		if !found {
			at = max(0, at-1)
		}
		buckets = append(buckets, int32(kind.first+at))
	}
	return buckets
}

// list is the groups in order. Unless the buckets are nil, each gets one.
func (b *Buckets) list(groups *evaluation.Groups, key func(rows *Rows, row int) int64) []evaluation.Sums {
	stretches := groups.Stretches()
	if b == nil || len(stretches.Sums) == 0 {
		return stretches.Sums
	}
	b.kinds = append(b.kinds, bucketKind{b.Count, stretches.Firsts, key})
	for i, sums := range stretches.Sums {
		stretches.Sums[i] = slices.Clone(sums)
		b.Count++
		stretches.Sums[i].Table(Presence, b.Count)[b.Count-1] = 1
	}
	return stretches.Sums
}

func tickOf(rows *Rows, row int) int64 { return rows.Places[row].Tick }

func clusterOf(rows *Rows, row int) int64 {
	return int64((&Row{Unit: rows.Places[row].Unit, episode: rows.Places[row].Episode}).cluster())
}

func (spec *Spec) levelOf(input int) func(*Rows, int) int64 {
	return func(rows *Rows, row int) int64 {
		level, _ := slices.BinarySearch(spec.Pilot().Cuts[input], rows.Columns[rows.Layout.States+input][row])
		return int64(level)
	}
}
