package assess

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/scheduler"
)

// maxMessage bounds a message in bytes, well under the API server's limit: an
// error can quote the logs, and a refused write would leave the old status.
const maxMessage = 4096

// summarize derives Ready, Reconciling and Stalled from Evaluated, so that at most
// one of them is True. A release makes that one Ready, and a gate that is open keeps it from being.
// Each may be nil.
func summarize(status *v1alpha1.PlanEvaluationStatus, released *release, open *metav1.Condition) {
	evaluated := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionEvaluated)
	if evaluated == nil {
		return
	}
	state, reason, message := v1alpha1.ConditionStalled, evaluated.Reason, evaluated.Message
	switch {
	case released != nil:
		state, reason, message = v1alpha1.ConditionReady, released.reason, released.message
	case status.Verdict == v1alpha1.VerdictFavourable:
		state = v1alpha1.ConditionReady
	case evaluated.Status == metav1.ConditionUnknown || moreRowsMayDecide(status):
		state = v1alpha1.ConditionReconciling
	case reason == v1alpha1.ReasonCertified:
		state = "" // a certificate alone is neither a pass nor a failure
	}
	if state == v1alpha1.ConditionReady && open != nil {
		state, reason, message = v1alpha1.ConditionReconciling, open.Reason, open.Message
	}
	setCondition(status, v1alpha1.ConditionReady, statusOf(state == v1alpha1.ConditionReady), reason, message)
	for _, abnormal := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if state == abnormal {
			setCondition(status, abnormal, metav1.ConditionTrue, reason, message)
		} else {
			setCondition(status, abnormal, metav1.ConditionFalse, reason, "")
		}
	}
}

// Settled reports whether the evaluation's status already answers this job, with
// a verdict or with a fault in these very inputs. A log that is followed is settled
// only once it has been rewritten.
func (j *Job) Settled() bool {
	status := j.evaluation.Status
	evaluated := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionEvaluated)
	if evaluated == nil || !j.evaluation.IsFor(j.Digests) {
		return false
	}
	if j.Interval() > 0 {
		return evaluated.Reason == v1alpha1.ReasonLogsRewritten
	}
	// With other credentials a server may send other bytes.
	return evaluated.Status == metav1.ConditionTrue || evaluated.Reason == v1alpha1.ReasonInvalidInput && j.evaluation.Spec.SecretRef() == nil
}

// Pending is the report while the job runs or waits its turn. Between looks at a log,
// that is the last look's.
func (j *Job) Pending() Report {
	if j.Interval() > 0 && j.evaluation.IsFor(j.Digests) {
		return j.lastReport()
	}
	r := j.newReport()
	r.Finding = fmt.Sprintf("Evaluating plan %s on %s.", j.referents.Plan.Name, j.source.Name)
	r.Remedy = Remedy{"Wait for the verdict."}
	r.conclude(metav1.ConditionUnknown, v1alpha1.ReasonEvaluating)
	return r
}

// awaited says what a queued evaluation waits for. It names nobody else, who may be another tenant.
var awaited = map[scheduler.State]string{
	scheduler.AwaitingSlot:   "a processor, while other evaluations run. Wait, or raise the operator's --max-concurrent-evaluations.",
	scheduler.AwaitingMemory: "memory that other evaluations are using. Wait, or raise the operator's memory limit.",
	scheduler.AwaitingTask:   "the scan of its log by another evaluation in this namespace, which it will share. Wait for the verdict.",
}

// inProgress reports whether a reason says only that there has been no outcome yet.
func inProgress(reason string) bool {
	return reason == v1alpha1.ReasonEvaluating || reason == v1alpha1.ReasonQueued
}

// InState returns the status of an evaluation whose run is in a state. The last look's verdict, or
// the last try's fault, stands as it is.
func InState(status v1alpha1.PlanEvaluationStatus, state scheduler.State) v1alpha1.PlanEvaluationStatus {
	last := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionEvaluated)
	if last == nil || !inProgress(last.Reason) || state == scheduler.Running && last.Reason == v1alpha1.ReasonEvaluating {
		return status
	}
	reason, message := v1alpha1.ReasonQueued, "The evaluation is queued for "+awaited[state]
	if state == scheduler.Running {
		reason, message = v1alpha1.ReasonEvaluating, "The evaluation has left the queue, and is running. Wait for the verdict."
	}
	next := status.DeepCopy()
	setCondition(next, v1alpha1.ConditionEvaluated, metav1.ConditionUnknown, reason, message)
	summarize(next, nil, nil)
	return *next
}

// conclude sets Evaluated from the finding and remedy, and what follows from it.
func (r *Report) conclude(evaluated metav1.ConditionStatus, reason string) {
	r.settleAdvice()
	setCondition(&r.Status, v1alpha1.ConditionEvaluated, evaluated, reason, r.Finding+" "+r.Remedy.String())
	summarize(&r.Status, nil, nil)
}

// setCertified sets Certified and its opposite from the finding and, for a
// refusal, its remedy.
func (r *Report) setCertified(certified bool, reason string) {
	message := r.Finding
	if !certified {
		message += " " + r.Remedy.String()
	}
	setCondition(&r.Status, v1alpha1.ConditionCertified, statusOf(certified), reason, message)
	setCondition(&r.Status, v1alpha1.ConditionInfeasibleEvaluation, statusOf(!certified), reason, message)
}

func setCondition(status *v1alpha1.PlanEvaluationStatus, kind string, value metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type:               kind,
		Status:             value,
		ObservedGeneration: status.ObservedGeneration,
		Reason:             reason,
		Message:            Clip(message, maxMessage),
	})
}

func statusOf(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

// Clip cuts a message to valid UTF-8 of at most this many bytes.
func Clip(message string, bytes int) string {
	const ellipsis = "…"
	if len(message) > bytes {
		message = message[:bytes-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(message, "")
}
