package decision

import "math"

// An extent is the least and the greatest of some numbers.
type extent struct{ Low, High float64 }

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func extentOf(values []float64) extent {
	e := emptyExtent()
	for _, v := range values {
		e = e.with(v)
	}
	return e
}

func (e extent) with(v float64) extent {
	if v < e.Low {
		e.Low = v
	}
	if v > e.High {
		e.High = v
	}
	return e
}

func (e *extent) join(other extent) { *e = extent{min(e.Low, other.Low), max(e.High, other.High)} }

func (e extent) width() float64 { return e.High - e.Low }

func (e extent) holds(v float64) bool { return v >= e.Low && v <= e.High }

// finite leaves out the infinities.
func (e extent) finite() extent {
	return extent{max(e.Low, -math.MaxFloat64), min(e.High, math.MaxFloat64)}
}
