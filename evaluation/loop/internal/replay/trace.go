package replay

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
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
	columns []int
	points  evaluation.Groups
	// open is the sums of the steps from first on, which share a point.
	open         evaluation.Sums
	first, steps int64
}

func newTrace(p *model.Problem, stored model.Layout) *Trace {
	return &Trace{problem: p, columns: sums.View{Stored: stored, Seen: p.Layout}.Columns(), points: evaluation.Groups{Limit: mostPoints}}
}

func (t *Trace) add(w *walker) {
	if !t.points.Together(t.first, t.steps) {
		t.flush()
	}
	t.open.Table(stepsTable, 1)[0]++
	floats.Add(t.open.Table(loggedTable, len(w.logged)), w.logged)
	floats.Add(t.open.Table(replayedTable, len(w.values)), w.values)
	t.steps++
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
	logged, replayed = make([][]float64, len(t.columns)), make([][]float64, len(t.columns))
	for i, point := range points.Sums {
		firsts = append(firsts, int(points.Firsts[i]))
		for column, stored := range t.columns {
			mean := func(table int) float64 {
				return scaler.Centre[column] + scaler.Scale[column]*point[table][stored]/point[stepsTable][0]
			}
			logged[column], replayed[column] = append(logged[column], mean(loggedTable)), append(replayed[column], mean(replayedTable))
		}
	}
	return firsts, logged, replayed
}
