package controllers

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// +kubebuilder:rbac:groups=plangate.dev,resources=rolloutgates,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups=plangate.dev,resources=rolloutgates/status,verbs=update
// +kubebuilder:rbac:groups=plangate.dev,resources=planevaluations;plans;plantmodels,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,verbs=list;watch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

type gateReconciler struct {
	client client.Client
	// server reads workloads past the cache, where an old revision would pass for an undo,
	// and the ConfigMaps that are revisions.
	server client.Reader
	// gates is the cache, for its indexes.
	gates    client.Reader
	logs     configMaps
	recorder events.EventRecorder

	mu       sync.Mutex
	findings map[client.ObjectKey]findings
}

// Reconcile keeps the gate of the workload that the request stands for by its gate.Name.
func (r *gateReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var evaluations v1alpha1.PlanEvaluationList
	if err := r.client.List(ctx, &evaluations, client.InNamespace(req.Namespace),
		client.MatchingFields{evaluationsByGate: req.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return ctrl.Result{}, err
	}
	g, superseded, err := gateInCharge(ctx, r.client, req.NamespacedName)
	switch {
	case err != nil:
	case g == nil:
		r.swapFindings(req.NamespacedName, nil)
		err = r.createAutomatic(ctx, evaluations.Items)
	default:
		err = r.keep(ctx, g, superseded, evaluations.Items)
	}
	// The write that causes a conflict also causes another round.
	return ctrl.Result{}, client.IgnoreNotFound(ignoreConflict(err))
}

// keep brings a gate up to date, and then removes those that it has taken over from.
func (r *gateReconciler) keep(ctx context.Context, g *v1alpha1.RolloutGate, superseded []v1alpha1.RolloutGate, evaluations []v1alpha1.PlanEvaluation) error {
	stored := g.Status
	g.Status = gate.Resume(g, superseded)
	workload, err := r.workload(ctx, g)
	if err != nil {
		return err
	}
	if relocate(g, workload, evaluations) {
		return r.client.Update(ctx, g)
	}
	key := client.ObjectKey{Namespace: g.Namespace, Name: gate.Target(g)}
	evidence, found, err := r.evidence(ctx, g, evaluations, r.swapFindings(key, nil))
	if err != nil {
		return err
	}
	r.swapFindings(key, found)
	if workload.Copies, err = r.copies(ctx, g, gate.Revisions(g, workload, evidence)); err != nil {
		return err
	}
	if g.Status = gate.Status(g, workload, evidence); !equality.Semantic.DeepEqual(stored, g.Status) {
		// An update, not a patch: the history must build on the stored one.
		if err := r.client.Status().Update(ctx, g); err != nil {
			return err
		}
		// A namespace that is being deleted takes no events.
		if namespace, err := r.namespace(ctx, g); err == nil && namespace.DeletionTimestamp == nil {
			r.announce(g, stored)
		}
	}
	errs := []error{r.publish(ctx, g, workload.Copies), ignoreConflict(r.checkpoint(ctx, g))}
	for i := range superseded {
		errs = append(errs, client.IgnoreNotFound(r.client.Delete(ctx, &superseded[i])))
	}
	return errors.Join(errs...)
}

// checkpoint copies the history to the gate's annotations, if they lack it.
func (r *gateReconciler) checkpoint(ctx context.Context, g *v1alpha1.RolloutGate) error {
	annotations, err := gate.Checkpoint(g)
	annotated := g.DeepCopy()
	for name, value := range annotations {
		metav1.SetMetaDataAnnotation(&annotated.ObjectMeta, name, value)
	}
	if err != nil || maps.Equal(annotated.Annotations, g.Annotations) {
		return err
	}
	return r.client.Patch(ctx, annotated, client.MergeFromWithOptions(g, client.MergeFromWithOptimisticLock{}))
}

func ignoreConflict(err error) error {
	if apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// announce records an event for each thing that is new in the gate's status.
func (r *gateReconciler) announce(g *v1alpha1.RolloutGate, before v1alpha1.RolloutGateStatus) {
	for _, c := range g.Status.Conditions {
		old := meta.FindStatusCondition(before.Conditions, c.Type)
		if old != nil && old.Message == c.Message || c.Type == v1alpha1.ConditionBypassed && g.Status.Live == "" {
			continue
		}
		kind := corev1.EventTypeNormal
		if healthy := (c.Type == v1alpha1.ConditionReady) == (c.Status == metav1.ConditionTrue); !healthy {
			kind = corev1.EventTypeWarning
		}
		r.recorder.Eventf(g, nil, kind, c.Reason, "Observe", "%s", c.Message)
	}
	for _, change := range g.Status.Allowed {
		if !slices.Contains(before.Allowed, change) {
			r.recorder.Eventf(g, nil, corev1.EventTypeNormal, "Allowed", "Judge", "%.100q may replace %.100q.", change.To, change.From)
		}
	}
	for _, hold := range g.Status.Held {
		if !slices.Contains(before.Held, hold) {
			r.recorder.Eventf(g, nil, corev1.EventTypeNormal, "Held", "Judge", "%s", hold.Message)
		}
	}
}
