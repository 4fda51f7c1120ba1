package replay

import (
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// legSteps is the most steps of a leg: few enough for them to stay in the processor's cache.
const legSteps = 256

// A leg is some steps of a replay. Only the walk must take them one at a time, and all else reads them by column.
type leg struct {
	// y has each step as the cost reads it, and rows each one's row in its window.
	y    linalg.Columns
	rows []int
	// columns has the log's column for each of the problem's, and history says that y has the step before too.
	columns []int
	history bool
}

func newLeg(scratch *linalg.Scratch, p *model.Problem, columns []int) *leg {
	l := &leg{y: scratch.Columns(p.WithHistory(p.Cost.History).Size(), legSteps), rows: make([]int, 0, legSteps), columns: columns, history: p.Cost.History > 0}
	linalg.FillOnes(l.y.At(0))
	return l
}

// write sets the next step's values, or with a lag of 1 those of the step before it.
func (l *leg) write(lag int, values []float64) {
	y := l.y.Values[(1+lag*len(l.columns))*legSteps+len(l.rows):]
	for i, column := range l.columns {
		y[i*legSteps] = values[column]
	}
}

// pad fills with zeros a leg that its window's end cut short.
func (l *leg) pad() {
	for i := 0; len(l.rows) < legSteps && i < l.y.Variables(); i++ {
		clear(l.y.At(i)[len(l.rows):])
	}
}

// column is the replayed values of one of the problem's columns.
func (l *leg) column(i int) []float64 { return l.y.At(1 + i)[:len(l.rows)] }

// price writes each step's cost.
func (l *leg) price(scratch *linalg.Scratch, out []float64, cost *model.Cost, w *window) {
	if len(cost.Slopes) == 1 && len(cost.Distances)+len(cost.Bands) == 0 {
		cost.Over(scratch, out, 0, l.y)
		return
	}
	defer scratch.Release(scratch.Mark())
	y := scratch.Vector(l.y.Variables())
	for at, row := range l.rows {
		for i := range y {
			y[i] = l.y.Values[i*legSteps+at]
		}
		out[at] = cost.At(w.stepOf(row), y)
	}
}
