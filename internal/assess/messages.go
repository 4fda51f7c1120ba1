package assess

import (
	"fmt"
	"math"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// Pending is the report while the job runs or waits its turn. Between looks at a log,
// that is the last look's.
func (j *Job) Pending() Report {
	if j.Interval() > 0 && j.evaluation.IsFor(j.Digests) {
		return Report{Status: j.evaluation.Status}
	}
	r := j.newReport()
	r.Finding = fmt.Sprintf("Evaluating plan %s on %s.", j.referents.Plan.Name, j.source.Name)
	r.Remedy = "Wait for the verdict."
	r.conclude(metav1.ConditionUnknown, v1alpha1.ReasonEvaluating)
	return r
}

func (j *Job) certificateMessage(c *v1alpha1.Certificate, effective float64) (finding, remedy string) {
	finding = fmt.Sprintf("%s can evaluate plan %s: %d samples are worth %.0f effective ones.",
		c.Method, j.referents.Plan.Name, c.Samples, effective)
	if c.CIReliable != nil && !*c.CIReliable {
		finding += " The weights' fourth moment is infinite, so the interval may be too narrow."
	}
	return finding, "Evaluate it on that many logged samples for a verdict."
}

// Figure writes a number to four significant digits, or whole if it has a few more.
func Figure(x float64) string {
	if size := math.Abs(x); size >= 1e3 && size < 1e9 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
