package replay

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// stateMargin is the share of its logged range by which a state may go beyond that.
const stateMargin = 0.1

// A Support says how much of a replayed path lies where the log never went.
type Support struct {
	// Beyond counts the steps at which each of the problem's columns lies below and above its logged range, and Unsupported
	// those at which any does. A stated limit vouches for the plant up to it.
	Beyond             [][2]float64
	Unsupported, Steps float64
	// Logged has each column's range, in scaled units.
	Logged [][2]float64

	bounds [][2]float64
	// moments is the packed sums of y yᵀ without its history, and part is room for a leg's.
	moments, part []float64
}

func newSupport(p *model.Problem, plant *Plant) *Support {
	s := &Support{Beyond: make([][2]float64, p.Width()), moments: make([]float64, linalg.Packed(1+p.Width()))}
	s.part = make([]float64, len(s.moments))
	for column, stored := range (sums.View{Stored: plant.source.Layout, Seen: p.Layout}).Columns() {
		logged, margin := plant.ranges[stored], linalg.Straying
		if column < p.States {
			margin += stateMargin * (logged[1] - logged[0])
		}
		bounds := [2]float64{logged[0] - margin, logged[1] + margin}
		if action := column - p.Observed(); action >= 0 {
			for side, limit := range []*float64{p.Actuators[action].Min, p.Actuators[action].Max} {
				if limit != nil {
					bounds[side] = (*limit-p.Scaler.Centre[column])/p.Scaler.Scale[column] + float64(2*side-1)*margin
				}
			}
		}
		s.Logged, s.bounds = append(s.Logged, logged), append(s.bounds, bounds)
	}
	return s
}

func (s *Support) add(l *leg) {
	var beyond [legSteps]float64
	for column, bounds := range s.bounds {
		for step, v := range l.column(column) {
			if v < bounds[0] {
				s.Beyond[column][0], beyond[step] = s.Beyond[column][0]+1, 1
			} else if !(v <= bounds[1]) {
				s.Beyond[column][1], beyond[step] = s.Beyond[column][1]+1, 1
			}
		}
	}
	s.Unsupported, s.Steps = s.Unsupported+floats.Sum(beyond[:]), s.Steps+float64(len(l.rows))
	l.y.Part(0, 1+len(s.bounds)).Gram(s.part)
	floats.Add(s.moments, s.part)
}

// Moments is the path's mean of y yᵀ, without its history.
func (s *Support) Moments() linalg.Matrix {
	return linalg.Scaled(1/s.Steps, linalg.Unpack(s.moments, linalg.Span(0, 1+len(s.bounds))))
}
