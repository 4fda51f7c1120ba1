package replay

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

const (
	// A jackknife has from fewestGroups to mostGroups replicates, and controls only if they leave it fewestGroups degrees of freedom.
	fewestGroups, mostGroups = 6, 16
	// responseRows is the number of rows over which a set point's step is taken to cost something.
	responseRows = 32
)

// moves is what the set points did in each bucket.
type moves struct {
	columns []int
	// steps counts the rows at which any moved. rises has each one's net rise, spread over the rows after each step.
	steps []float64
	rises [][]float64
}

func newMoves(l model.Layout, buckets int) *moves {
	m := &moves{steps: make([]float64, buckets)}
	for column := range l.Observed() {
		if l.IsTarget(column) {
			m.columns, m.rises = append(m.columns, column), append(m.rises, make([]float64, buckets))
		}
	}
	return m
}

func (m *moves) add(w *window) {
	stretches := w.stretches
	for row := 1; len(m.columns) > 0 && row < w.Len(); row++ {
		if row == stretches[0].to {
			stretches = stretches[1:]
		}
		stepped, buckets := 0.0, w.bucketsOf(&stretches[0])
		for i, column := range m.columns {
			values := w.Columns[column]
			if values[row] != values[row-1] {
				stepped = 1
			}
			for _, bucket := range buckets {
				m.rises[i][bucket] += (values[row] - values[max(0, row-responseRows)]) / responseRows
			}
		}
		for _, bucket := range buckets {
			m.steps[bucket] += stepped
		}
	}
}

// Jackknife merges some evidence into groups. Most of a set point's cost comes just after its steps, so groups that are
// shorter than the time between those would differ by whether they hold one, and not by chance. Nor is it chance that steps up
// and down cost differently, since in the long run they must cancel.
func (r *Replay) Jackknife(evidence []evaluation.Sums, level evaluation.Level) evaluation.Jackknife {
	each := func(groups []evaluation.Sums, byBucket []float64) (sums []float64) {
		for _, e := range groups {
			weights := e.At(fit.Presence)
			sums = append(sums, floats.Dot(weights, byBucket[:len(weights)]))
		}
		return sums
	}
	count, steps := float64(mostGroups), floats.Sum(each(evidence, r.moves.steps))
	if steps > 0 {
		count = min(count, steps)
	}
	j := evaluation.Jackknife{Groups: evaluation.Merged(evidence, int(max(fewestGroups, count))), Level: level}
	for i := 0; steps > 0 && i < len(r.moves.rises) && len(j.Groups)-len(r.moves.rises) > fewestGroups; i++ {
		j.Controls = append(j.Controls, each(j.Groups, r.moves.rises[i]))
	}
	return j
}
