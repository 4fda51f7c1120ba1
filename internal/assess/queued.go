package assess

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/scheduler"
)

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
