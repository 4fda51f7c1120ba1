package replay

import (
	"math"

	"gonum.org/v1/gonum/floats"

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

// Before a unit's first row, a controller runs for about settlingSteps on the unit's own first rows, so that its memory
// is what it would long have been. It stops where the next spliceRows are most like the unit's first.
const settlingSteps, spliceRows = 2000, 8

// A walker runs a controller on a plant, along a log's rows.
type walker struct {
	*path
	layout     model.Layout
	plant      response
	controller controller
	horizon    bool
	// resize, if not nil, gives the factors for the present row's disturbances, which has each state's in every row.
	resize       func(*walker) []float64
	disturbances [][]float64

	// logged is the present row, values the replay's, and previous the replay's of the step before.
	logged, values, previous []float64
	// begun is true once a unit or an episode has.
	begun bool
	unit  int
}

func newWalker(l model.Layout, plant response, c controller, horizon bool) *walker {
	return &walker{
		path: newPath(l.Width()), layout: l, plant: plant, controller: c, horizon: horizon,
		logged: make([]float64, l.Width()), values: make([]float64, l.Width()), previous: make([]float64, l.Width()),
	}
}

// walk goes on along some rows, and shows visit each that has a cost.
func (w *walker) walk(rows *sums.Rows, visit func(row, step int)) {
	for row := range rows.Places {
		place := &rows.Places[row]
		switch {
		case !place.Acted || w.horizon && (place.Step < 0 || place.Step > 0 && !w.begun):
			continue
		case place.Step == 0:
			w.startEpisode(rows, row)
		case !w.horizon && (!w.begun || place.Unit != w.unit):
			w.settle(rows, row)
		}
		rows.Row(w.logged, row)
		if w.step(); w.resize != nil {
			for state, factor := range w.resize(w) {
				w.departure[state] += (factor - 1) * w.disturbances[state][row]
			}
		}
		if place.Step == 0 && place.Depth == 0 {
			copy(w.previous, w.values) // A first action is no change.
		}
		visit(row, max(0, int(place.Step)))
	}
}

func (w *walker) step() {
	w.values, w.previous = w.previous, w.values
	copy(w.values, w.logged)
	for state := range w.layout.States {
		w.values[state] += w.departure[state]
	}
	w.controller.act(w)
	for action := w.layout.Observed(); action < len(w.values); action++ {
		w.departure[action] = w.values[action] - w.logged[action]
	}
	w.record()
	w.respond(w.departure[:w.layout.States], w.plant)
	w.now++
}

// startEpisode puts the path back on the log.
func (w *walker) startEpisode(rows *sums.Rows, row int) {
	var last []float64
	switch {
	case rows.Places[row].Depth == 0:
	case row > 0:
		rows.Row(w.values, row-1)
		last = w.values[w.layout.Observed():]
	case w.begun:
		last = w.values[w.layout.Observed():]
		copy(w.values, w.logged)
	}
	w.rejoin()
	w.controller.restart(last)
	w.begun = true
}

// settle runs along a unit's first rows. Its path goes on from the last unit's, so short units settle together.
func (w *walker) settle(rows *sums.Rows, first int) {
	w.unit = rows.Places[first].Unit
	end := first
	for end < min(rows.Len(), first+settlingSteps) && rows.Places[end].Unit == w.unit {
		end++
	}
	splice, least, rounds := end, math.Inf(1), 1
	for row := (first + end) / 2; row > first && row+spliceRows <= end; row++ {
		distance := 0.0
		for _, values := range rows.Columns {
			distance += floats.Distance(values[first:][:spliceRows], values[row:][:spliceRows], 1)
		}
		if distance < least {
			splice, least = row, distance
		}
	}
	if !w.begun {
		rows.Row(w.logged, first)
		w.controller.restart(w.logged[w.layout.Observed():])
		w.begun, rounds = true, max(1, settlingSteps/(splice-first))
	}
	for range rounds {
		for row := first; row < splice; row++ {
			if rows.Places[row].Acted {
				rows.Row(w.logged, row)
				w.step()
			}
		}
	}
}
