package loop

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// pilotClamp keeps a wild value from spoiling the pilot.
	pilotClamp = 8
	// outlierDistance is the number of standard deviations by which the pilot's plant
	// must miss a row for it to be outlying.
	outlierDistance = 6
)

// A pilot is a first fit to the log's head. It lets one pass sort rows into near and far,
// ordinary and outlying, and sum their squared residuals.
type pilot struct {
	plant, logger rule
	// whitening takes (1, z) to coordinates in which the rows are a unit ball, and half of
	// them lie within the squared radius.
	whitening rule
	radius    float64
}

// headStudy is the study of the log's head alone.
func (s *study) headStudy(ctx context.Context) (*study, error) {
	head := &study{task: s.task, source: s.source.headOnly()}
	if s.problem.Unchecked && s.problem.History != nil {
		return head, nil // Nothing will ask it for sums.
	}
	head.source.clamp = pilotClamp
	var err error
	head.summary, err = head.source.summary(ctx, recipe{view: s.view()}, nil)
	return head, err
}

func (s *study) pilot() *pilot {
	v := s.view()
	gram := v.gram(s.summary.total, allRows, maxLags)
	p := &pilot{logger: fitLogger(s.layout, gram)}
	p.plant, _ = regress(gram, s.causes(), s.nextStates())

	size := s.withHistory(0).size()
	moments := factorise(block(gram, 0, size))
	p.whitening = rule{reads: span(0, size), coefficients: moments.whitened(identity(size))}
	var radii []float64
	white, y := make([]float64, size), []float64(nil)
	for _, values := range s.source.sample {
		y = v.present(y, &row{values: values})
		p.whitening.predict(white, y)
		radii = append(radii, floats.Dot(white, white))
	}
	if slices.Sort(radii); len(radii) > 0 {
		p.radius = radii[len(radii)/2]
	}
	return p
}

// combine is row i of the coefficients, applied to the variables, over all their rows at once.
func (c *chunk) combine(r rule, i int, variables [][]float64) []float64 {
	out := c.blank(len(variables[0]))
	clear(out)
	for j, at := range r.reads {
		if weight := r.coefficients.At(i, j); weight != 0 {
			floats.AddScaled(out, weight, variables[at])
		}
	}
	return out
}

// sumForChecks sums what only the checks read. Rows are those of the chunk that have the
// whole history, and variables their (y, x').
func (z *summariser) sumForChecks(rows []int, variables [][]float64) {
	history, transitions := z.view.seen.history, z.chunk.transitions
	z.sumFamily(&z.sums, innerRow, z.inner(), history)
	if len(rows) > 0 {
		z.sumFamily(&z.sums, outlyingRow, z.sumResiduals(rows, variables), history)
	}
	for len(transitions) > 0 {
		together := 1
		for together < len(transitions) && z.stretches.Together(transitions[0].tick, transitions[together].tick) {
			together++
		}
		z.stretch.Reset()
		z.sumFamily(&z.stretch, everyRow, transitions[:together], z.timelineHistory)
		z.sumInputs(&z.stretch, transitions[:together])
		z.stretches.Add(transitions[0].tick, z.stretch)
		transitions = transitions[together:]
	}
}

// inner lists the chunk's transitions within the pilot's radius.
func (z *summariser) inner() []transition {
	c := z.chunk
	present := gather(c.variables(rowsAt(c.transitions, 0, 0), 0), z.view.withHistory(0).indices())
	radii := c.blank(len(c.transitions))
	clear(radii)
	for i := range z.pilot.whitening.reads {
		for row, white := range c.combine(z.pilot.whitening, i, present) {
			radii[row] += white * white
		}
	}
	inner := make([]transition, 0, len(radii))
	for i, t := range c.transitions {
		if radii[i] <= z.pilot.radius {
			inner = append(inner, t)
		}
	}
	return inner
}

// sumResiduals fills noiseGram, and lists the outlying transitions.
func (z *summariser) sumResiduals(rows []int, variables [][]float64) (outlying []transition) {
	c, l := z.chunk, z.view.seen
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
		terms = append(terms, residual(z.pilot.plant, i, at))
	}
	for i, at := range l.actionsAt(0) {
		terms = append(terms, residual(z.pilot.logger, i, at))
	}
	sumGram(z.sums.Table(noiseGram, packed(len(terms))), terms)

	far := make([]bool, len(rows))
	for i, squares := range terms[1+2*l.width():][:l.states] {
		limit := outlierDistance * outlierDistance * math.Max(z.pilot.plant.noise.At(i, i), dependence)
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
