// Package gate decides which changes of a workload's revision are admitted. It reads
// and writes nothing: the controller stores the status that it returns, and the policy
// in config/admission looks that up.
package gate

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// The bounds of a status's lists.
const (
	maxHistory = 6
	maxListed  = 128
)

// Status returns the status that a gate should have, given its workload and all the
// evaluations whose rolloutRef names that workload.
func Status(gate *v1alpha1.RolloutGate, workload Workload, evidence []Evidence) v1alpha1.RolloutGateStatus {
	rulings := rule(gate.Spec.Require, evidence)

	status := *gate.Status.DeepCopy()
	status.ObservedGeneration = gate.Generation
	// A workload that is deleted or loses its revision leaves Live as it was, so that
	// neither is a way around the gate.
	if workload.Revision != "" && workload.Revision != status.Live {
		status.Live, status.Arrival = workload.Revision, arrival(gate, workload.Revision, rulings)
		status.History = history(gate.Status, workload.Revision)
	}

	allowed, held := sortOut(rulings, status.Live, status.History)
	// Adoption admits whatever is not listed as held, so it needs the whole list.
	status.Adopting = status.Live == "" && !workload.Exists && len(held) <= maxListed
	status.Allowed, status.Held = allowed[:min(len(allowed), maxListed)], held[:min(len(held), maxListed)]

	for _, condition := range []metav1.Condition{ready(gate.Spec, workload), bypassed(status)} {
		condition.ObservedGeneration = gate.Generation
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	return status
}

// sortOut lists the passes that lead away from the live revision, and the revisions
// that have evaluations and no such pass. Passes from other revisions are left out, so
// that a status that falls behind the workload admits less, never more.
func sortOut(rulings []ruling, live string, history []string) (allowed []v1alpha1.Change, held []v1alpha1.Hold) {
	for _, r := range rulings {
		if slices.Contains(history, r.To) {
			continue
		}
		objection := r.objection
		if live != "" && r.From != live {
			if slices.ContainsFunc(rulings, func(o ruling) bool { return o.From == live && o.To == r.To }) {
				continue
			}
			objection = fmt.Sprintf("PlanEvaluation %s is for a change from %s, but %s is live. Evaluate the plan against the live revision.",
				r.evaluation, quote(r.From), quote(live))
		}
		switch {
		case objection == "":
			allowed = append(allowed, r.Change)
		case len(held) == 0 || held[len(held)-1].Revision != r.To:
			held = append(held, v1alpha1.Hold{Revision: r.To, Message: quote(r.To) + " is held: " + objection})
		}
	}
	return allowed, held
}

func ready(spec v1alpha1.RolloutGateSpec, workload Workload) metav1.Condition {
	target := spec.TargetRef.Kind + " " + spec.TargetRef.Name
	c := metav1.Condition{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse}
	switch {
	case !workload.Enforced:
		c.Reason = v1alpha1.ReasonNotEnforced
		c.Message = fmt.Sprintf("No admission policy covers %s, so nothing is held. Install plangate's policy and its binding, "+
			"and check that their selectors match the workload and its namespace.", target)
	case !workload.Exists:
		c.Status, c.Reason = metav1.ConditionTrue, v1alpha1.ReasonWorkloadAbsent
		c.Message = fmt.Sprintf("%s does not exist. Its creation will be judged.", target)
	case workload.Revision == "":
		c.Reason = v1alpha1.ReasonRevisionNotFound
		c.Message = fmt.Sprintf("The pod template of %s has no %s with a revision of at most %d bytes, so its plan can change unjudged. "+
			"Create the gate again with the right planFrom, or add the revision under an override from \"\".", target, place(spec.PlanFrom), maxRevision)
	default:
		c.Status, c.Reason = metav1.ConditionTrue, v1alpha1.ReasonEnforced
		c.Message = fmt.Sprintf("%s runs %s. A change of its %s needs a pass.", target, quote(workload.Revision), place(spec.PlanFrom))
	}
	return c
}
