package gate

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// EvidenceOf returns what an evaluation with a rolloutRef says, given the objects that
// its references name now, with nil for one that is missing.
func EvidenceOf(e *v1alpha1.PlanEvaluation, plant *v1alpha1.PlantModel, plan, logger *v1alpha1.Plan) Evidence {
	evidence := Evidence{
		Evaluation: e.Name,
		Change:     v1alpha1.Change{From: e.Spec.From(), To: e.Spec.Revision()},
		Criterion:  e.Spec.RolloutRef.Criterion,
		Tolerance:  e.Spec.Tolerance,
	}
	// A finalizer must not prolong a pass.
	if e.DeletionTimestamp != nil {
		evidence.Cause = "Terminating"
		return evidence
	}
	evidence.Verdict = e.CurrentVerdict(plant, plan, logger)
	if e.Status.Difference != nil {
		evidence.Difference = *e.Status.Difference
	}
	explains := v1alpha1.ConditionEvaluated
	if evidence.Verdict == v1alpha1.VerdictInfeasible {
		explains = v1alpha1.ConditionInfeasibleEvaluation
	}
	// A verdict that is out of date explains nothing.
	if c := meta.FindStatusCondition(e.Status.Conditions, explains); c != nil && evidence.Verdict == e.Status.Verdict {
		evidence.Cause = c.Reason
	}
	return evidence
}

// Outcome returns the reason RolledOut if revision is live or in the gate's history,
// Overridden if it is live without a pass, and otherwise "". The gate may be nil.
func Outcome(gate *v1alpha1.RolloutGate, revision string) string {
	switch {
	case gate == nil || !slices.Contains(gate.Status.History, revision):
		return ""
	case revision == gate.Status.Live && withoutPass(gate.Status.Arrival):
		return v1alpha1.ReasonOverridden
	default:
		return v1alpha1.ReasonRolledOut
	}
}

// Lapse returns the condition that says why a gate holds nothing, with the reason
// RevisionNotFound or NotEnforced, and otherwise nil. The gate may be nil.
func Lapse(gate *v1alpha1.RolloutGate) *metav1.Condition {
	if gate == nil || !meta.IsStatusConditionFalse(gate.Status.Conditions, v1alpha1.ConditionReady) {
		return nil
	}
	return meta.FindStatusCondition(gate.Status.Conditions, v1alpha1.ConditionReady)
}
