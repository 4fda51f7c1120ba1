package loop

import "gonum.org/v1/gonum/floats"

// This file takes results out of the frame, into the columns' own units.

func rowsOf(a matrix) [][]float64 {
	rows := make([][]float64, order(a))
	for i := range rows {
		rows[i] = a.RawRowView(i)
	}
	return rows
}

// restored is values of the frame's columns in their own units.
func (f frame) restored(values []float64) []float64 {
	own := floats.MulTo(make([]float64, len(values)), values, f.scale)
	return floats.AddTo(own, own, f.centre)
}

// stated undoes rule: it is r, whose draws are in this frame, as a map of a row's first columns, whose frame is in.
func (f frame) stated(r rule, in frame, size int) Policy {
	outputs, wide := span(0, len(f.scale)), r.over(size)
	gain := pick(wide, outputs, span(1, 1+len(in.scale)))
	for i := range outputs {
		floats.Div(gain.RawRowView(i), in.scale)
		floats.Scale(f.scale[i], gain.RawRowView(i))
	}
	return Policy{
		Gain: rowsOf(gain), Offset: minus(f.restored(transpose(wide).RawRowView(0)[:len(outputs)]), apply(gain, in.centre)),
		Covariance: rowsOf(rescaled(pick(r.noise, outputs, outputs), f.scale)),
	}
}

// policyOf is a rule without history or memory as a Policy on the states and inputs.
func (t *task) policyOf(r rule) Policy {
	return t.actionFrame().stated(r, t.frame.part(0, t.observed()), t.withHistory(0).size())
}

// picture is the logs' sample with the plan's law on the fitted plant.
func (s *study) picture(determined bool) Picture {
	columns := s.view().columns()
	p := Picture{Columns: gather(s.source.columns, columns)}
	for _, values := range s.source.sample {
		p.Rows = append(p.Rows, s.frame.restored(gather(values, columns)))
	}
	if !determined {
		return p
	}
	if moments, ok := s.fittedModel(s.whole()).world.pooled(s.plan); ok {
		law := lawOf(moments).pick(span(1, 1+s.width()))
		p.Plan = &Law{Mean: s.frame.restored(law.mean), Covariance: rowsOf(rescaled(law.covariance, s.frame.scale))}
	}
	return p
}
