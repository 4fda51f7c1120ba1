package replay

import "github.com/plangate/plangate/evaluation/loop/internal/model"

// A response is how some columns depart from the log, given how terms do.
type response struct {
	taps []tap
	// weights has, for each column that responds, one weight for each tap.
	weights [][]float64
}

// A tap is a column's sum over the lags from up to to, which is the difference of two running sums.
type tap struct {
	column   int32
	from, to uint8
}

func tapOf(t Term) tap { return tap{int32(t.Column), uint8(t.From), uint8(t.To)} }

// responseOf keeps the terms of a regression's first outputs that can depart from the log.
func responseOf(terms []Term, r model.LinearGaussian, outputs int, departs func(Term) bool) (out response) {
	out.weights = make([][]float64, outputs)
	for i, at := range r.Reads {
		if t := terms[at]; t.To > 0 && departs(t) {
			out.taps = append(out.taps, tapOf(t))
			for output, weights := range out.weights {
				out.weights[output] = append(weights, r.Coefficients.At(output, i)/float64(t.To-t.From))
			}
		}
	}
	return out
}

// remembered is how many steps a path keeps, which is beyond the longest reach. A uint8 wraps round at it.
const remembered = 256

// A path is a replay's departures from the log.
type path struct {
	// running has the sum of each column's departures up to each of the last steps.
	running [][remembered]float64
	// now counts the steps since the path left the log.
	now int
	// departure is the present step's.
	departure []float64
}

func newPath(width int) *path {
	return &path{running: make([][remembered]float64, width), departure: make([]float64, width)}
}

// rejoin puts the path back on the log.
func (p *path) rejoin() {
	clear(p.departure)
	for column := range p.running {
		clear(p.running[column][:min(p.now+1, remembered)])
	}
	p.now = 0
}

// record notes the present step's departures, so far as they are known.
func (p *path) record() {
	now, running := uint8(p.now), p.running[:len(p.departure)]
	for column, departure := range p.departure {
		running[column][now] = running[column][now-1] + departure
	}
}

func (t tap) read(running [][remembered]float64, now uint8) float64 {
	sums := &running[t.column]
	return sums[now-t.from] - sums[now-t.to]
}

// respond writes a response to the steps recorded. Four columns at a time share the reading of the taps.
func (p *path) respond(out []float64, r *response) {
	now, running, taps, done := uint8(p.now), p.running, r.taps, 0
	for ; done+4 <= len(r.weights); done += 4 {
		four := r.weights[done:][:4]
		wa, wb, wc, wd := four[0][:len(taps)], four[1][:len(taps)], four[2][:len(taps)], four[3][:len(taps)]
		var a, b, c, d float64
		for i, t := range taps {
			v := t.read(running, now)
			a, b, c, d = a+wa[i]*v, b+wb[i]*v, c+wc[i]*v, d+wd[i]*v
		}
		out[done], out[done+1], out[done+2], out[done+3] = a, b, c, d
	}
	for ; done < len(r.weights); done++ {
		weights, sum := r.weights[done][:len(taps)], 0.0
		for i, t := range taps {
			sum += weights[i] * t.read(running, now)
		}
		out[done] = sum
	}
}
