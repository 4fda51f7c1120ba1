package evaluation

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// An Interval is an estimate with its confidence bounds. A bound is infinite
// where the logs set none.
type Interval struct {
	Value, Lower, Upper float64
}

// Around is value ± halfWidth. If either is NaN, the interval is unbounded.
func Around(value, halfWidth float64) Interval {
	return Interval{Value: value, Lower: value, Upper: value}.Holding(value-halfWidth, value+halfWidth)
}

// Holding returns the interval grown to hold the points. A NaN unbounds it.
func (i Interval) Holding(points ...float64) Interval {
	for _, p := range points {
		if math.IsNaN(p) {
			return Interval{Value: i.Value, Lower: math.Inf(-1), Upper: math.Inf(1)}
		}
		i.Lower, i.Upper = min(i.Lower, p), max(i.Upper, p)
	}
	return i
}

// HalfWidth is half the distance between the bounds.
func (i Interval) HalfWidth() float64 { return (i.Upper - i.Lower) / 2 }

// A Level says how sure an interval must be.
type Level struct {
	// Confidence is the two-sided level, such as 0.95.
	Confidence float64
}

// Quantile is the number of standard errors in a half-width, for a standard error
// with the given degrees of freedom. With +Inf it is the normal's.
func (l Level) Quantile(freedom float64) float64 {
	tail := (1 - l.Confidence) / 2
	switch {
	case math.IsInf(freedom, 1):
		return -distuv.UnitNormal.Quantile(tail)
	case freedom > 0:
		return -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(tail)
	default:
		return math.Inf(1)
	}
}

// A Comparison sets a plan against a baseline on the same rows.
type Comparison struct {
	Plan     Interval
	Baseline float64
	// Difference is the plan less the baseline. Its bounds come from the paired
	// differences, so what the two share cancels.
	Difference Interval
	// StandardError is the difference's. Freedom is the degrees of freedom of the
	// intervals' Student's t, and +Inf if they are normal.
	StandardError, Freedom float64
}
