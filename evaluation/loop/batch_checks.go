package loop

import (
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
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

// sumTimeline sums each part. A part that is the whole batch is read from the batch's tables.
func (b *batch) sumTimeline() {
	deepest := b.of.timelineHistory
	for i := range b.parts {
		sums, transitions := &b.parts[i].sums, b.parts[i].transitions
		if sums.Reset(); len(b.parts) > 1 {
			b.sumFamily(sums, everyRow, transitions, deepest)
			b.sumInputs(sums, transitions)
			continue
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
}
