package controllers

import (
	"context"
	"errors"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

func (r *gateReconciler) workload(ctx context.Context, g *v1alpha1.RolloutGate) (gate.Workload, error) {
	var (
		policies admissionv1.ValidatingAdmissionPolicyList
		bindings admissionv1.ValidatingAdmissionPolicyBindingList
	)
	namespace, namespaceErr := r.namespace(ctx, g)
	workload, subject, err := readWorkload(ctx, r.server, g)
	if err := errors.Join(err, namespaceErr, r.client.List(ctx, &policies), r.client.List(ctx, &bindings)); err != nil {
		return gate.Workload{}, err
	}
	subject.NamespaceLabels = namespace.Labels
	workload.Enforced = subject.Enforced(policies.Items, bindings.Items)
	return workload, nil
}

func (r *gateReconciler) namespace(ctx context.Context, g *v1alpha1.RolloutGate) (*metav1.PartialObjectMetadata, error) {
	namespace := &metav1.PartialObjectMetadata{}
	namespace.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
	return namespace, r.client.Get(ctx, client.ObjectKey{Name: g.Namespace}, namespace)
}

func (r *gateReconciler) evidence(ctx context.Context, e *v1alpha1.PlanEvaluation) (gate.Evidence, error) {
	var (
		now  v1alpha1.Referents
		errs [5]error
	)
	if e.Spec.PlantRef.Name != "" {
		now.Plant, errs[0] = find(ctx, r.client, e.Namespace, e.Spec.PlantRef.Name, &v1alpha1.PlantModel{})
	}
	now.Plan, errs[1] = r.plan(ctx, e.Namespace, &e.Spec.PlanRef)
	now.Logger, errs[2] = r.plan(ctx, e.Namespace, e.Spec.LoggerRef)
	now.Baseline, errs[3] = r.plan(ctx, e.Namespace, e.Spec.BaselineRef)
	if ref := e.Spec.ConfigMapRef(); ref != nil && e.Spec.Interval == nil && e.Status.Verdict != "" {
		now.ConfigMap, errs[4] = find(ctx, r.server, e.Namespace, ref.Name, &corev1.ConfigMap{})
	}
	return gate.EvidenceOf(e, now), errors.Join(errs[:]...)
}

func (r *gateReconciler) plan(ctx context.Context, namespace string, ref *v1alpha1.Reference) (*v1alpha1.Plan, error) {
	if ref == nil {
		return nil, nil
	}
	return find(ctx, r.client, namespace, ref.Name, &v1alpha1.Plan{})
}

// find reads the named object into blank and returns it, or nil if there is none.
func find[Object client.Object](ctx context.Context, reader client.Reader, namespace, name string, blank Object) (none Object, err error) {
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, blank); err != nil {
		return none, client.IgnoreNotFound(err)
	}
	return blank, nil
}
