package workers

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
)

// allow returns an error unless the administrator allows what a spec asks for.
func (o Options) allow(spec v1alpha1.PlanEvaluationSpec) error {
	refuse := func(problem, remedy string) error {
		return &assess.WorkersError{Reason: v1alpha1.ReasonWorkersNotAllowed, Problem: problem, Remedy: remedy}
	}
	off := func(field, flag, value string) error {
		return refuse(field+" is set, and this operator does not allow it",
			fmt.Sprintf("Remove it, or have an administrator set the operator's %s, the chart value %s.", flag, value))
	}
	above := func(name string, asked *resource.Quantity, most resource.Quantity, value string) error {
		return refuse(fmt.Sprintf("spec.workers.resources.%s is %s, and the limit is %s", name, asked, &most),
			fmt.Sprintf("Ask for less, or have an administrator raise the operator's --worker-max-%s, the chart value %s.", name, value))
	}
	switch w := spec.Workers; {
	case !o.Enabled():
		return off("spec.workers", "--worker-image", "workers.enabled")
	case w.ClaimRef != nil && !o.Claims:
		return off("spec.workers.claimRef", "--worker-claims", "workers.claims")
	case w.ServiceAccountRef != nil && !o.ServiceAccounts:
		return off("spec.workers.serviceAccountRef", "--worker-service-accounts", "workers.serviceAccounts")
	case spec.Logs.Path != "" && w.ClaimRef == nil:
		return refuse("workers do not mount the operator's log volume, so spec.logs.path has nowhere to start",
			"Name the PersistentVolumeClaim that holds the logs in spec.workers.claimRef, or remove spec.workers.")
	case w.Resources.CPU != nil && w.Resources.CPU.Cmp(o.MaxCPU) > 0:
		return above("cpu", w.Resources.CPU, o.MaxCPU, "workers.maxCPU")
	case w.Resources.Memory != nil && w.Resources.Memory.Cmp(o.MaxMemory) > 0:
		return above("memory", w.Resources.Memory, o.MaxMemory, "workers.maxMemory")
	}
	return nil
}

// checkLabels returns an error unless all that e's pods would be given is labelled for it. An
// object without its label is as good as absent.
func checkLabels(ctx context.Context, cluster client.Reader, e *v1alpha1.PlanEvaluation) error {
	for _, use := range []struct {
		ref                *v1alpha1.Reference
		kind, field, label string
	}{
		{e.Spec.Workers.ClaimRef, "PersistentVolumeClaim", "workers.claimRef", v1alpha1.WorkersLabel},
		{e.Spec.Workers.ServiceAccountRef, "ServiceAccount", "workers.serviceAccountRef", v1alpha1.WorkersLabel},
		{e.Spec.SecretRef(), "Secret", "logs.secretRef", v1alpha1.SecretLabel},
	} {
		if use.ref == nil {
			continue
		}
		object := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: use.kind}}
		if err := cluster.Get(ctx, client.ObjectKey{Namespace: e.Namespace, Name: use.ref.Name}, object); client.IgnoreNotFound(err) != nil {
			return unavailable(fmt.Sprintf("cannot get %s %s: %v", use.kind, use.ref.Name, err), "The operator keeps trying: check the name, and its permissions.")
		}
		if object.Labels[use.label] != "true" {
			return unavailable(fmt.Sprintf("cannot find %s %s (spec.%s, which must have the label %s=true)", use.kind, use.ref.Name, use.field, use.label),
				"Create or label it in the evaluation's namespace, or correct the reference. The operator keeps trying.")
		}
	}
	return nil
}

func unavailable(problem, remedy string) *assess.WorkersError {
	return &assess.WorkersError{Reason: v1alpha1.ReasonWorkersUnavailable, Problem: problem, Remedy: remedy}
}
