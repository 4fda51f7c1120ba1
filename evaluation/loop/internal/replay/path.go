package replay

import (
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A response is how some columns depart from the log, given how terms do.
type response struct {
	terms []Term
	// weights has each term's coefficients, divided by its length.
	weights [][]float64
}

// responseOf keeps the terms of a regression that can depart from the log.
func responseOf(terms []Term, r model.LinearGaussian, departs func(Term) bool) (out response) {
	byTerm := linalg.Transpose(r.Coefficients)
	for i, at := range r.Reads {
		if t := terms[at]; t.To > 0 && departs(t) {
			weights := byTerm.RawRowView(i)
			for j := range weights {
				weights[j] /= float64(t.To - t.From)
			}
			out.terms, out.weights = append(out.terms, t), append(out.weights, weights)
		}
	}
	return out
}

// remembered is the number of steps that a path keeps: a power of 2 beyond the longest reach.
const remembered = 256

// A path is a replay's departures from the log.
type path struct {
	// running has, for the last steps, the sum of each column's departures before that step.
	running []float64
	width   int
	// now counts the steps, and since is the first that may have departed.
	now, since int
	// departure is the present step's.
	departure []float64
}

func newPath(width int) *path {
	return &path{running: make([]float64, remembered*width), width: width, departure: make([]float64, width)}
}

// rejoin puts the path back on the log.
func (p *path) rejoin() {
	p.since = p.now
	clear(p.departure)
	clear(p.before(p.now))
}

func (p *path) before(step int) []float64 {
	at := max(step, p.since) % remembered * p.width
	return p.running[at : at+p.width]
}

// record notes the present step's departures, so far as they are known.
func (p *path) record() {
	last, next := p.before(p.now), p.before(p.now+1)
	for column, departure := range p.departure {
		next[column] = last[column] + departure
	}
}

// respond writes a response to the steps recorded.
func (p *path) respond(out []float64, r response) {
	clear(out)
	for i, t := range r.terms {
		sum := p.before(p.now + 1 - t.From)[t.Column] - p.before(p.now + 1 - t.To)[t.Column]
		for j, weight := range r.weights[i] {
			out[j] += weight * sum
		}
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
	settlingSteps, settlingRows = 3000, 32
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
