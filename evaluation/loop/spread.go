package loop

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// mostCosines bounds the work for each window. Student's t is normal long before.
const mostCosines = 256

// A spread reads the standard error of a sum from the episodes' influences on it.
type spread interface {
	add(tick int64, influence float64)
	standardError() (standardError, freedom float64)
}

// newSpread takes episodes as independent unless they are one unit's.
func (s *study) newSpread() spread {
	if s.summary.episodic && s.summary.units == 0 {
		return &independentSpread{}
	}
	cosines := min(mostCosines, int(0.4*math.Cbrt(float64(s.summary.episodes)*float64(s.summary.episodes))))
	return &cosineSpread{
		projections: make([]float64, cosines), first: s.summary.firstStart, window: float64(s.horizon),
		length: float64(s.summary.lastStart-s.summary.firstStart) + float64(s.horizon),
	}
}

// An independentSpread is the delta method.
type independentSpread struct{ count, squares float64 }

func (s *independentSpread) add(_ int64, influence float64) {
	s.count, s.squares = s.count+1, s.squares+influence*influence
}

func (s *independentSpread) standardError() (standardError, freedom float64) {
	return math.Sqrt(s.squares * s.count / (s.count - 1)), math.Inf(1)
}

// A cosineSpread projects the influences of one unit's windows on slow cosines of their
// place in time. Each squared projection estimates the variance of their sum, however
// neighbouring windows depend on each other.
type cosineSpread struct {
	projections    []float64
	first          int64
	window, length float64
}

func (s *cosineSpread) add(tick int64, influence float64) {
	base := math.Cos(math.Pi * (float64(tick-s.first) + s.window/2) / s.length)
	previous, cosine := 1.0, base
	for j := range s.projections {
		s.projections[j] += math.Sqrt2 * cosine * influence
		previous, cosine = cosine, 2*base*cosine-previous
	}
}

func (s *cosineSpread) standardError() (standardError, freedom float64) {
	freedom = float64(len(s.projections))
	return math.Sqrt(floats.Dot(s.projections, s.projections) / freedom), freedom
}
