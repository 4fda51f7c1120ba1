package sums

import "math"

// An Extent is the least and the greatest of some numbers.
type Extent struct{ Low, High float64 }

func emptyExtent() Extent { return Extent{math.Inf(1), math.Inf(-1)} }

func extentOf(values []float64) Extent {
	e := emptyExtent()
	for _, v := range values {
		e = e.With(v)
	}
	return e
}

// With returns the extent that also holds v.
func (e Extent) With(v float64) Extent {
	if v < e.Low {
		e.Low = v
	}
	if v > e.High {
		e.High = v
	}
	return e
}

func (e *Extent) join(other Extent) { *e = Extent{min(e.Low, other.Low), max(e.High, other.High)} }

// Width is the distance between the ends.
func (e Extent) Width() float64 { return e.High - e.Low }

func (e Extent) holds(v float64) bool { return v >= e.Low && v <= e.High }

// finite leaves out the infinities.
func (e Extent) finite() Extent {
	return Extent{max(e.Low, -math.MaxFloat64), min(e.High, math.MaxFloat64)}
}
