package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// Pilot fits a pilot to the sums of a log's head, and to a sample of its rows.
func Pilot(l model.Layout, summary *sums.Summary, sample [][]float64) *sums.Pilot {
	gram, size := summary.Gram(l), l.WithHistory(0).Size()
	// How near the centre a row is depends on its own values, and not on those derived from its past.
	own := slices.Repeat([]float64{1}, size)
	if l.Derived {
		clear(own[l.At(0, l.States+l.Inputs):l.At(0, l.Observed())])
	}
	p := &sums.Pilot{Logger: loggerStage(l, gram), Whitening: linalg.Factorise(linalg.Rescaled(linalg.Block(gram, 0, size), own)).Whitened(linalg.Identity(size))}
	p.Plant, _ = model.Regress(gram, l.Causes(), l.NextStates())
	var radii, y []float64
	whitening, white := model.LinearGaussian{Reads: linalg.Span(0, size), Coefficients: p.Whitening}, make([]float64, size)
	for _, values := range sample {
		y = summary.SeenAs(l).Present(y, values)
		whitening.Predict(white, y)
		radii = append(radii, floats.Dot(white, white))
	}
	if slices.Sort(radii); len(radii) > 0 {
		p.Radius = radii[len(radii)/2]
	}
	for input := range min(l.Inputs, sums.MostLevelled) {
		var values, cuts []float64
		for _, row := range sample {
			values = append(values, row[l.States+input])
		}
		slices.Sort(values)
		for level := 1; level < sums.Levels && len(values) > 0; level++ {
			cuts = append(cuts, values[level*len(values)/sums.Levels])
		}
		p.Cuts = append(p.Cuts, cuts)
	}
	return p
}
