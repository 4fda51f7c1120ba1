package replay

import (
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A controller chooses a replay's actions.
type controller interface {
	// restart clears its memory. last is the actions that stand, or nil.
	restart(last []float64)
	// act overwrites the logged actions among the walker's values.
	act(w *walker)
}

// A walker runs a controller on a plant, along a log's rows.
type walker struct {
	path
	// A row has so many states, and so many columns before its actions.
	states, observed int
	plant            response
	controller       controller
	horizon          bool
	// resize, if not nil, gives the factors for the present row's disturbances, which has each state's in every row.
	resize       func(*walker) []float64
	disturbances [][]float64

	// logged is the present row, and values the replay's.
	logged, values []float64
	// begun is true once a unit or an episode has.
	begun bool
	unit  int
}

func newWalker(l model.Layout, plant response, c controller, horizon bool) *walker {
	return &walker{
		path: *newPath(l.Width()), states: l.States, observed: l.Observed(), plant: plant, controller: c, horizon: horizon,
		logged: make([]float64, l.Width()), values: make([]float64, l.Width()),
	}
}

// walk goes on along a window from a row, until the leg is full with the steps that have a cost. It returns the next row.
func (w *walker) walk(along *window, row int, into *leg) int {
	for rows := along.Rows; row < rows.Len() && len(into.rows) < legSteps; row++ {
		place := &rows.Places[row]
		switch {
		case !place.Acted || w.horizon && (place.Step < 0 || place.Step > 0 && !w.begun):
			continue
		case place.Step == 0:
			w.startEpisode(rows, row)
		case !w.horizon && (!w.begun || place.Unit != w.unit):
			w.settle(along, row)
		}
		if into.history {
			into.write(1, w.values)
		}
		if w.step(rows, row); w.resize != nil {
			for state, factor := range w.resize(w) {
				w.departure[state] += (factor - 1) * w.disturbances[state][row]
			}
		}
		if into.history && place.Step == 0 && place.Depth == 0 {
			into.write(1, w.values) // A first action is no change.
		}
		into.write(0, w.values)
		into.rows = append(into.rows, row)
	}
	return row
}

func (w *walker) step(rows *sums.Rows, row int) {
	columns := rows.Columns
	logged, values, departure := w.logged[:len(columns)], w.values[:len(columns)], w.departure[:len(columns)]
	for i, column := range columns {
		v := column[row]
		if logged[i] = v; i < w.states {
			v += departure[i]
		}
		values[i] = v
	}
	if _, same := w.controller.(asLogged); same {
		return // The path never leaves the log.
	}
	w.controller.act(w)
	for action := w.observed; action < len(values); action++ {
		departure[action] = values[action] - logged[action]
	}
	w.record()
	w.respond(departure, &w.plant)
	w.now++
}

// startEpisode puts the path back on the log.
func (w *walker) startEpisode(rows *sums.Rows, row int) {
	var last []float64
	switch {
	case rows.Places[row].Depth == 0:
	case row > 0:
		rows.Row(w.values, row-1)
		last = w.values[w.observed:]
	case w.begun:
		last = w.values[w.observed:]
		copy(w.values, w.logged)
	}
	w.rejoin()
	w.controller.restart(last)
	w.begun = true
}

// settle runs along a unit's first rows. Its path goes on from the last unit's, so short units settle together.
func (w *walker) settle(along *window, first int) {
	rows, splice, rounds := along.Rows, along.splices()[first], 1
	w.unit = rows.Places[first].Unit
	if !w.begun {
		rows.Row(w.logged, first)
		w.controller.restart(w.logged[w.observed:])
		w.begun, rounds = true, max(1, settlingSteps/(splice-first))
	}
	for range rounds {
		for row := first; row < splice; row++ {
			if rows.Places[row].Acted {
				w.step(rows, row)
			}
		}
	}
}
