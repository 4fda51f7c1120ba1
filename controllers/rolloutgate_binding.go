package controllers

import (
	"context"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicybindings,resourceNames=plangate,verbs=patch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=rolloutgates.plangate.dev,verbs=get

const (
	bindingName = "plangate"
	gateCRDName = "rolloutgates.plangate.dev"
)

// A bindingOwner makes the RolloutGate CRD the owner of the admission policy's binding.
// A binding that outlived the CRD would refuse every workload that it matches.
type bindingOwner struct {
	client client.Client
	server client.Reader
}

func setupBindingOwner(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&admissionv1.ValidatingAdmissionPolicyBinding{}).
		Complete(reconcile.AsReconciler(mgr.GetClient(), bindingOwner{mgr.GetClient(), mgr.GetAPIReader()}))
}

func (r bindingOwner) Reconcile(ctx context.Context, binding *admissionv1.ValidatingAdmissionPolicyBinding) (ctrl.Result, error) {
	if binding.Name != bindingName {
		return ctrl.Result{}, nil
	}
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if err := r.server.Get(ctx, client.ObjectKey{Name: gateCRDName}, crd); err != nil {
		return ctrl.Result{}, err
	}
	owned := binding.DeepCopy()
	if err := controllerutil.SetOwnerReference(crd, owned, r.client.Scheme()); err != nil || equality.Semantic.DeepEqual(binding, owned) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, client.IgnoreNotFound(r.client.Patch(ctx, owned, client.MergeFrom(binding)))
}
