package autoscaler

import (
	"math"
	"time"

	"gonum.org/v1/gonum/floats"
)

// A gauge turns pods into the demand for each as the SLO's column feels it, in the units of one metric.
type gauge struct {
	signal
	shape
	// usualPods is the log's median.
	usualPods float64
	// With a shape's load, each of the loads counts for at least work, and scale brings the total back to the demand's.
	loads       []float64
	work, scale float64
	// A spike rises above noise times the demand so many rows away, on both sides.
	noise float64
	span  int
}

// A shape says in which ways the SLO's column feels more than the metric shows. The zero value is in none.
type shape struct {
	// pods, rise and fall are the shares of the last row's values that a row keeps. A rate in the log was served
	// by the pods of its whole window. A queue takes time to fill on a rise, and outlasts the peak on a fall.
	pods, rise, fall float64
	// load is the share of the mean work that a unit of load counts for at least, as where requests fill a pool of threads.
	load float64
	// spikes is how many times a brief spike of the demand counts again, since a rate spreads it over its window.
	spikes float64
	// pooling, from 0 to 1, is how far few pods wait longer than many at one utilisation, by the square root of their number.
	pooling float64
}

// briefSpike is the longest that counts as a spike, on each side of a row.
const briefSpike = 2 * time.Minute

func (s *Study) newGauge(of signal, shaped shape) gauge {
	g := gauge{signal: of, shape: shaped, usualPods: s.usualPods, loads: s.Load, scale: 1, noise: 1 + 2*s.series[s.gauged].roughness, span: s.rowsIn(briefSpike)}
	if shaped.load > 0 {
		total, raised := floats.Sum(of.demand), 0.0
		g.work = shaped.load * total / floats.Sum(s.Load)
		for row := range of.demand {
			raised += g.loaded(row)
		}
		g.scale = total / raised
	}
	return g
}

// loaded is a row's demand with the shape's load.
func (g *gauge) loaded(row int) float64 {
	if g.load == 0 {
		return g.demand[row]
	}
	return g.scale * max(g.demand[row], g.work*g.loads[row])
}

// along calls visit with the demand for each pod at every row of a path.
func (g *gauge) along(p *path, visit func(row int, each float64)) {
	pods, held := p.ready[0], 0.0
	for row := range g.demand {
		demand := g.loaded(row)
		if g.spikes > 0 && row >= g.span && row+g.span < len(g.demand) {
			demand += g.spikes * max(0, demand-g.noise*max(g.loaded(row-g.span), g.loaded(row+g.span)))
		}
		// Only ready pods serve, also where the autoscaler divides by the replicas.
		pods = p.ready[row] + g.pods*(pods-p.ready[row])
		each := g.value(demand+g.warmUp.on(p, row), pods, pods)
		if g.pooling > 0 {
			each *= 1 + g.pooling*(math.Sqrt(g.usualPods/pods)-1)
		}
		switch {
		case row == 0:
			held = each
		case g.fall != g.rise && held > each: // The second test is hard to predict.
			held = each + g.fall*(held-each)
		default:
			held = each + g.rise*(held-each)
		}
		visit(row, held)
	}
}

func (s *Study) loggedDemand(g gauge) []float64 {
	each := make([]float64, len(s.seen))
	g.along(&s.actual, func(row int, v float64) { each[row] = v })
	return each
}

// reach is the greatest demand for each pod in the chosen rows, but for spikes that would leave the others few bins.
func reach(each []float64, chosen []bool) (most float64) {
	var rows, high float64
	for row, ok := range chosen {
		if ok {
			most, rows = max(most, each[row]), rows+1
		}
	}
	for row, ok := range chosen {
		if ok && each[row] > most/3 {
			high++
		}
	}
	if high >= 0.01*rows {
		return most // It is within three times the 99th percentile, which takes a sort to find.
	}
	return min(most, 3*quantile(each, chosen, 0.99))
}

// byLoadAlone is a shape's load at which the metric hardly counts.
const byLoadAlone = 2

// fitShape returns the shape with which the demand for each pod best explains the SLO's column, trying one part after another. The
// column's highest values are cut, so that incidents do not decide, and a part must explain clearly more than none.
func (s *Study) fitShape(of signal) (best shape) {
	const cutAt, leastGain = 0.98, 0.01
	column := s.judged()
	cut, limit := quantile(column, s.seen, cutAt), 1.5*reach(s.loggedDemand(s.newGauge(of, best)), s.seen)
	unexplained := func(tried shape) (squares float64) {
		c := curve{gauge: s.newGauge(of, tried), limit: limit}
		sums, counts := make([]float64, bins+1), make([]float64, bins+1)
		c.along(&s.actual, func(row int, each float64) {
			if bin, v := c.bin(each), min(column[row], cut); s.seen[row] {
				sums[bin], counts[bin], squares = sums[bin]+v, counts[bin]+1, squares+v*v
			}
		})
		return squares - floats.Dot(isotonic(sums, counts), sums)
	}
	least, tried := unexplained(best), best
	try := func(part *float64, values ...float64) {
		for _, *part = range values {
			if left := unexplained(tried); left < (1-leastGain)*least {
				least, best = left, tried
			}
		}
		tried = best
	}
	var kept []float64
	for lasting := 30 * time.Second; lasting <= 4*time.Minute; lasting *= 2 {
		kept = append(kept, math.Exp(-float64(s.Step)/float64(lasting)))
	}
	if s.Indicator != nil {
		try(&tried.load, 0.8, 1, 1.25, byLoadAlone)
		try(&tried.pooling, 0.1, 0.25, 0.5, 0.75, 1)
		try(&tried.spikes, 0.5, 1, 2, 4)
	}
	try(&tried.pods, kept...)
	try(&tried.fall, kept...)
	try(&tried.rise, kept...)
	return best
}
