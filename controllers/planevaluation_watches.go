package controllers

import (
	"context"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
	"github.com/plangate/plangate/internal/workers"
)

// dependencyIndex finds evaluations by the "Kind/name" of what they depend on.
const dependencyIndex = "dependencies"

// reconcilers is how many statuses are written at once. They mostly wait for the API server.
const reconcilers = 8

// EvaluationOptions bounds what evaluations may use.
type EvaluationOptions struct {
	// LogsDir has a folder of logs for each namespace. If it is empty, no path can be read.
	LogsDir string
	// AllowedNetworks may be dialled although they are not public.
	AllowedNetworks []netip.Prefix
	// Shard says which evaluations are answered.
	Shard Shard
	// Concurrency is half the number of evaluations that compute at once.
	Concurrency int
	// Timeout bounds one evaluation, less the time that it is queued.
	Timeout time.Duration
	// Memory is the most bytes that the cache and all running evaluations hold together.
	Memory int
	// Workers are off unless they have an image. Their networks are AllowedNetworks.
	Workers workers.Options
	// CacheSize bounds the sums and the rows of Prometheus that are kept, so that a log is not read twice.
	CacheSize resource.Quantity
	// Metrics is where the leader registers its series. It may be nil.
	Metrics prometheus.Registerer
}

// setupPlanEvaluations adds the PlanEvaluation controller to a manager.
func setupPlanEvaluations(ctx context.Context, mgr manager.Manager, logs configMaps, options EvaluationOptions) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.PlanEvaluation{}, dependencyIndex, dependenciesOf); err != nil {
		return err
	}
	r := &evaluationReconciler{
		client: mgr.GetClient(),
		store:  clusterStore{cached: mgr.GetClient(), direct: mgr.GetAPIReader(), configMaps: logs, logsDir: options.LogsDir, allowed: options.AllowedNetworks},
		shard:  options.Shard,
		runner: newRunner(options),
		events: mgr.GetEventRecorder("plangate"),
	}
	if err := exportMetrics(mgr, options.Metrics, options.Shard, r.runner); err != nil {
		return err
	}
	evaluations := builder.ControllerManagedBy(mgr)
	if err := r.runner.setupWorkers(ctx, mgr, evaluations, options); err != nil {
		return err
	}
	return evaluations.
		WithOptions(controller.Options{MaxConcurrentReconciles: reconcilers, NewQueue: newNamespaceQueue}).
		For(&v1alpha1.PlanEvaluation{}).
		Watches(&v1alpha1.PlantModel{}, r.dependents("PlantModel")).
		Watches(&v1alpha1.Plan{}, r.dependents("Plan")).
		Watches(&v1alpha1.RolloutGate{}, r.dependents("RolloutGate"), builder.WithPredicates(predicate.Funcs{UpdateFunc: concernsEvaluations})).
		WatchesMetadata(&corev1.ConfigMap{}, r.dependents("ConfigMap")).
		WatchesMetadata(&corev1.Secret{}, r.dependents("Secret")).
		WatchesRawSource(r.runner).
		Complete(r)
}

// concernsEvaluations leaves out changes of a gate's passes and holds alone. Each verdict makes
// one, which would otherwise wake all the other evaluations of that gate.
func concernsEvaluations(update event.UpdateEvent) bool {
	was, now := *update.ObjectOld.(*v1alpha1.RolloutGate), *update.ObjectNew.(*v1alpha1.RolloutGate)
	for _, status := range []*v1alpha1.RolloutGateStatus{&was.Status, &now.Status} {
		status.Allowed, status.Held, status.Published, status.ConfigMaps = nil, nil, nil, nil
	}
	return was.UID != now.UID || was.Generation != now.Generation || !equality.Semantic.DeepEqual(was.Status, now.Status)
}

func dependenciesOf(object client.Object) []string {
	e, ok := object.(*v1alpha1.PlanEvaluation)
	if !ok {
		return nil
	}
	spec := e.Spec
	keys := []string{"Plan/" + spec.PlanRef.Name}
	if spec.PlantRef.Name != "" {
		keys = append(keys, "PlantModel/"+spec.PlantRef.Name)
	}
	for _, ref := range []*v1alpha1.Reference{spec.LoggerRef, spec.BaselineRef} {
		if ref != nil {
			keys = append(keys, "Plan/"+ref.Name)
		}
	}
	if ref := spec.ConfigMapRef(); ref != nil {
		keys = append(keys, "ConfigMap/"+ref.Name)
	}
	if ref := spec.SecretRef(); ref != nil {
		keys = append(keys, "Secret/"+ref.Name)
	}
	if spec.RolloutRef != nil {
		keys = append(keys, "RolloutGate/"+gateNameOf(e), "Plan/"+spec.From())
	}
	return keys
}

// dependents queues the evaluations that depend on an object of this kind.
func (r *evaluationReconciler) dependents(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		evaluations := dependentsOf(ctx, r.client, kind, object)
		requests := make([]reconcile.Request, len(evaluations))
		for i := range evaluations {
			requests[i].NamespacedName = client.ObjectKeyFromObject(&evaluations[i])
		}
		return requests
	})
}

func dependentsOf(ctx context.Context, cached client.Reader, kind string, object client.Object) []v1alpha1.PlanEvaluation {
	var list v1alpha1.PlanEvaluationList
	name := object.GetName()
	if g, ok := object.(*v1alpha1.RolloutGate); ok {
		name = gate.Target(g)
	}
	if err := cached.List(ctx, &list, client.InNamespace(object.GetNamespace()), client.UnsafeDisableDeepCopy,
		client.MatchingFields{dependencyIndex: kind + "/" + name}); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list dependent evaluations", "kind", kind, "name", object.GetName())
	}
	return list.Items
}

func gateNameOf(e *v1alpha1.PlanEvaluation) string {
	return gate.Name(e.Spec.RolloutRef.Kind, e.Spec.RolloutRef.Name)
}
