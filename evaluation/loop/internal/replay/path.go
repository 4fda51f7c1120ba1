package replay

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A response is how some columns depart from the log, given how terms do. A term is the difference of two running
// sums, so the response is kept as weights on those.
type response struct {
	taps []tap
	// weights has, for each column that responds, one weight for each tap.
	weights [][]float64
}

// A tap is a column's running sum, some steps back.
type tap struct {
	column int
	back   uint8
}

// responseOf keeps the terms of a regression that can depart from the log.
func responseOf(terms []Term, r model.LinearGaussian, departs func(Term) bool) (out response) {
	out.weights = make([][]float64, linalg.Rows(r.Coefficients))
	add := func(at tap, term int, factor float64) {
		fresh := len(out.taps) == 0 || out.taps[len(out.taps)-1] != at
		if fresh {
			out.taps = append(out.taps, at)
		}
		for i := range out.weights {
			if fresh {
				out.weights[i] = append(out.weights[i], 0)
			}
			out.weights[i][len(out.taps)-1] += factor * r.Coefficients.At(i, term)
		}
	}
	for i, at := range r.Reads {
		if t := terms[at]; t.To > 0 && departs(t) {
			add(tap{t.Column, uint8(t.From)}, i, 1/float64(t.To-t.From))
			add(tap{t.Column, uint8(t.To)}, i, -1/float64(t.To-t.From))
		}
	}
	return out
}

// A path is a replay's departures from the log.
type path struct {
	// running has the sum of each column's departures up to each of the last 256 steps, which is beyond the longest reach.
	running [][256]float64
	now     uint8
	// departure is the present step's, and tapped is room for a response's taps.
	departure, tapped []float64
}

func newPath(width int) *path {
	return &path{running: make([][256]float64, width), departure: make([]float64, width)}
}

// rejoin puts the path back on the log.
func (p *path) rejoin() {
	clear(p.departure)
	clear(p.running)
}

// record notes the present step's departures, so far as they are known.
func (p *path) record() {
	for column, departure := range p.departure {
		p.running[column][p.now] = p.running[column][p.now-1] + departure
	}
}

// respond writes a response to the steps recorded.
func (p *path) respond(out []float64, r response) {
	p.tapped = slices.Grow(p.tapped[:0], len(r.taps))[:len(r.taps)]
	for i, t := range r.taps {
		p.tapped[i] = p.running[t.column][p.now-t.back]
	}
	for i, weights := range r.weights {
		out[i] = floats.Dot(weights, p.tapped)
	}
}

// A controller chooses a replay's actions.
type controller interface {
	// forget clears its memory.
	forget()
	// act overwrites the logged actions in a row whose states are the replay's. The row's number is −1 while the path settles.
	act(p *path, row, step int, values []float64)
}

const (
	// settlingSteps is the most steps for which a controller runs before a unit's first row, so that its
	// memory is what it would long have been. It does so on the mean of the first settlingRows.
	settlingSteps, settlingRows = 2000, 32
)

// follow runs a controller on a plant along the rows. It shows visit each row that has a cost, with the replay's values and those of the step before.
func follow(rows *sums.Rows, plant response, c controller, horizon bool, visit func(row, step int, values, previous []float64)) {
	l := rows.Layout
	p, logged, values, previous := newPath(l.Width()), make([]float64, l.Width()), make([]float64, l.Width()), make([]float64, l.Width())
	advance := func(row, step int) {
		values, previous = previous, values
		copy(values, logged)
		for state := range l.States {
			values[state] += p.departure[state]
		}
		c.act(p, row, step, values)
		for action := l.Observed(); action < l.Width(); action++ {
			p.departure[action] = values[action] - logged[action]
		}
		p.record()
		p.respond(p.departure[:l.States], plant)
		p.now++
	}
	c.forget()
	for row, place := range rows.Places {
		step := int(place.Step)
		switch {
		case !place.Acted || horizon && step < 0:
			continue
		case step == 0:
			p.rejoin()
			c.forget()
			rows.Row(values, row-min(1, int(place.Depth)))
		case !horizon && (row == 0 || place.Unit != rows.Places[row-1].Unit):
			for range rows.MeanOfUnit(logged, row, settlingRows, settlingSteps) {
				advance(-1, 0)
			}
		}
		rows.Row(logged, row)
		if advance(row, max(0, step)); step == 0 && place.Depth == 0 {
			copy(previous, values) // A first action is no change.
		}
		visit(row, max(0, step), values, previous)
	}
}
