package sums

import (
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// batchesUnderWay is the size of a pipeline of batches. It is fixed, and they are added up
// in order, so the result does not depend on the number of cores.
const batchesUnderWay = 8

// A batch is a chunk of rows whose transitions all fall in one group, and their sums.
type batch struct {
	spec *Spec
	// pilot is nil if the checks need no sums.
	pilot *Pilot
	// filtered has the inputs' filters for the chunk's rows.
	chunk, filtered *Chunk
	tick            int64
	cluster         int
	sums            evaluation.Sums
	// parts cuts the transitions by the stretches of the timeline.
	parts []part
	// starts holds, for each depth, the first rows of the episodes that ended in the batch.
	starts [MaxLags + 1][]float64
	// levels has the sums of each level of each input.
	levels []evaluation.Sums
	// outliers has the lines of some rows that the pilot's plant misses by far.
	outliers []int64
	// byDepth, byLevel, rows and chosen are room for lists of the chunk's rows.
	byLevel [Levels][]transition
	byDepth [MaxLags + 1][]int
	rows    []int
	chosen  []transition
}

type part struct {
	transitions []transition
	// sums is used only in the batch's first parts.
	sums evaluation.Sums
}

// cut fills the parts. Units share the clock, so their stretches that start at one tick share a part.
func (b *batch) cut(together func(a, b int64) bool) {
	partAt := map[int64]int{}
	for rest := b.chunk.transitions; len(rest) > 0; {
		count, tick := 1, rest[0].tick
		for count < len(rest) && together(tick, rest[count].tick) {
			count++
		}
		at, ok := partAt[tick]
		if !ok {
			// Growing within the capacity finds an earlier part's tables, to use again.
			at, b.parts = len(b.parts), slices.Grow(b.parts, 1)[:len(b.parts)+1]
			partAt[tick], b.parts[at].transitions = at, b.parts[at].transitions[:0]
		}
		b.parts[at].transitions, rest = append(b.parts[at].transitions, rest[:count]...), rest[count:]
	}
}

func (b *batch) sum() error {
	scratch := linalg.BorrowScratch()
	defer scratch.Free()
	b.chunk.Scratch, b.filtered.Scratch = scratch, scratch
	if b.sumStarts(); len(b.chunk.transitions) == 0 {
		return nil
	}
	b.sumClass(&b.sums, EveryRow, b.chunk.transitions, MaxLags)
	b.sumInputs(&b.sums, b.chunk.transitions)
	if b.spec.Features != nil {
		b.sumFeatures(*b.spec.Features)
	}
	if b.pilot != nil {
		b.sumInner()
		b.sumResiduals()
		b.sumTimeline()
		b.sumLevels()
	}
	return nil
}

func (b *batch) sumInputs(sums *evaluation.Sums, transitions []transition) {
	if l := b.spec.View.Stored; l.Inputs > 0 && !l.Derived {
		defer b.filtered.Release(b.filtered.Mark())
		// An input's first filter is the input itself.
		terms := append(linalg.Span(l.Filters(), 2*l.Filters()+1), linalg.Span(0, l.Inputs)...)
		b.filtered.Variables(b.reaching(transitions, 0), terms).Gram(sums.Table(InputGram, linalg.Packed(len(terms))))
	}
}

// sumClass fills a class's tables, of which that of depth deepest takes all deeper rows too.
func (b *batch) sumClass(sums *evaluation.Sums, class rowClass, transitions []transition, deepest int) {
	for depth := range deepest {
		b.byDepth[depth] = b.byDepth[depth][:0]
	}
	deep := b.byDepth[deepest][:0]
	for _, t := range transitions {
		if t.depth >= deepest {
			deep = append(deep, t.row)
		} else {
			b.byDepth[t.depth] = append(b.byDepth[t.depth], t.row)
		}
	}
	b.byDepth[deepest] = deep
	for depth, rows := range b.byDepth[:deepest+1] {
		if len(rows) > 0 {
			b.chunk.sumLagged(b.table(sums, class, depth), rows, depth)
		}
	}
}

func (b *batch) table(sums *evaluation.Sums, class rowClass, depth int) []float64 {
	stored := b.spec.View.Stored
	return sums.Table(class.table(depth), linalg.Packed(stored.Observed()+stored.WithHistory(depth).Size()))
}

// reaching lists, until the next call, the rows that reach back so far.
func (b *batch) reaching(transitions []transition, history int) []int {
	rows := b.rows[:0]
	for _, t := range transitions {
		if t.depth >= history {
			rows = append(rows, t.row)
		}
	}
	b.rows = rows
	return rows
}

// featureRows is the most rows whose features are summed at once: few enough for them to stay in
// the processor's cache.
const featureRows = 512

// sumFeatures fills FQE's tables.
func (b *batch) sumFeatures(v View) {
	c, size, entries := b.chunk, v.Seen.Size(), v.indices()
	known, features := linalg.Gather(v.Seen.Advancing(), v.Seen.Known()), linalg.Packed(size)
	for rows := range slices.Chunk(b.reaching(c.transitions, v.Seen.History), featureRows) {
		mark := c.Mark()
		gram, cross := b.sums.Table(FeatureGram, linalg.Quartic(size, 0, 0, 0)), b.sums.Table(FeatureCross, features*linalg.Packed(len(known)))
		variables := c.Variables(rows, entries)
		now := variables.Part(0, size).Products(c.Columns(features, len(rows)))

		// Each monomial of degree 4 is summed once, as (y_i y_j)(y_k y_l) with i ≥ j ≥ k ≥ l.
		quartics := c.Vector(len(gram))
		for i := range size {
			for j := range i + 1 {
				now.Part(0, linalg.Packed(j+1)).Dots(quartics[linalg.Quartic(i, j, 0, 0):], now.At(linalg.Packed(i)+j))
			}
		}
		floats.Add(gram, quartics)

		column, then := c.Vector(features), c.Vector(now.Stride)
		for i, p := range known {
			for j, q := range known[:i+1] {
				if p < size && q < size {
					linalg.QuarticsWith(column, quartics, size, max(p, q), min(p, q))
				} else {
					now.Dots(column, vek.Mul_Into(then, variables.At(p), variables.At(q)))
				}
				for feature, sum := range column {
					cross[feature*linalg.Packed(len(known))+linalg.Packed(i)+j] += sum
				}
			}
		}
		c.Release(mark)
	}
}
