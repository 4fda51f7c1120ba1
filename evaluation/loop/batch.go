package loop

import (
	"fmt"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// ringSize is the number of batches under way at once. It is fixed, and they are added to their groups
// in order, so the result does not depend on the number of cores.
const ringSize = 8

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
	// done, while the batch is being summed, gives the panic that ended that, or nil.
	done chan error
}

type part struct {
	transitions []transition
	sums        evaluation.Sums
}

func (b *batch) cut(together func(a, b int64) bool) {
	for rest := b.chunk.transitions; len(rest) > 0; {
		count := 1
		for count < len(rest) && together(rest[0].tick, rest[count].tick) {
			count++
		}
		// Growing within the capacity finds an earlier part's tables, to use again.
		b.parts = slices.Grow(b.parts, 1)[:len(b.parts)+1]
		b.parts[len(b.parts)-1].transitions, rest = rest[:count], rest[count:]
	}
}

// start sums the batch in the background.
func (b *batch) start() {
	if len(b.chunk.transitions) == 0 {
		return
	}
	done := make(chan error, 1)
	b.done = done
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("summing rows: %v", cause)
			}
			close(done)
		}()
		b.sum()
	}()
}

// wait moves a panic to the caller's goroutine, where it can be recovered.
func (b *batch) wait() {
	if b.done == nil {
		return
	}
	if err := <-b.done; err != nil {
		panic(err)
	}
	b.done = nil
}

func (b *batch) sum() {
	b.sumFamily(&b.sums, everyRow, b.chunk.transitions, maxLags)
	b.sumInputs(&b.sums, b.chunk.transitions)
	if b.of.features != nil {
		b.sumFeatures()
	}
	if b.of.pilot != nil {
		b.sumForChecks(b.seenVariables(b.of.view))
	}
}

func (b *batch) sumInputs(sums *evaluation.Sums, transitions []transition) {
	if l := b.of.view.stored; l.inputs > 0 {
		// An input's first filter is the input itself.
		variables := b.filtered.variables(rowsAt(transitions, 0, 0), 0)
		terms := slices.Concat(variables[l.filters():], variables[:l.inputs])
		sumGram(sums.Table(inputGram, packed(len(terms))), terms)
	}
}

// sumFamily fills a family's tables, of which that of depth deepest takes all deeper rows too.
func (b *batch) sumFamily(sums *evaluation.Sums, f family, transitions []transition, deepest int) {
	stored := b.of.view.stored
	shallowest := deepest
	for _, t := range transitions {
		shallowest = min(shallowest, t.depth)
	}
	for depth := shallowest; depth <= deepest; depth++ {
		if rows := rowsAt(transitions, depth, deepest); len(rows) > 0 {
			size := packed(stored.observed() + stored.withHistory(depth).size())
			b.chunk.sumLagged(sums.Table(f.table(depth), size), rows, depth)
		}
	}
}

// rowsAt lists the rows of the given depth, counting those beyond deepest as of that depth.
func rowsAt(transitions []transition, depth, deepest int) []int {
	var rows []int
	for i, t := range transitions {
		if min(t.depth, deepest) == depth {
			if rows == nil {
				rows = make([]int, 0, len(transitions)-i)
			}
			rows = append(rows, t.row)
		}
	}
	return rows
}

// seenVariables lists the fit's (y, x') over the chunk's rows that reach back far enough.
func (b *batch) seenVariables(v view) (rows []int, variables [][]float64) {
	history := v.seen.history
	if rows = rowsAt(b.chunk.transitions, history, history); len(rows) == 0 {
		return nil, nil
	}
	return rows, gather(b.chunk.variables(rows, history), v.indices())
}

func (b *batch) sumFeatures() {
	seen := b.of.features.seen
	rows, variables := b.seenVariables(*b.of.features)
	if len(rows) == 0 {
		return
	}
	now := b.chunk.products(variables[:seen.size()])
	then := b.chunk.products(gather(variables, gather(seen.advancing(), seen.known())))
	// Each monomial of degree 4 is summed once, as (y_i y_j)(y_k y_l) with i ≥ j ≥ k ≥ l.
	table := b.sums.Table(featureGram, quartic(seen.size(), 0, 0, 0))
	for i := range seen.size() {
		for j := range i + 1 {
			sumCross(table[quartic(i, j, 0, 0):], now[packed(i)+j:][:1], now[:packed(j+1)])
		}
	}
	sumCross(b.sums.Table(featureCross, len(now)*len(then)), now, then)
}
