package loop

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// sumForChecks sums what only the checks read. Rows are those of the chunk that have the
// whole history, and variables their (y, x').
func (b *batch) sumForChecks(rows []int, variables [][]float64) {
	history := b.of.view.seen.history
	b.sumFamily(&b.sums, innerRow, b.inner(), history)
	if len(rows) > 0 {
		b.sumFamily(&b.sums, outlyingRow, b.sumResiduals(rows, variables), history)
	}
	for i := range b.parts {
		part := &b.parts[i]
		part.sums.Reset()
		b.sumFamily(&part.sums, everyRow, part.transitions, b.of.timelineHistory)
		b.sumInputs(&part.sums, part.transitions)
	}
}

// inner lists the chunk's transitions within the pilot's radius.
func (b *batch) inner() []transition {
	c := b.chunk
	present := gather(c.variables(rowsAt(c.transitions, 0, 0), 0), b.of.view.withHistory(0).indices())
	radii := c.blank(len(c.transitions))
	clear(radii)
	for i := range b.of.pilot.whitening.reads {
		for row, white := range c.combine(b.of.pilot.whitening, i, present) {
			radii[row] += white * white
		}
	}
	inner := make([]transition, 0, len(radii))
	for i, t := range c.transitions {
		if radii[i] <= b.of.pilot.radius {
			inner = append(inner, t)
		}
	}
	return inner
}

// sumResiduals fills noiseGram, and lists the outlying transitions.
func (b *batch) sumResiduals(rows []int, variables [][]float64) (outlying []transition) {
	c, l := b.chunk, b.of.view.seen
	squared := func(values []float64) []float64 { return floats.MulTo(c.blank(len(rows)), values, values) }
	residual := func(r rule, i, at int) []float64 {
		miss := c.combine(r, i, variables)
		floats.Sub(miss, variables[at])
		return squared(miss)
	}
	terms := slices.Clone(variables[:1+l.width()])
	for _, values := range variables[1 : 1+l.width()] {
		terms = append(terms, squared(values))
	}
	for i, at := range l.nextStates() {
		terms = append(terms, residual(b.of.pilot.plant, i, at))
	}
	for i, at := range l.actionsAt(0) {
		terms = append(terms, residual(b.of.pilot.logger, i, at))
	}
	sumGram(b.sums.Table(noiseGram, packed(len(terms))), terms)

	far := make([]bool, len(rows))
	for i, squares := range terms[1+2*l.width():][:l.states] {
		limit := outlierDistance * outlierDistance * math.Max(b.of.pilot.plant.noise.At(i, i), dependence)
		for row, v := range squares {
			far[row] = far[row] || v > limit
		}
	}
	for i, row := range rows {
		if far[i] {
			outlying = append(outlying, transition{row: row, depth: l.history})
		}
	}
	return outlying
}
