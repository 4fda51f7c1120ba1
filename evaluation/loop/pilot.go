package loop

import (
	"context"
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
	head.summary, err = head.source.summary(ctx, &Recipe{source: head.source, recipe: recipe{view: s.view()}})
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
