package calibration

import "math"

// A pricing is how the states' distances from their targets are charged. The actions are always charged by their squares.
type pricing int

const (
	// squared charges half of each distance's square, and absolute the distance, both weighed by q.
	squared pricing = iota
	absolute
	// outside charges 1 for a step at which the first state is beyond its band.
	outside
)

// band is how far from zero the first state may be for free: half as much again as its noise in a step.
func (l *Loop) band() float64 { return 1.5 * l.spread[0] }

func (s *system) stateCost(miss vector) (cost float64) {
	if s.pricing == outside {
		return float64(count(math.Abs(miss[0]) > s.band()))
	}
	for i := range s.states {
		if distance := math.Abs(miss[i] - s.target[i]); s.pricing == absolute {
			cost += s.q[i] * distance
		} else {
			cost += s.q[i] * distance * distance / 2
		}
	}
	return cost
}
