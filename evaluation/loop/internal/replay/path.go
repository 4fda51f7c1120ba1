package replay

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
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

// responseOf keeps the terms of a regression's first outputs that can depart from the log.
func responseOf(terms []Term, r model.LinearGaussian, outputs int, departs func(Term) bool) (out response) {
	out.weights = make([][]float64, outputs)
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

// mean is a term's value at the present step, once that is recorded.
func (p *path) mean(t Term) float64 {
	if t.To == 1 {
		return p.departure[t.Column]
	}
	running := &p.running[t.Column]
	return (running[p.now-uint8(t.From)] - running[p.now-uint8(t.To)]) / float64(t.To-t.From)
}
