package controllers

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// gateInCharge returns from the cache what gate.InCharge does, for a workload's namespace and gate.Name.
func gateInCharge(ctx context.Context, cached client.Reader, target client.ObjectKey) (*v1alpha1.RolloutGate, []v1alpha1.RolloutGate, error) {
	var gates v1alpha1.RolloutGateList
	err := cached.List(ctx, &gates, client.InNamespace(target.Namespace), client.MatchingFields{gatesByTarget: target.Name})
	g, superseded := gate.InCharge(gates.Items, target.Name)
	return g, superseded, err
}

// gateOf returns the gate of e's workload, or nil if there is none.
func gateOf(ctx context.Context, cached client.Reader, e *v1alpha1.PlanEvaluation) (*v1alpha1.RolloutGate, error) {
	if e.Spec.RolloutRef == nil {
		return nil, nil
	}
	g, _, err := gateInCharge(ctx, cached, client.ObjectKey{Namespace: e.Namespace, Name: gateNameOf(e)})
	return g, err
}

// createAutomatic makes a gate for a workload that evaluations name, if there are any. It has no owner,
// so that deleting them does not open it.
func (r *gateReconciler) createAutomatic(ctx context.Context, evaluations []v1alpha1.PlanEvaluation) error {
	if len(evaluations) == 0 {
		return nil
	}
	// The same evaluation gives the same name, so a cache that is behind makes no second gate.
	oldest := slices.MinFunc(evaluations, func(a, b v1alpha1.PlanEvaluation) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	g := gate.Automatic(&oldest)
	workload, _, err := readWorkload(ctx, r.server, g)
	if err != nil {
		return err
	}
	relocate(g, workload, evaluations)
	if err = r.client.Create(ctx, g); apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return client.IgnoreAlreadyExists(err)
}

// relocate points an automatic gate that has seen no revision to where the workload has one that
// the evaluations name, and reports whether that changed its spec.
func relocate(g *v1alpha1.RolloutGate, workload gate.Workload, evaluations []v1alpha1.PlanEvaluation) bool {
	if !gate.IsAutomatic(g) || g.Status.Live != "" {
		return false
	}
	changes := make([]v1alpha1.Change, len(evaluations))
	for i := range evaluations {
		changes[i] = v1alpha1.Change{From: evaluations[i].Spec.From(), To: evaluations[i].Spec.Revision()}
	}
	source, found := gate.Locate(&workload.Template, changes)
	if !found || reflect.DeepEqual(source, g.Spec.PlanFrom) {
		return false
	}
	g.Spec.PlanFrom = source
	return true
}
