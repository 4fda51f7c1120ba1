package replay

import (
	"math"
	"math/rand/v2"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// An otherNoise is a plant whose disturbances are the log's, each times a factor.
type otherNoise interface {
	// Even is the same plant with the log's own.
	Even() model.LinearPlant
	// sizes returns what gives each state's factor at a walker's present row.
	sizes(seen model.Layout) func(*walker) []float64
}

// Uneven is a plant whose noise depends on where the loop is.
type Uneven interface {
	// Even is the same plant with its usual noise.
	Even() model.LinearPlant
	// Variances writes that of each state's noise, over its usual one, given the present states and inputs, and the actions.
	Variances(out, observed, actions []float64)
}

// rescaled gives each disturbance the size that it would have had where the replay is.
type rescaled struct{ Uneven }

// leastVariance keeps a fitted variance, which may be negative, from blowing up a ratio.
const leastVariance = 0.1

func (r rescaled) sizes(seen model.Layout) func(*walker) []float64 {
	here, there := make([]float64, seen.States), make([]float64, seen.States)
	return func(w *walker) []float64 {
		r.Variances(here, w.values[:seen.States+seen.Inputs], w.values[w.observed:])
		r.Variances(there, w.logged[:seen.States+seen.Inputs], w.logged[w.observed:])
		for state := range here {
			here[state] = math.Sqrt(max(leastVariance, here[state]) / max(leastVariance, there[state]))
		}
		return here
	}
}

// Redrawn is a plant that meets each row's disturbances with a seeded random sign, as in a wild bootstrap.
type Redrawn struct {
	model.LinearPlant
	Seed uint64
}

// Even is the plant with the signs as they were logged.
func (r Redrawn) Even() model.LinearPlant { return r.LinearPlant }

func (r Redrawn) sizes(seen model.Layout) func(*walker) []float64 {
	signs, random := make([]float64, seen.States), rand.NewPCG(r.Seed, 3)
	return func(*walker) []float64 {
		sign := float64(random.Uint64()&2) - 1
		for state := range signs {
			signs[state] = sign
		}
		return signs
	}
}
