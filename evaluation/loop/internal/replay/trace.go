package replay

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// mostPoints bounds a trace.
const mostPoints = 800

// The tables of a point.
const (
	stepsTable = iota
	loggedTable
	replayedTable
)

// A Trace is a replayed path beside its log, as the means of ever longer stretches of steps.
type Trace struct {
	problem *model.Problem
	points  evaluation.Groups
	// open is the sums of the steps from first on, which share a point.
	open         evaluation.Sums
	first, steps int64
}

func newTrace(p *model.Problem) *Trace {
	return &Trace{problem: p, points: evaluation.Groups{Limit: mostPoints}}
}

func (t *Trace) add(w *window, l *leg) {
	for from := 0; from < len(l.rows); {
		if !t.points.Together(t.first, t.steps) {
			t.flush()
		}
		count := int(min(int64(len(l.rows)-from), t.points.Left(t.steps)))
		t.open.Table(stepsTable, 1)[0] += float64(count)
		logged, replayed := t.open.Table(loggedTable, len(l.columns)), t.open.Table(replayedTable, len(l.columns))
		for i, column := range l.columns {
			values, sum := w.Columns[column], 0.0
			for _, row := range l.rows[from:][:count] {
				sum += values[row]
			}
			logged[i] += sum
			replayed[i] += floats.Sum(l.column(i)[from:][:count])
		}
		from, t.steps = from+count, t.steps+int64(count)
	}
}

func (t *Trace) flush() {
	t.points.Add(t.first, t.open)
	for _, table := range t.open {
		clear(table)
	}
	t.first = t.steps
}

// Points has the first step of each point and, for each of the problem's columns, its logged and replayed means in their own units.
func (t *Trace) Points() (firsts []int, logged, replayed [][]float64) {
	t.flush()
	points, scaler := t.points.Stretches(), t.problem.Scaler
	logged, replayed = make([][]float64, t.problem.Width()), make([][]float64, t.problem.Width())
	for i, point := range points.Sums {
		firsts = append(firsts, int(points.Firsts[i]))
		for column := range logged {
			mean := func(table int) float64 {
				return scaler.Centre[column] + scaler.Scale[column]*point[table][column]/point[stepsTable][0]
			}
			logged[column], replayed[column] = append(logged[column], mean(loggedTable)), append(replayed[column], mean(replayedTable))
		}
	}
	return firsts, logged, replayed
}
