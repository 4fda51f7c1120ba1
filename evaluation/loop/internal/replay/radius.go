package replay

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

const (
	// mostSteps is how long a loop's motion is followed. Its slowest part has then long been all that is left.
	mostSteps = 1 << 14
	// A motion that dies out sooner is timed between two shares of its energy, and is over at a third.
	earlyShare, lateShare, lastShare = 1e-8, 1e-18, 1e-22
)

// RadiusOn gives the spectral radius of a policy's loop on a fitted plant, with no actuator. A plant with a long memory
// makes too large a matrix to take eigenvalues of, so it is read from how fast an impulse dies out.
func (r *Replay) RadiusOn(m model.Model) func(model.Policy) float64 {
	return func(policy model.Policy) float64 { return r.radius(r.response(m), policy) }
}

func (r *Replay) radius(plant response, policy model.Policy) float64 {
	stage, l := policy.Steady(), r.source.Layout
	stage.Coefficients = mat.DenseCopyOf(stage.Coefficients)
	stage.Coefficients.SetCol(0, make([]float64, stage.Coefficients.RawMatrix().Rows))
	run, p := model.NewRun(stage, l.Actions), newPath(l.Width())
	for state := range l.States {
		p.departure[state] = math.Sqrt(float64(state + 2)) // No part of the loop is blind to so uneven a push.
	}
	// Nothing moves during a dead time, so a motion is over only after a quiet spell that outlasts the plant's reach.
	var energies []float64
	for peak, quiet := 0.0, 0; len(energies) < mostSteps && quiet <= r.structure.reach() && (quiet > 0 || peak*lastShare < 1); {
		copy(p.departure[l.Observed():], run.Step(p.departure))
		energy := floats.Dot(p.departure, p.departure)
		if energies, peak, quiet = append(energies, energy), max(peak, energy), quiet+1; !(energy < lastShare*peak) {
			quiet = 0
		}
		p.record()
		p.respond(p.departure[:l.States], &plant)
		p.now++
	}
	quarter := max(1, len(energies)/4)
	early, late := floats.Sum(energies[min(quarter, len(energies)-1):min(2*quarter, len(energies))]), floats.Sum(energies[len(energies)-quarter:])
	radius := math.Pow(late/early, 0.5/float64(max(1, len(energies)-2*quarter)))
	if energies[len(energies)-1] < lastShare*slices.Max(energies) {
		// Each energy becomes that of all the steps from its own on.
		slices.Reverse(energies)
		slices.Reverse(floats.CumSum(energies, energies))
		radius = math.Pow(lateShare/earlyShare, 0.5/(fallsTo(energies, lateShare)-fallsTo(energies, earlyShare)))
	}
	if math.IsNaN(radius) {
		return math.Inf(1)
	}
	return radius
}

// fallsTo is when a falling series reaches a share of its start, between steps.
func fallsTo(series []float64, share float64) float64 {
	level := share * series[0]
	step := slices.IndexFunc(series, func(v float64) bool { return v < level })
	return float64(step-1) + math.Log(series[step-1]/level)/math.Log(series[step-1]/series[step])
}
