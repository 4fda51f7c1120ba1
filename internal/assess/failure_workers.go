package assess

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// A WorkersError says why a crew has no answers, or none yet.
type WorkersError struct {
	// Reason is the condition's: one of the four that are about workers.
	Reason string
	// Problem says what happened, and Remedy, in whole sentences, what to do.
	Problem, Remedy string
}

func (e *WorkersError) Error() string { return e.Problem }

func (e *WorkersError) evaluated() metav1.ConditionStatus {
	if e.Reason == v1alpha1.ReasonWorkersFailed || e.Reason == v1alpha1.ReasonWorkersNotAllowed {
		return metav1.ConditionFalse
	}
	return metav1.ConditionUnknown
}

// Unanswered is the report of a job that has no answer, or none yet, for a reason that
// lies outside its run.
func (j *Job) Unanswered(why error) Report {
	r := j.newReport()
	r.fail(why)
	return r
}
