package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// Name returns the name of the gate that a user gives a workload. It also stands for the workload.
func Name(kind, workload string) string {
	return strings.ToLower(kind) + "-" + workload
}

// Target returns the Name of a gate's workload.
func Target(gate *v1alpha1.RolloutGate) string {
	return Name(gate.Spec.TargetRef.Kind, gate.Spec.TargetRef.Name)
}

// IsAutomatic reports whether a gate is one that the operator made.
func IsAutomatic(gate *v1alpha1.RolloutGate) bool {
	return strings.HasPrefix(gate.Name, v1alpha1.AutomaticPrefix)
}

// Automatic returns a gate for an evaluation's workload. Its name ends in some of the evaluation's UID,
// so that it is not in the way of the automatic gate of a backup that is being restored.
func Automatic(e *v1alpha1.PlanEvaluation) *v1alpha1.RolloutGate {
	ref := e.Spec.RolloutRef
	g := &v1alpha1.RolloutGate{Spec: v1alpha1.RolloutGateSpec{
		TargetRef: v1alpha1.TargetReference{APIGroup: ref.APIGroup, Kind: ref.Kind, Name: ref.Name},
		PlanFrom:  v1alpha1.RevisionSource{Annotation: v1alpha1.PlanAnnotation},
	}}
	stem := strings.TrimRight(fmt.Sprintf("%.240s", Target(g)), ".")
	g.Namespace, g.Name = e.Namespace, fmt.Sprintf("%s%s-%.5s", v1alpha1.AutomaticPrefix, stem, e.UID)
	return g
}

// InCharge returns the gate of the workload with this Name, or nil, and the automatic ones that give way to
// it. The user's own comes first, then one that has just been restored, then the one with the longest history.
func InCharge(gates []v1alpha1.RolloutGate, target string) (gate *v1alpha1.RolloutGate, superseded []v1alpha1.RolloutGate) {
	gates = slices.DeleteFunc(slices.Clone(gates), func(g v1alpha1.RolloutGate) bool {
		return Target(&g) != target || IsAutomatic(&g) && g.DeletionTimestamp != nil
	})
	if len(gates) == 0 {
		return nil, nil
	}
	rank := func(g *v1alpha1.RolloutGate) int {
		switch {
		case !IsAutomatic(g):
			return maxHistory + 2
		case g.Status.ObservedGeneration <= 0 && g.Annotations[v1alpha1.CheckpointAnnotation] != "":
			return maxHistory + 1
		default:
			return len(g.Status.History)
		}
	}
	slices.SortFunc(gates, func(a, b v1alpha1.RolloutGate) int { return cmp.Or(rank(&b)-rank(&a), cmp.Compare(a.Name, b.Name)) })
	return &gates[0], gates[1:]
}

// Locate returns the place in a pod template that has the revision that one of the changes starts from or,
// failing that, leads to. What decides the plan that runs comes before the annotation, which is only a claim.
func Locate(template *corev1.PodTemplateSpec, changes []v1alpha1.Change) (source v1alpha1.RevisionSource, found bool) {
	var starts, ends []string
	for _, change := range changes {
		starts, ends = append(starts, change.From), append(ends, change.To)
	}
	var places []v1alpha1.RevisionSource
	for _, published := range []bool{true, false} {
		for _, volume := range template.Spec.Volumes {
			places = append(places, v1alpha1.RevisionSource{Volume: volume.Name, Published: published})
		}
	}
	for _, c := range template.Spec.Containers {
		places = append(places, v1alpha1.RevisionSource{Container: c.Name})
	}
	places = append(places, v1alpha1.RevisionSource{Annotation: v1alpha1.PlanAnnotation})
	for _, revisions := range [][]string{starts, ends} {
		for _, place := range places {
			if slices.Contains(revisions, Revision(place, template)) {
				return place, true
			}
		}
	}
	return source, false
}
