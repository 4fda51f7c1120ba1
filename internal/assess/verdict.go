package assess

import (
	"fmt"
	"math"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// notableDitherShare is the share of a gain from which a pass speaks of the dither.
const notableDitherShare = 0.5

// verdictMessage explains a verdict that has an estimate.
func (j *Job) verdictMessage(verdict evaluation.Verdict, result loop.Result, tolerance float64) (finding, remedy string) {
	estimate := result.Estimate
	finding = j.comparison(result)
	failed, advice := failures(result.Checks)
	switch b := estimate.Bootstrap; {
	case b != nil && b.Reading == loop.Inconclusive:
		finding += fmt.Sprintf(". That interval decides nothing: %d of %d resamples of the units could not be certified, so it covers less than it states.",
			b.Refused, b.Resamples)
		remedy = "Log more units, shorten the horizon, or use the method Auto."
	case verdict == evaluation.Favourable:
		finding += fmt.Sprintf(", below the tolerance of %s.", j.toleranceText(tolerance))
		remedy = "Roll it out."
	case verdict == evaluation.Unfavourable:
		finding += fmt.Sprintf(", above the tolerance of %s.", j.toleranceText(tolerance))
		remedy = fmt.Sprintf("Change the plan, or raise %s if that cost is acceptable.", j.toleranceField())
	default:
		finding += fmt.Sprintf(", which does not clear the tolerance of %s.", j.toleranceText(tolerance))
		remedy = j.inconclusiveRemedy(estimate.Difference, estimate.Baseline, tolerance,
			"These logs set no upper bound. %s, or log with more dither.")
	}
	if len(failed) > 0 {
		finding += fmt.Sprintf(" The interval was widened to hold what failed checks found (%s).", strings.Join(failed, ", "))
		if verdict == evaluation.Inconclusive {
			remedy = advice + " " + remedy
			if result.Advice(tolerance).Samples == 0 && estimate.Difference.Value != tolerance {
				remedy = advice // The checks call for other logs, not for more of these.
			}
		}
	}
	if share := estimate.DitherShare; verdict == evaluation.Favourable && share != nil && *share >= notableDitherShare {
		finding += fmt.Sprintf(" About %.0f%% of the gain comes only from dropping the dither of %s.", 100**share, j.ditherer())
		remedy += " Logs without dither cannot evaluate the next plan, so consider keeping some."
	}
	return finding, remedy
}

// comparison is a sentence of figures, without its end.
func (j *Job) comparison(result loop.Result) string {
	span := "a step"
	if result.Horizon > 0 {
		span = fmt.Sprintf("over a horizon of %d", result.Horizon)
	}
	e := result.Estimate
	return fmt.Sprintf("Plan %s costs %s %s %s", j.referents.Plan.Name, Figure(e.Cost.Value), span, j.against(e.Baseline, e.Difference))
}

// against goes on from a plan's own figure to the baseline's and their difference.
func (j *Job) against(value float64, d evaluation.Interval) string {
	baseline, level := "the logs'", "an"
	if b := j.referents.Baseline; b != nil {
		baseline = fmt.Sprintf("baseline %s's", b.Name)
	}
	if confidence := j.evaluation.Spec.Confidence; confidence != nil {
		level = fmt.Sprintf("a %.6g%%", 100**confidence)
	}
	if j.evaluation.Spec.Interval != nil {
		level += " anytime-valid"
	}
	return fmt.Sprintf("against %s %s: a difference of %s, with %s interval of [%s, %s]",
		baseline, Figure(value), Figure(d.Value), level, Figure(d.Lower), Figure(d.Upper))
}

func (j *Job) ditherer() string {
	if b := j.referents.Baseline; b != nil {
		return "baseline " + b.Name
	}
	return "the logger"
}

func (j *Job) toleranceText(tolerance float64) string {
	if percent := j.evaluation.Spec.TolerancePercent; percent != nil {
		return fmt.Sprintf("%s (%g%% of the baseline)", Figure(tolerance), *percent)
	}
	return Figure(tolerance)
}

func (j *Job) toleranceField() string {
	if j.evaluation.Spec.TolerancePercent != nil {
		return "spec.tolerancePercent"
	}
	return "spec.tolerance"
}

// inconclusiveRemedy takes d as how much worse the plan is. If that has no bound, the
// remedy is unbounded, with the way to more rows for its %s.
func (j *Job) inconclusiveRemedy(d evaluation.Interval, baseline, tolerance float64, unbounded string) string {
	more := "Evaluate on longer logs"
	if j.evaluation.Spec.Interval != nil {
		more = "Wait for more rows"
	}
	enough := d.Upper
	if j.evaluation.Spec.TolerancePercent != nil {
		enough *= 100 / math.Abs(baseline)
	}
	switch {
	case finite(d.Upper) == nil || finite(d.Value) == nil:
		return fmt.Sprintf(unbounded, more)
	case d.Value >= tolerance:
		return fmt.Sprintf("The estimate itself does not pass. %s to narrow the interval, or change the plan.", more)
	default:
		return fmt.Sprintf("%s to narrow the interval, or raise %s above %s if that cost is acceptable.", more, j.toleranceField(), Figure(enough))
	}
}
