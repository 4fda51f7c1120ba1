package sums

import (
	"fmt"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A Spec says what to sum of a log, besides the lagged second moments.
type Spec struct {
	Source Source
	// View is the layout of the checks' fits, with their history.
	View View
	// MethodHistory is how far back the method reads.
	MethodHistory int
	// Features, if not nil, asks for FQE's fourth-order sums in that view.
	Features *View
	// Pilot, if not nil, asks for the checks' sums. It is called only if rows are summed.
	Pilot func() *Pilot
	// TimelineHistory is how far back the timeline reaches.
	TimelineHistory int
	// Horizon, if positive, asks for the starts and costs of episodes.
	Horizon int
	Cost    model.Cost
}

// HeadSpec asks for the sums that a pilot is fitted to: those of the log's head, with wild values clamped.
func HeadSpec(s Source, seen model.Layout) *Spec {
	s.clamp = pilotClamp
	return &Spec{Source: s.HeadOnly(), View: View{Stored: s.Layout, Seen: seen}}
}

// Key is the same for two specs of one head if they give the same sums.
func (spec *Spec) Key() string {
	key := fmt.Sprint(SourceKey(spec.Source.Columns, spec.Source.Layout), spec.Source.clamp, spec.View, spec.Features, spec.TimelineHistory, spec.Pilot != nil, spec.Horizon)
	if spec.Horizon > 0 {
		key += fmt.Sprint(linalg.Data(spec.Cost.Curve), spec.Cost.Slopes)
	}
	return key
}

const (
	// pilotClamp keeps a wild value from spoiling the pilot.
	pilotClamp = 8
	// OutlierDistance is the number of standard deviations by which the pilot's plant
	// must miss a row for it to be outlying.
	OutlierDistance = 6
)

// A Pilot is a first fit to the log's head. It lets one pass sort rows into near and far,
// ordinary and outlying, and sum their squared residuals.
type Pilot struct {
	Plant, Logger model.LinearGaussian
	// Whitening is lower triangular. It takes (1, z) to coordinates in which the rows are a unit ball,
	// and half of them lie within the squared radius.
	Whitening linalg.Matrix
	Radius    float64
	// Cuts has, for the first inputs, the values between their levels.
	Cuts [][]float64
}
