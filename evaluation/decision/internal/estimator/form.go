package estimator

import (
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
)

// A Form is a variant of importance sampling.
type Form struct {
	// Modelled says that residuals are taken from the reward model, and not from zero.
	Modelled bool
	// Normalised says that each step's weights are scaled to mean 1.
	Normalised bool
	Clipping   Clipping
}

// A Clipping is a way to bound the weights.
type Clipping struct {
	// Apply replaces a weight, as Rule says in words. Rule is a format for the threshold.
	Apply func(weight, threshold float64) float64
	Rule  string
	// Required says that the method means nothing without a threshold.
	Required bool
}

// The ways to clip.
var (
	Cap    = Clipping{Rule: "weights are capped at %g", Apply: func(w, threshold float64) float64 { return min(w, threshold) }}
	Switch = Clipping{Required: true, Rule: "the model stands in where the weight is above %g", Apply: func(w, threshold float64) float64 {
		if w > threshold {
			return 0
		}
		return w
	}}
	Shrink = Clipping{Required: true, Rule: "each weight w is shrunk to %[1]g w / (w² + %[1]g)", Apply: func(w, threshold float64) float64 {
		return threshold * w / (w*w + threshold)
	}}
)

// value is the estimate for one of so many plans from summed groups. The reward model is the first plan's alone.
func (f Form) value(total evaluation.Sums, plan, plans int) float64 {
	episodes := total.At(sums.EpisodeTable)
	if len(episodes) == 0 || !(episodes[sums.EpisodeCount] > 0) {
		return math.NaN()
	}
	value, gone := 0.0, 0.0
	if f.Modelled && plan == 0 {
		value = episodes[sums.StartValue] / episodes[sums.EpisodeCount]
	}
	for stage := range slices.Chunk(total[sums.StageTable], plans*sums.StageTerms) {
		terms, weight := stage[plan*sums.StageTerms:], episodes[sums.EpisodeCount]
		if f.Normalised {
			weight = terms[sums.Reached] + gone
		}
		if gone += terms[sums.Ended]; terms[sums.WeightedResidual] != 0 {
			value += terms[sums.WeightedResidual] / weight
		}
	}
	return value
}
