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

// certify judges the plan's weights and then the baseline't.
func (t *Tally) certify() Certificate {
	c := t.certifySide(t.sums.Sides[0])
	if c.Certified() && len(t.sums.Sides) > 1 {
		if other := t.certifySide(t.sums.Sides[1]); !other.Certified() {
			other.Refusal = other.Refusal.OfBaseline()
			return other
		}
	}
	return c
}

func (t *Tally) certifySide(side *side) Certificate {
	c := Certificate{
		Method: t.problem.method(), Samples: t.sums.Episodes, EffectiveSamples: math.Inf(1),
		Weights: side.weights(), Support: side.supports(), Refusal: side.refuseUnsupported(),
	}
	var gone, goneSquares float64
	worstStep := 0
	for i, stage := range side.Stages {
		firstStep := firstStepOf(i)
		effective := evaluation.EffectiveCount(stage.Reached+gone, stage.ReachedSquares+goneSquares)
		gone, goneSquares = gone+stage.Ended, goneSquares+stage.EndedSquares
		if len(side.Stages) > 1 && firstStep < mostStepsListed {
			c.EffectiveByStep = append(c.EffectiveByStep, effective)
		}
		if math.Pow(t.problem.discount(), float64(firstStep)) >= leastDiscount {
			if rank(effective, c.EffectiveSamples) < 0 {
				worstStep = firstStep
			}
			c.EffectiveSamples = min(c.EffectiveSamples, effective)
		}
	}
	if needed := t.problem.settings().Needed(); c.Refusal == nil && (c.EffectiveSamples < needed || c.EffectiveSamples == 0) {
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
func (t *Tally) advise(c Certificate) (advice evaluation.Advice) {
	const steps = 20
	if c.Refusal.Reason != evaluation.TooFewEffectiveSamples {
		return advice
	}
	needed := t.problem.settings().Needed()
	advice.Samples = evaluation.SamplesFor(evaluation.CertifyingMargin * needed * float64(c.Samples) / c.EffectiveSamples)
	if t.episodic() || len(t.sums.Sides) > 1 {
		return advice
	}
	// Mixed with the logger, the weights are 1 − share + share × w.
	w := t.sums.Sides[0].situations.overall
	for step := 1.0; step < steps; step++ {
		share, rest := step/steps, 1-step/steps
		if evaluation.EffectiveCount(rest*w.Rows+share*w.Weights, rest*rest*w.Rows+2*rest*share*w.Weights+share*share*w.Squares) >= needed {
			advice.Step = share
		}
	}
	return advice
}
