package certificate

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
)

// Where a loop was judged.
const (
	onStatedPlant = "the stated dynamics"
	onFittedPlant = "the plant fitted to the logs"
)

func planUnstable(where string, radius float64) *evaluation.Refusal {
	return &evaluation.Refusal{
		Reason:  evaluation.PlanUnstable,
		Finding: fmt.Sprintf("The plan's loop is unstable on %s: its spectral radius is %.5g, and must be below 1.", where, radius),
		Remedy:  "Check the signs of the plan's gains, and lower them if they overcorrect. More logs will not help.",
	}
}

func loggerUnstable(where string, radius float64) *evaluation.Refusal {
	return &evaluation.Refusal{
		Reason:  evaluation.LoggerUnstable,
		Finding: fmt.Sprintf("The logger's loop is unstable on %s (spectral radius %.5g), so its logs have no steady state to compare with.", where, radius),
		Remedy:  "Check the dynamics and the logger, log a steady period, or set a horizon to compare over a fixed number of steps.",
	}
}

func noExcitation(finding string) *evaluation.Refusal {
	return &evaluation.Refusal{
		Reason:  evaluation.NoExcitation,
		Finding: finding,
		Remedy:  "Add a small random dither to every action of the policy in production, log the action with it, and evaluate on those logs.",
	}
}

func infiniteVariance(finding, remedy string) *evaluation.Refusal {
	return &evaluation.Refusal{Reason: evaluation.InfiniteVariance, Finding: finding, Remedy: remedy}
}

const (
	remedyOverlap = "Give the logger more dither, or evaluate a plan nearer to the logger."
	remedyWeights = "Use the method Auto, which needs no weights, or give the logger more dither. More rows will not help."
)

// sampleName is what the method counts.
func sampleName(m Method) string {
	if m.Basis == TrajectoryWeights {
		return "episodes"
	}
	return "transitions"
}

// tooFew is the refusal of a certificate that has fewer effective samples than needed.
func tooFew(c Certificate, needed float64) *evaluation.Refusal {
	refusal := &evaluation.Refusal{
		Reason: evaluation.TooFewEffectiveSamples,
		Finding: fmt.Sprintf("The %d %s are worth %.3g effective samples for this plan under %s, and %g are needed.",
			c.Samples, sampleName(c.Method), c.EffectiveSamples, c.Method, needed),
		Remedy: fmt.Sprintf("Log about %s %s, give the logger more dither, or evaluate a plan nearer to the logger.",
			samplesize.Format(needed*math.Exp(c.LogSecondMoment)), sampleName(c.Method)),
	}
	if math.IsInf(c.LogSecondMoment, 1) {
		refusal.Finding = fmt.Sprintf("The plan visits combinations of states and actions that %s cannot tell apart in these logs.", c.Method)
		refusal.Remedy = remedyOverlap
		if c.Method.Basis == QuadraticFit {
			refusal.Remedy = "Use the method Auto or Model, which need less variety in the logs, or log with a continuous dither."
		}
	}
	if h := c.CertifiedHorizon; h != nil && *h > 0 {
		refusal.Reason = evaluation.HorizonTooLong
		refusal.Remedy = fmt.Sprintf("These logs support a horizon of at most %d. Shorten the horizon, or keep it: %s", *h, lowerFirst(refusal.Remedy))
	}
	return refusal
}

func lowerFirst(sentence string) string { return string(sentence[0]|0x20) + sentence[1:] }

func noDensity() *evaluation.Refusal {
	return infiniteVariance("The plan has no density to weigh by, and no smoothing gives it one with finite variance.",
		"Leave smoothing unset, or use the method Auto, which needs no weights.")
}
