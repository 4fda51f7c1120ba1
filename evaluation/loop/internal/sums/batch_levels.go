package sums

import (
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const (
	// Levels is the number of parts, of equally many rows, that an input's range is cut into.
	Levels = 10
	// MostLevelled bounds the inputs that are cut so. Each costs one more sum of every row.
	MostLevelled = 4
)

// sumLevels sums the transitions apart for each level of each input.
func (b *batch) sumLevels() {
	b.levels = slices.Grow(b.levels[:0], Levels*len(b.pilot.Cuts))[:Levels*len(b.pilot.Cuts)]
	for input, cuts := range b.pilot.Cuts {
		values := b.chunk.columns[b.spec.View.Stored.States+input]
		for _, t := range b.chunk.transitions {
			level, _ := slices.BinarySearch(cuts, values[t.row])
			b.byLevel[level] = append(b.byLevel[level], t)
		}
		for level, transitions := range b.byLevel {
			if sums := &b.levels[input*Levels+level]; len(transitions) > 0 {
				b.sumClass(sums, EveryRow, transitions, b.spec.View.Seen.History)
				b.sumInputs(sums, transitions)
			}
			b.byLevel[level] = transitions[:0]
		}
	}
}

// addLevels adds the batch's levels to those of its inputs, and empties them.
func (b *batch) addLevels(byLevel []evaluation.Groups) {
	for at, sums := range b.levels {
		if slices.ContainsFunc(sums, func(table []float64) bool { return len(table) > 0 }) {
			byLevel[at/Levels].Add(int64(at%Levels), sums)
			sums.Reset()
		}
	}
}
