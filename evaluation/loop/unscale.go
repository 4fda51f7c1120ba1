package loop

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// unscaled is r in the columns' own units. f scales what it draws, and in the first columns of a row, which it reads.
func unscaled(r model.LinearGaussian, s, in model.Scaler, size int) Policy {
	outputs, wide := linalg.Span(0, len(s.Scale)), r.Over(size)
	gain := linalg.Pick(wide, outputs, linalg.Span(1, 1+len(in.Scale)))
	for i := range outputs {
		floats.Div(gain.RawRowView(i), in.Scale)
		floats.Scale(s.Scale[i], gain.RawRowView(i))
	}
	return Policy{
		Gain: linalg.ToRows(gain), Offset: linalg.Minus(s.Restored(linalg.Transpose(wide).RawRowView(0)[:len(outputs)]), linalg.Apply(gain, in.Centre)),
		Covariance: linalg.ToRows(linalg.Rescaled(linalg.Pick(r.Noise, outputs, outputs), s.Scale)),
	}
}

// policyOf is a linear Gaussian without history or memory as a Policy on the states and inputs.
func policyOf(p *model.Problem, r model.LinearGaussian) Policy {
	return unscaled(r, p.ActionScaler(), p.Scaler.Part(0, p.Observed()), p.WithHistory(0).Size())
}

// pictureOf is the logs' sample with the plan's law on the fitted plant.
func pictureOf(problem *model.Problem, s sums.Source, summary *sums.Summary, determined bool) Picture {
	columns := summary.SeenAs(problem.Layout).Columns()
	p := Picture{Columns: slices.Clone(problem.Names)}
	for _, values := range s.Sample {
		p.Rows = append(p.Rows, problem.Scaler.Restored(linalg.Gather(values, columns)))
	}
	if !determined {
		return p
	}
	m, _ := fit.Model(problem, fit.WholeEvidence(problem, summary))
	if moments, ok := m.Pooled(problem.Plan); ok {
		law := model.FromGram(moments).Pick(linalg.Span(1, 1+problem.Width()))
		p.Plan = &Law{Mean: problem.Scaler.Restored(law.Mean), Covariance: linalg.ToRows(linalg.Rescaled(law.Covariance, problem.Scaler.Scale))}
	}
	return p
}

// pathOf is a replay's trace, or nil if it ran away.
func pathOf(trace *replay.Trace) *Path {
	var p Path
	if p.Rows, p.Logged, p.Replayed = trace.Points(); !linalg.AllFinite(slices.Concat(p.Replayed...)) {
		return nil
	}
	return &p
}
