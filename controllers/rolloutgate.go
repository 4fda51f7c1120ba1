package controllers

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// +kubebuilder:rbac:groups=plangate.dev,resources=rolloutgates,verbs=get;list;watch;create
// +kubebuilder:rbac:groups=plangate.dev,resources=rolloutgates/status,verbs=update
// +kubebuilder:rbac:groups=plangate.dev,resources=planevaluations;plans;plantmodels,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets,verbs=get;list;watch
// +kubebuilder:rbac:groups=argoproj.io,resources=rollouts,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,verbs=list;watch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

const (
	// evaluationsByGate indexes PlanEvaluations by the name of their workload's gate.
	evaluationsByGate = "rolloutGate"
	// gatesByPublishing indexes RolloutGates by spec.planFrom.published.
	gatesByPublishing = "published"
)

type gateReconciler struct {
	client client.Client
	// server reads workloads past the cache, where an old revision would pass for an undo,
	// and published ConfigMaps.
	server   client.Reader
	logs     configMaps
	recorder events.EventRecorder
	// missingSince is when each gate whose creation is put off was first missed. The
	// controller has one worker.
	missingSince map[client.ObjectKey]time.Time
	findings     map[client.ObjectKey]findings
}

// setupRolloutGates adds the controllers that keep RolloutGates and their binding. It
// needs the index that setupPlanEvaluations adds.
func setupRolloutGates(ctx context.Context, mgr ctrl.Manager, logs configMaps) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.PlanEvaluation{}, evaluationsByGate, func(o client.Object) []string {
		if ref := o.(*v1alpha1.PlanEvaluation).Spec.RolloutRef; ref != nil {
			return []string{gate.Name(ref.Kind, ref.Name)}
		}
		return nil
	}); err != nil {
		return err
	}
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.RolloutGate{}, gatesByWorkloadRef, func(o client.Object) []string {
		return []string{o.(*v1alpha1.RolloutGate).Status.WorkloadRef}
	}); err != nil {
		return err
	}
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.RolloutGate{}, gatesByPublishing, func(o client.Object) []string {
		return []string{strconv.FormatBool(o.(*v1alpha1.RolloutGate).Spec.PlanFrom.Published)}
	}); err != nil {
		return err
	}
	r := &gateReconciler{
		client:       mgr.GetClient(),
		server:       mgr.GetAPIReader(),
		recorder:     mgr.GetEventRecorder("plangate"),
		missingSince: map[client.ObjectKey]time.Time{},
		logs:         logs,
		findings:     map[client.ObjectKey]findings{},
	}
	all := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
		return r.gatesIn(ctx, metav1.NamespaceAll)
	})
	err := ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.RolloutGate{}).
		Watches(&v1alpha1.PlanEvaluation{}, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []ctrl.Request {
			return gateRequestFor(o.(*v1alpha1.PlanEvaluation))
		})).
		WatchesMetadata(&corev1.ConfigMap{}, r.gatesReading("ConfigMap")).
		WatchesMetadata(&appsv1.Deployment{}, r.gatesOf("Deployment")).
		WatchesMetadata(&appsv1.StatefulSet{}, r.gatesOf("StatefulSet")).
		WatchesMetadata(&appsv1.DaemonSet{}, r.gatesOf("DaemonSet")).
		WatchesRawSource(onceInstalled(mgr, argoRollout, r.gatesOf(argoRollout.Kind))).
		WatchesMetadata(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) []ctrl.Request {
			return r.gatesIn(ctx, o.GetName())
		})).
		Watches(&v1alpha1.Plan{}, r.gatesReading("Plan")).
		Watches(&v1alpha1.PlantModel{}, r.gatesReading("PlantModel")).
		Watches(&admissionv1.ValidatingAdmissionPolicy{}, all).
		Watches(&admissionv1.ValidatingAdmissionPolicyBinding{}, all).
		Complete(r)
	return errors.Join(err, setupBindingOwner(mgr))
}

// gatesReading leads from an object of this kind to the gates whose evaluations refer to it,
// and to those that might publish it or find it published.
func (r *gateReconciler) gatesReading(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) (requests []ctrl.Request) {
		for _, e := range dependentsOf(ctx, r.client, kind, o) {
			requests = append(requests, gateRequestFor(&e)...)
		}
		if kind == "Plan" || kind == "ConfigMap" && strings.HasSuffix(o.GetName(), v1alpha1.PublishedSuffix) {
			requests = append(requests, r.gatesIn(ctx, o.GetNamespace(), client.MatchingFields{gatesByPublishing: "true"})...)
		}
		return requests
	})
}

func gateRequest(namespace, kind, workload string) []ctrl.Request {
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: namespace, Name: gate.Name(kind, workload)}}}
}

func gateRequestFor(e *v1alpha1.PlanEvaluation) []ctrl.Request {
	if ref := e.Spec.RolloutRef; ref != nil {
		return gateRequest(e.Namespace, ref.Kind, ref.Name)
	}
	return nil
}

func (r *gateReconciler) gatesIn(ctx context.Context, namespace string, only ...client.ListOption) []ctrl.Request {
	var gates v1alpha1.RolloutGateList
	if err := r.client.List(ctx, &gates, append(only, client.InNamespace(namespace), client.UnsafeDisableDeepCopy)...); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list RolloutGates", "namespace", namespace)
	}
	requests := make([]ctrl.Request, len(gates.Items))
	for i := range gates.Items {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&gates.Items[i])
	}
	return requests
}

func (r *gateReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var evaluations v1alpha1.PlanEvaluationList
	if err := r.client.List(ctx, &evaluations, client.InNamespace(req.Namespace),
		client.MatchingFields{evaluationsByGate: req.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return ctrl.Result{}, err
	}
	g := &v1alpha1.RolloutGate{}
	err := r.client.Get(ctx, req.NamespacedName, g)
	if apierrors.IsNotFound(err) && len(evaluations.Items) > 0 {
		return r.create(ctx, req.NamespacedName, evaluations.Items[0].Spec.RolloutRef)
	}
	delete(r.missingSince, req.NamespacedName)
	if err != nil {
		delete(r.findings, req.NamespacedName)
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	workload, err := r.workload(ctx, g)
	if err != nil {
		return ctrl.Result{}, err
	}
	evidence, found, err := r.evidence(ctx, evaluations.Items, r.findings[req.NamespacedName])
	if err != nil {
		return ctrl.Result{}, err
	}
	r.findings[req.NamespacedName] = found
	if g.Spec.PlanFrom.Published {
		if workload.Copies, err = r.copies(ctx, g, gate.Revisions(g, workload, evidence)); err != nil {
			return ctrl.Result{}, err
		}
	}
	before := g.Status
	if g.Status = gate.Status(g, workload, evidence); equality.Semantic.DeepEqual(before, g.Status) {
		return ctrl.Result{}, r.publish(ctx, g, workload.Copies)
	}
	// An update, not a patch: the history must build on the stored one. The write that
	// causes a conflict also causes another round.
	if err := r.client.Status().Update(ctx, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(ignoreConflict(err))
	}
	// A namespace that is being deleted takes no events.
	if namespace, err := r.namespace(ctx, g); err == nil && namespace.DeletionTimestamp == nil {
		r.announce(g, before)
	}
	return ctrl.Result{}, r.publish(ctx, g, workload.Copies)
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
