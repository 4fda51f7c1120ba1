package certificate

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
)

const (
	// leastDiscount is the discount below which a step no longer counts against the certificate.
	leastDiscount   = 0.01
	mostStepsListed = 64
)

// Samples is what a log is worth to one plan.
type Samples struct {
	// Effective is (Σw)² / Σw² at the worst step that counts. ByStep has it for the first steps, in a log with episodes.
	Effective float64
	ByStep    []float64

	episodes, worstStep int
	largest             float64
}

// CountSamples reads a plan's sums over so many episodes.
func CountSamples(plan *sums.Plan, episodes int, discount float64) Samples {
	s := Samples{Effective: math.Inf(1), episodes: episodes, largest: plan.Histogram.Quantile(1)}
	var gone, goneSquares float64
	for i, stage := range plan.Stages {
		firstStep := sums.FirstStepOf(i)
		effective := samplesize.Effective(stage.Reached+gone, stage.ReachedSquares+goneSquares)
		gone, goneSquares = gone+stage.Ended, goneSquares+stage.EndedSquares
		if len(plan.Stages) > 1 && firstStep < mostStepsListed {
			s.ByStep = append(s.ByStep, effective)
		}
		if math.Pow(discount, float64(firstStep)) >= leastDiscount {
			if rank(effective, s.Effective) < 0 {
				s.worstStep = firstStep
			}
			s.Effective = min(s.Effective, effective)
		}
	}
	return s
}

// Refusal refuses a log that is worth fewer samples than are needed.
func (s Samples) Refusal(needed float64) *evaluation.Refusal {
	if tooFew := s.Effective < needed || s.Effective == 0; !tooFew {
		return nil
	}
	samples, when, also := "rows", "", ""
	if len(s.ByStep) > 0 {
		samples, when, also = "episodes", fmt.Sprintf(" at step %d", s.worstStep+1), " Weights multiply along an episode, so shorter episodes or a lower discount help too."
	}
	more := "Log more " + samples
	if s.Effective > 0 {
		more = fmt.Sprintf("Log about %s %s", samplesize.Format(needed*float64(s.episodes)/s.Effective), samples)
	}
	return &evaluation.Refusal{
		Reason: evaluation.TooFewEffectiveSamples,
		Finding: fmt.Sprintf("The %d %s are worth %.3g effective samples%s, and %g are needed. The largest weight is %.4g.",
			s.episodes, samples, s.Effective, when, needed, s.largest),
		Remedy: more + ", raise the logger's smallest probabilities, or evaluate a plan nearer to the logger." + also,
	}
}

// LargestShare is the largest share of single decisions, in twentieths, that a plan with these weights could
// be given, with the rest left to the logger, and still have the samples that are needed. It may be 0.
func LargestShare(w contexts.Coverage, needed float64) (largest float64) {
	const steps = 20
	// Mixed with the logger, the weights are 1 − share + share × w.
	for step := 1.0; step < steps; step++ {
		share, rest := step/steps, 1-step/steps
		if samplesize.Effective(rest*w.Rows+share*w.Weights, rest*rest*w.Rows+2*rest*share*w.Weights+share*share*w.Squares) >= needed {
			largest = share
		}
	}
	return largest
}
