package replay

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

const (
	// A loop's motion is measured in blocks of blockSteps, for at most mostBlocks. Its slowest part has then long been all that is left.
	blockSteps, mostBlocks = 16, 1024
	// farEnough is the factor by which its energy must grow or fade to end that early.
	farEnough = 1e16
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
	var energies []float64
	for peak := 0.0; len(energies) < mostBlocks; {
		energy := 0.0
		for range blockSteps {
			copy(p.departure[l.Observed():], run.Step(p.departure))
			energy += floats.Dot(p.departure, p.departure)
			p.record()
			p.respond(p.departure[:l.States], plant)
			p.now++
		}
		energies, peak = append(energies, energy), max(peak, energy)
		// Nothing moves during a dead time, so the last quarter must outlast the plant's reach.
		if quarter := len(energies) / 4; quarter*blockSteps >= r.structure.Reach() && !(floats.Sum(energies[len(energies)-quarter:]) > peak/farEnough && peak < farEnough*energies[0]) {
			break
		}
	}
	quarter := len(energies) / 4
	early, late := floats.Sum(energies[quarter:2*quarter]), floats.Sum(energies[len(energies)-quarter:])
	if early < energies[0]/farEnough {
		// What is left is rounding, so the rate is read from the fall to it.
		fallen := 1
		for energies[fallen] > energies[0]/farEnough {
			fallen++
		}
		return math.Pow(energies[fallen]/energies[0], 0.5/float64(fallen*blockSteps))
	}
	if radius := math.Pow(late/early, 0.5/float64((len(energies)-2*quarter)*blockSteps)); !math.IsNaN(radius) {
		return radius
	}
	return math.Inf(1)
}
