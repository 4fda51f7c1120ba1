package controllers

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
)

// gateGrace is how long a default gate that would find no revision is put off. planFrom
// is immutable, so that gate must not overtake one that the user is about to apply.
const gateGrace = 2 * time.Second

// create makes the default gate for a workload that evaluations name. It has no owner,
// so that deleting them does not open it.
func (r *gateReconciler) create(ctx context.Context, key client.ObjectKey, ref *v1alpha1.RolloutRef) (ctrl.Result, error) {
	g := &v1alpha1.RolloutGate{Spec: v1alpha1.RolloutGateSpec{
		TargetRef: v1alpha1.TargetReference{APIGroup: ref.APIGroup, Kind: ref.Kind, Name: ref.Name},
		PlanFrom:  v1alpha1.RevisionSource{Annotation: v1alpha1.PlanAnnotation},
	}}
	g.Namespace, g.Name = key.Namespace, key.Name

	workload, _, err := readWorkload(ctx, r.server, g)
	if err != nil {
		return ctrl.Result{}, err
	}
	if workload.Revision == "" {
		if _, missed := r.missingSince[key]; !missed {
			r.missingSince[key] = time.Now()
		}
		if left := gateGrace - time.Since(r.missingSince[key]); left > 0 {
			return ctrl.Result{RequeueAfter: left}, nil
		}
	}
	err = r.client.Create(ctx, g)
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreAlreadyExists(err)
}
