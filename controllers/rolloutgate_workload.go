package controllers

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// discoveryPause is the time between looks for a kind that is not installed.
const discoveryPause = 5 * time.Second

var argoRollout = schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "Rollout"}

// readWorkload reads a gate's target, through its workloadRef if it has one. The
// subject lacks the namespace's labels, and the workload what follows from them.
func readWorkload(ctx context.Context, reader client.Reader, g *v1alpha1.RolloutGate) (gate.Workload, gate.Subject, error) {
	subject, target := gate.Subject{Gate: g}, &unstructured.Unstructured{}
	target.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind(g.Spec.TargetRef.Kind))
	if g.Spec.TargetRef.Kind == argoRollout.Kind {
		target.SetGroupVersionKind(argoRollout)
	}
	target, err := find(ctx, reader, g.Namespace, g.Spec.TargetRef.Name, target)
	if meta.IsNoMatchError(err) {
		err = nil
	}
	if target == nil {
		return gate.Workload{}, subject, err
	}
	subject.Workload = &metav1.ObjectMeta{Labels: target.GetLabels()}

	var read struct {
		Spec struct {
			Template    corev1.PodTemplateSpec  `json:"template"`
			WorkloadRef *corev1.ObjectReference `json:"workloadRef"`
		} `json:"spec"`
	}
	// Argo's schema lets through templates that no pod could have. They have no revision.
	wellFormed := runtime.DefaultUnstructuredConverter.FromUnstructured(target.Object, &read) == nil
	workload, ref := gate.Workload{Exists: true}, read.Spec.WorkloadRef
	switch {
	case !wellFormed:
		workload.Ref = g.Status.WorkloadRef
	case ref == nil:
		workload.Template = read.Spec.Template
	case ref.Kind != "Deployment" || len(validation.IsDNS1123Subdomain(ref.Name)) > 0:
		workload.Ref = gate.RefTo(ref.Kind, ref.Name)
	default:
		workload.Ref = gate.RefTo(ref.Kind, ref.Name)
		var deployment *appsv1.Deployment
		deployment, err = find(ctx, reader, g.Namespace, ref.Name, &appsv1.Deployment{})
		if workload.Exists = deployment != nil; workload.Exists {
			workload.Template, subject.Referenced = deployment.Spec.Template, &deployment.ObjectMeta
		}
	}
	workload.Revision, workload.Seen = gate.Revision(g.Spec.PlanFrom, &workload.Template), time.Now()
	return workload, subject, err
}

// onceInstalled watches a kind from when the API server has it, and keeps no controller waiting.
func onceInstalled(mgr ctrl.Manager, kind schema.GroupVersionKind, events handler.EventHandler) source.Source {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(kind)
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		go func() {
			err := wait.PollUntilContextCancel(ctx, discoveryPause, true, func(context.Context) (bool, error) {
				_, err := mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
				return err == nil, nil
			})
			if err == nil {
				err = source.Kind[client.Object](mgr.GetCache(), object, events).Start(ctx, queue)
			}
			if err != nil && ctx.Err() == nil {
				mgr.GetLogger().Error(err, "Could not watch a kind of workload", "kind", kind.Kind)
			}
		}()
		return nil
	})
}
