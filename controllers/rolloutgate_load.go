package controllers

import (
	"context"
	"errors"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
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

// find reads the named object into blank and returns it, or nil if there is none.
func find[Object client.Object](ctx context.Context, reader client.Reader, namespace, name string, blank Object, options ...client.GetOption) (none Object, err error) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return none, nil // A revision is anybody's text.
	}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, blank, options...); err != nil {
		return none, client.IgnoreNotFound(err)
	}
	return blank, nil
}
