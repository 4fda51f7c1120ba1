package loop

import (
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/background"
)

// A batch is a chunk of rows whose transitions all fall in one group, and their sums.
type batch struct {
	of *recipe
	// filtered has the inputs' filters for the chunk's rows.
	chunk, filtered *chunk
	tick            int64
	cluster         int
	sums            evaluation.Sums
	// parts cuts the transitions by the stretches of the timeline.
	parts []part
	// starts holds, for each depth, the first rows of the episodes that ended in the batch.
	starts  [maxLags + 1][]float64
	summing background.Group
	// byDepth, rows and chosen are room for lists of the chunk's rows.
	byDepth [maxLags + 1][]int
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

// start sums the batch in the background.
func (b *batch) start() {
	if len(b.chunk.transitions) > 0 || slices.ContainsFunc(b.starts[:], func(kept []float64) bool { return len(kept) > 0 }) {
		b.summing.Go(b.sum)
	}
}

func (b *batch) sum() {
	room := borrowScratch()
	defer room.giveBack()
	b.chunk.scratch, b.filtered.scratch = room, room
	if b.sumStarts(); len(b.chunk.transitions) == 0 {
		return
	}
	b.sumFamily(&b.sums, everyRow, b.chunk.transitions, maxLags)
	b.sumInputs(&b.sums, b.chunk.transitions)
	if b.of.features != nil {
		b.sumFeatures(*b.of.features)
	}
	if b.of.pilot != nil {
		b.sumInner()
		b.sumResiduals()
		b.sumTimeline()
	}
}

func (b *batch) sumInputs(sums *evaluation.Sums, transitions []transition) {
	if l := b.of.view.stored; l.inputs > 0 {
		defer b.filtered.release(b.filtered.mark())
		// An input's first filter is the input itself.
		terms := append(span(l.filters(), 2*l.filters()+1), span(0, l.inputs)...)
		b.filtered.variables(b.reaching(transitions, 0), terms).gram(sums.Table(inputGram, packed(len(terms))))
	}
}

// sumFamily fills a family's tables, of which that of depth deepest takes all deeper rows too.
func (b *batch) sumFamily(sums *evaluation.Sums, f family, transitions []transition, deepest int) {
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
			b.chunk.sumLagged(b.table(sums, f, depth), rows, depth)
		}
	}
}

func (b *batch) table(sums *evaluation.Sums, f family, depth int) []float64 {
	stored := b.of.view.stored
	return sums.Table(f.table(depth), packed(stored.observed()+stored.withHistory(depth).size()))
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
func (b *batch) sumFeatures(v view) {
	c, size, entries := b.chunk, v.seen.size(), v.indices()
	known, features := gather(v.seen.advancing(), v.seen.known()), packed(size)
	for rows := range slices.Chunk(b.reaching(c.transitions, v.seen.history), featureRows) {
		mark := c.mark()
		gram, cross := b.sums.Table(featureGram, quartic(size, 0, 0, 0)), b.sums.Table(featureCross, features*packed(len(known)))
		variables := c.variables(rows, entries)
		now := variables.part(0, size).products(c.sheet(features, len(rows)))

		// Each monomial of degree 4 is summed once, as (y_i y_j)(y_k y_l) with i ≥ j ≥ k ≥ l.
		quartics := c.blank(len(gram))
		for i := range size {
			for j := range i + 1 {
				now.part(0, packed(j+1)).dots(quartics[quartic(i, j, 0, 0):], now.at(packed(i)+j))
			}
		}
		floats.Add(gram, quartics)

		column, then := c.blank(features), c.blank(now.stride)
		for i, p := range known {
			for j, q := range known[:i+1] {
				if p < size && q < size {
					quarticsWith(column, quartics, size, max(p, q), min(p, q))
				} else {
					now.dots(column, vek.Mul_Into(then, variables.at(p), variables.at(q)))
				}
				for feature, sum := range column {
					cross[feature*packed(len(known))+packed(i)+j] += sum
				}
			}
		}
		c.release(mark)
	}
}
