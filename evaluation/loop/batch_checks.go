package loop

import (
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// sumInner sums the chunk's transitions within the pilot's radius.
func (b *batch) sumInner() {
	c, pilot := b.chunk, b.of.pilot
	defer c.release(c.mark())
	present := c.variables(b.reaching(c.transitions, 0), b.of.view.withHistory(0).indices()[:len(pilot.whitening.reads)])
	variables, radii, squares := present.list(), c.blank(present.stride), c.blank(present.stride)
	clear(radii)
	for i := range variables {
		mark, white := c.mark(), c.combine(pilot.whitening, i, variables)
		vek.Add_Inplace(radii, vek.Mul_Into(squares, white, white))
		c.release(mark)
	}
	// Every transition is written and only some are kept: a branch would be mispredicted half the time.
	b.chosen = append(b.chosen[:0], c.transitions...)
	kept := 0
	for i, t := range c.transitions {
		step := 0
		if radii[i] <= pilot.radius {
			step = 1
		}
		b.chosen[kept] = t
		kept += step
	}
	b.sumFamily(&b.sums, innerRow, b.chosen[:kept], b.of.view.seen.history)
}

// sumResiduals fills noiseGram, and sums the outlying transitions.
func (b *batch) sumResiduals() {
	c, l, pilot := b.chunk, b.of.view.seen, b.of.pilot
	rows := b.reaching(c.transitions, l.history)
	if len(rows) == 0 {
		return
	}
	defer c.release(c.mark())
	variables, terms := c.variables(rows, b.of.view.indices()), c.sheet(noiseTerms(l), len(rows))
	ofPlant, ofLogger := 1+2*l.width(), 1+2*l.width()+l.states
	copy(terms.values, variables.part(0, 1+l.width()).values)
	variables.part(1, 1+l.width()).squares(terms.part(1+l.width(), ofPlant))
	c.misses(pilot.plant, l.nextStates(), variables).squares(terms.part(ofPlant, ofLogger))
	c.misses(pilot.logger, l.actionsAt(0), variables).squares(terms.part(ofLogger, noiseTerms(l)))
	terms.gram(b.sums.Table(noiseGram, packed(noiseTerms(l))))

	var outlying []int
	for i := range l.states {
		limit := outlierDistance * outlierDistance * math.Max(pilot.plant.noise.At(i, i), dependence)
		if squares := terms.at(ofPlant + i); vek.Max(squares) > limit {
			for at, row := range rows {
				if squares[at] > limit {
					outlying = append(outlying, row)
				}
			}
		}
	}
	if slices.Sort(outlying); len(outlying) > 0 {
		c.sumLagged(b.table(&b.sums, outlyingRow, l.history), slices.Compact(outlying), l.history)
	}
}

// misses is by how much a rule's mean misses the variables that it draws.
func (s *scratch) misses(r rule, drawn []int, variables sheet) sheet {
	out := s.mapped(r.over(slices.Max(r.reads)+1), variables)
	for i, at := range drawn {
		vek.Sub_Inplace(out.at(i), variables.at(at))
	}
	return out
}

// earlyPartBytes bounds the tables of a batch's parts. Units of many columns would fill a whole timeline in each.
const earlyPartBytes = 2 << 20

// earlyParts is how many parts are summed with the batch. The others wait until it is collected.
func (b *batch) earlyParts() int {
	return min(len(b.parts), max(1, earlyPartBytes/(wordBytes*b.of.view.stored.familyWords(b.of.timelineHistory))))
}

func (b *batch) sumTimeline() {
	for i := range b.earlyParts() {
		b.sumPart(&b.parts[i].sums, b.parts[i].transitions)
	}
}

// addTimeline adds each part to its stretch, once the batch is summed.
func (b *batch) addTimeline(stretches *evaluation.Groups) {
	room, early := borrowScratch(), b.earlyParts()
	defer room.giveBack()
	b.chunk.scratch, b.filtered.scratch = room, room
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
	deepest := b.of.timelineHistory
	if sums.Reset(); len(b.parts) > 1 {
		b.sumFamily(sums, everyRow, transitions, deepest)
		b.sumInputs(sums, transitions)
		return
	}
	for depth := range maxLags + 1 {
		if from := b.sums.At(everyRow.table(depth)); len(from) > 0 {
			to := b.table(sums, everyRow, min(depth, deepest))
			floats.Add(to, from[:len(to)])
		}
	}
	if from := b.sums.At(inputGram); len(from) > 0 {
		copy(sums.Table(inputGram, len(from)), from)
	}
}
