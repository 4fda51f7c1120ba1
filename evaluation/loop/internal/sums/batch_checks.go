package sums

import (
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// sumInner sums the chunk's transitions within the pilot's radius.
func (b *batch) sumInner() {
	c, pilot := b.chunk, b.pilot
	defer c.Release(c.Mark())
	present := c.Variables(b.reaching(c.transitions, 0), b.spec.View.WithHistory(0).indices()[:linalg.Rows(pilot.Whitening)])
	radii, white, squares := c.Vector(present.Stride), c.Vector(present.Stride), c.Vector(present.Stride)
	clear(radii)
	for i := range present.Variables() {
		// One row lies at the radius itself. Combine may fuse its products, and so round it to the other side.
		clear(white)
		for j, weight := range pilot.Whitening.RawRowView(i)[:i+1] {
			floats.AddScaled(white, weight, present.At(j))
		}
		vek.Add_Inplace(radii, vek.Mul_Into(squares, white, white))
	}
	b.chosen = b.chosen[:0]
	for i, t := range c.transitions {
		if radii[i] <= pilot.Radius {
			b.chosen = append(b.chosen, t)
		}
	}
	b.sumClass(&b.sums, InnerRow, b.chosen, b.spec.View.Seen.History)
}

// sumResiduals fills NoiseGram, and sums the outlying transitions.
func (b *batch) sumResiduals() {
	c, l, pilot := b.chunk, b.spec.View.Seen, b.pilot
	rows := b.reaching(c.transitions, l.History)
	if len(rows) == 0 {
		return
	}
	defer c.Release(c.Mark())
	variables, terms := c.Variables(rows, b.spec.View.indices()), c.Columns(noiseTerms(l), len(rows))
	ofPlant, ofLogger := 1+2*l.Width(), 1+2*l.Width()+l.States
	copy(terms.Values, variables.Part(0, 1+l.Width()).Values)
	variables.Part(1, 1+l.Width()).Squares(terms.Part(1+l.Width(), ofPlant))
	pilot.Plant.Misses(c.Scratch, l.NextStates(), variables).Squares(terms.Part(ofPlant, ofLogger))
	pilot.Logger.Misses(c.Scratch, l.ActionsAt(0), variables).Squares(terms.Part(ofLogger, noiseTerms(l)))
	terms.Gram(b.sums.Table(NoiseGram, linalg.Packed(noiseTerms(l))))

	var outlying []int
	for i := range l.States {
		limit := OutlierDistance * OutlierDistance * math.Max(pilot.Plant.Noise.At(i, i), linalg.Dependence)
		if squares := terms.At(ofPlant + i); vek.Max(squares) > limit {
			for at, row := range rows {
				if squares[at] > limit {
					outlying = append(outlying, row)
				}
			}
		}
	}
	slices.Sort(outlying)
	if outlying = slices.Compact(outlying); len(outlying) > 0 {
		c.sumLagged(b.table(&b.sums, OutlyingRow, l.History), outlying, l.History)
	}
	for i, row := range outlying {
		// A wild value spoils the transitions that read it too, so only the first of those is named.
		if line := c.lines[row+1]; line != 0 && (i == 0 || row-outlying[i-1] > l.History+1) {
			b.outliers = append(b.outliers, line)
		}
	}
}

// earlyPartBytes bounds the tables of a batch's parts. Units of many columns would fill a whole timeline in each.
const earlyPartBytes = 2 << 20

// earlyParts is how many parts are summed with the batch. The others wait until it is collected.
func (b *batch) earlyParts() int {
	return min(len(b.parts), max(1, earlyPartBytes/(wordBytes*classWords(b.spec.View.Stored, b.spec.TimelineHistory))))
}

func (b *batch) sumTimeline() {
	for i := range b.earlyParts() {
		b.sumPart(&b.parts[i].sums, b.parts[i].transitions)
	}
}

// addTimeline adds each part to its stretch, once the batch is summed.
func (b *batch) addTimeline(stretches *evaluation.Groups) {
	scratch, early := linalg.BorrowScratch(), b.earlyParts()
	defer scratch.Free()
	b.chunk.Scratch, b.filtered.Scratch = scratch, scratch
	for i, part := range b.parts {
		sums := &b.parts[min(i, early-1)].sums
		if i >= early {
			b.sumPart(sums, part.transitions)
		}
		stretches.Add(part.transitions[0].tick, *sums)
	}
	b.parts = b.parts[:0]
}

// sumPart overwrites sums. A part that is the whole batch is read from the batch's tables.
func (b *batch) sumPart(sums *evaluation.Sums, transitions []transition) {
	deepest := b.spec.TimelineHistory
	if sums.Reset(); len(b.parts) > 1 {
		b.sumClass(sums, EveryRow, transitions, deepest)
		b.sumInputs(sums, transitions)
		return
	}
	for depth := range MaxLags + 1 {
		if from := b.sums.At(EveryRow.table(depth)); len(from) > 0 {
			to := b.table(sums, EveryRow, min(depth, deepest))
			floats.Add(to, from[:len(to)])
		}
	}
	if from := b.sums.At(InputGram); len(from) > 0 {
		copy(sums.Table(InputGram, len(from)), from)
	}
}
