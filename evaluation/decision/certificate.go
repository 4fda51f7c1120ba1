package decision

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
)

const (
	// leastDiscount is the discount below which a step no longer counts against the certificate.
	leastDiscount   = 0.01
	mostStepsListed = 64
)

// certify judges the plan's weights and then the baseline's.
func (s *scan) certify() Certificate {
	c := s.certifySide(s.sides[0])
	if c.Certified() && len(s.sides) > 1 {
		if other := s.certifySide(s.sides[1]); !other.Certified() {
			other.Refusal = other.Refusal.OfBaseline()
			return other
		}
	}
	return c
}

func (s *scan) certifySide(side *side) Certificate {
	c := Certificate{
		Method: s.problem.method(), Samples: int(s.episodes), EffectiveSamples: math.Inf(1),
		Weights: side.weights(), Support: side.supports(), Refusal: side.refuseUnsupported(),
	}
	var gone, goneSquares float64
	worstStep := 0
	for _, stage := range side.stages {
		effective := evaluation.EffectiveCount(stage.reached+gone, stage.reachedSquares+goneSquares)
		gone, goneSquares = gone+stage.ended, goneSquares+stage.endedSquares
		if len(side.stages) > 1 && stage.firstStep < mostStepsListed {
			c.EffectiveByStep = append(c.EffectiveByStep, effective)
		}
		if effective < c.EffectiveSamples && math.Pow(s.discount, float64(stage.firstStep)) >= leastDiscount {
			c.EffectiveSamples, worstStep = effective, stage.firstStep
		}
	}
	if needed := s.problem.settings().Needed(); c.Refusal == nil && (c.EffectiveSamples < needed || c.EffectiveSamples == 0) {
		c.Refusal = tooFew(c, needed, worstStep)
	}
	return c
}

func tooFew(c Certificate, needed float64, worstStep int) *evaluation.Refusal {
	samples, when, also := "rows", "", ""
	if len(c.EffectiveByStep) > 0 {
		samples, when, also = "episodes", fmt.Sprintf(" at step %d", worstStep+1), " Weights multiply along an episode, so shorter episodes or a lower discount help too."
	}
	more := "Log more " + samples
	if c.EffectiveSamples > 0 {
		more = fmt.Sprintf("Log about %s %s", evaluation.Roughly(needed*float64(c.Samples)/c.EffectiveSamples), samples)
	}
	return &evaluation.Refusal{
		Reason: evaluation.TooFewEffectiveSamples,
		Finding: fmt.Sprintf("The %d %s are worth %.3g effective samples%s, and %g are needed. The largest weight is %.4g.",
			c.Samples, samples, c.EffectiveSamples, when, needed, c.Weights.Max),
		Remedy: more + ", raise the logger's smallest probabilities, or evaluate a plan nearer to the logger." + also,
	}
}

// advise works out what would cure a lack of effective samples. Only exploration cures the other refusals.
func (s *scan) advise(c Certificate) (advice evaluation.Advice) {
	const steps = 20
	if c.Refusal.Reason != evaluation.TooFewEffectiveSamples {
		return advice
	}
	needed := s.problem.settings().Needed()
	advice.Samples = evaluation.SamplesFor(evaluation.CertifyingMargin * needed * float64(c.Samples) / c.EffectiveSamples)
	if s.episodic() || len(s.sides) > 1 {
		return advice
	}
	// Mixed with the logger, the weights are 1 − share + share × w.
	w := s.sides[0].overall
	for step := 1.0; step < steps; step++ {
		share, rest := step/steps, 1-step/steps
		if evaluation.EffectiveCount(rest*w.rows+share*w.weights, rest*rest*w.rows+2*rest*share*w.weights+share*share*w.squares) >= needed {
			advice.Step = share
		}
	}
	return advice
}
