package assess

import (
	"fmt"
	"math"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// defaultConfidence is the CRD's default, for an object that has not met the CRD.
const defaultConfidence = 0.95

// Pending is the report while the job runs or waits its turn.
func (j *Job) Pending() Report {
	r := j.newReport()
	r.Finding = fmt.Sprintf("Evaluating plan %s on %s.", j.plan.Name, j.source.Name)
	r.Remedy = "Wait for the verdict."
	r.conclude(metav1.ConditionUnknown, v1alpha1.ReasonEvaluating)
	return r
}

func (j *Job) certificateMessage(c loop.Certificate) (finding, remedy string) {
	if c.Refusal != nil {
		return c.Refusal.Finding, c.Refusal.Remedy
	}
	finding = fmt.Sprintf("%s can evaluate plan %s: %d samples are worth %.0f effective ones.",
		c.Method, j.plan.Name, c.Samples, c.EffectiveSamples)
	if c.CIReliable != nil && !*c.CIReliable {
		finding += " The weights' fourth moment is infinite, so the interval may be too narrow."
	}
	return finding, "Evaluate it on that many logged samples for a verdict."
}

func (j *Job) verdictMessage(verdict evaluation.Verdict, result loop.Result) (finding, remedy string) {
	spec, estimate := j.evaluation.Spec, result.Estimate
	span := "a step"
	if result.Horizon > 0 {
		span = fmt.Sprintf("over a horizon of %d", result.Horizon)
	}
	confidence := defaultConfidence
	if spec.Confidence != nil {
		confidence = *spec.Confidence
	}
	d := estimate.Difference
	finding = fmt.Sprintf("Plan %s costs %s %s against the logs' %s: a difference of %s, with a %.6g%% interval of [%s, %s]",
		j.plan.Name, Figure(estimate.Cost.Value), span, Figure(estimate.Baseline),
		Figure(d.Value), 100*confidence, Figure(d.Lower), Figure(d.Upper))
	tolerance := Figure(spec.Tolerance)

	switch verdict {
	case evaluation.Favourable:
		return fmt.Sprintf("%s, below the tolerance of %s.", finding, tolerance), "Roll it out."
	case evaluation.Unfavourable:
		return fmt.Sprintf("%s, above the tolerance of %s.", finding, tolerance),
			"Change the plan, or raise spec.tolerance if that cost is acceptable."
	default:
		return fmt.Sprintf("%s, which does not clear the tolerance of %s.", finding, tolerance),
			inconclusiveRemedy(d, spec.Tolerance)
	}
}

func inconclusiveRemedy(d evaluation.Interval, tolerance float64) string {
	switch {
	case finite(d.Upper) == nil || finite(d.Value) == nil:
		return "These logs set no upper bound: evaluate on longer logs, or on logs with more dither."
	case d.Value >= tolerance:
		return "The estimate itself does not pass: change the plan, or evaluate on longer logs to narrow the interval."
	default:
		return fmt.Sprintf("Evaluate on longer logs to narrow the interval, or raise spec.tolerance above %s if that cost is acceptable.",
			Figure(d.Upper))
	}
}

// Figure writes a number to four significant digits, or whole if it has a few more.
func Figure(x float64) string {
	if size := math.Abs(x); size >= 1e3 && size < 1e9 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
