package gate

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// arrival says how the workload's revision came to replace the one in the gate's status.
func arrival(gate *v1alpha1.RolloutGate, workload Workload, rulings []ruling) v1alpha1.Arrival {
	revision := workload.Revision
	change := v1alpha1.Change{From: gate.Status.Live, To: revision}
	// The stored pass counts too: its evaluation may have gone since it was used.
	stored := gate.Status.ObservedGeneration == gate.Generation && slices.Contains(gate.Status.Allowed, change)
	passed := slices.ContainsFunc(rulings, func(r ruling) bool { return r.Change == change && r.objection == "" })
	// An override that gives a workload its first revision replaces nothing.
	overridden := slices.ContainsFunc(gate.Spec.Overrides, func(o v1alpha1.Override) bool {
		named := o.Revision == revision || workload.Ref != gate.Status.WorkloadRef && o.Revision == overrideOf(workload.Ref)
		return named && (o.From != "" || change.From != "")
	})
	switch {
	case slices.Contains(gate.Status.History, revision):
		return v1alpha1.ArrivalRestored
	case stored || passed:
		return v1alpha1.ArrivalPassed
	case overridden:
		return v1alpha1.ArrivalOverridden
	case change.From == "":
		return v1alpha1.ArrivalAdopted
	default:
		return v1alpha1.ArrivalUnapproved
	}
}

// history returns the stack of revisions once revision is live.
func history(before v1alpha1.RolloutGateStatus, revision string) []string {
	stack := before.History
	if i := slices.Index(stack, revision); i >= 0 {
		return slices.Clone(stack[i:])
	}
	if withoutPass(before.Arrival) && len(stack) > 0 {
		stack = stack[1:]
	}
	return append([]string{revision}, stack[:min(len(stack), maxHistory-1)]...)
}

func withoutPass(arrival v1alpha1.Arrival) bool {
	return arrival == v1alpha1.ArrivalOverridden || arrival == v1alpha1.ArrivalUnapproved
}

// objectionTo says why the live revision had no pass.
func objectionTo(status v1alpha1.RolloutGateStatus, rulings []ruling) string {
	for _, r := range rulings {
		if r.To == status.Live && r.objection != "" {
			return r.objection
		}
	}
	return "no evaluation had passed it."
}

func bypassed(mode v1alpha1.Mode, status v1alpha1.RolloutGateStatus, rulings []ruling) metav1.Condition {
	c := metav1.Condition{Type: v1alpha1.ConditionBypassed, Status: metav1.ConditionFalse, Reason: string(status.Arrival)}
	if withoutPass(status.Arrival) {
		c.Status = metav1.ConditionTrue
	}
	live := quote(status.Live)
	switch status.Arrival {
	case v1alpha1.ArrivalAdopted:
		c.Message = live + " is the first revision that this gate saw."
	case v1alpha1.ArrivalPassed:
		c.Message = live + " went live with a pass."
	case v1alpha1.ArrivalRestored:
		c.Message = live + " was restored from the history."
	case v1alpha1.ArrivalOverridden:
		c.Message = live + " went live under an override, without a pass. Remove the override now that it is used."
	case v1alpha1.ArrivalUnapproved:
		c.Message = live + " went live without a pass or an override. Check that the admission policy applies, and roll back if this was not meant."
		if mode == v1alpha1.ModeAudit {
			c.Message = live + " went live without a pass. Mode Enforce would have refused it: " + objectionTo(status, rulings)
		}
	default:
		c.Reason, c.Message = v1alpha1.ReasonRevisionNotFound, "This gate has seen no revision yet."
	}
	return c
}
