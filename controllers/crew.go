package controllers

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/scheduler"
	"github.com/plangate/plangate/internal/shards"
	"github.com/plangate/plangate/internal/workers"
)

// setupWorkers gives the runner its dispatcher, which refuses every order unless workers are
// enabled. Their permissions are in the chart's workers.yaml, so that they can be left out.
func (r *runner) setupWorkers(ctx context.Context, mgr manager.Manager, evaluations *builder.Builder, options EvaluationOptions) error {
	options.Workers.AllowedNetworks = options.AllowedNetworks
	r.workers = &workers.Dispatcher{Options: options.Workers, Client: mgr.GetClient(), Direct: mgr.GetAPIReader()}
	if !r.workers.Enabled() {
		return nil
	}
	server, listener, err := r.workers.Listen(ctx)
	if err != nil {
		return fmt.Errorf("--worker-bind-address: %w", err)
	}
	// A Job that this process did not start is swept up when its evaluation is reconciled.
	evaluations.Owns(&batchv1.Job{}, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	return mgr.Add(&manager.Server{Name: "workers", Server: server, Listener: listener, OnlyServeWhenLeader: true, ShutdownTimeout: new(time.Second)})
}

// A crew has the orders of one run worked by Jobs.
type crew struct {
	runner     *runner
	run        *run
	evaluation *v1alpha1.PlanEvaluation
	job        *assess.Job
}

// Do implements shards.Crew.
func (c crew) Do(ctx context.Context, order shards.Order, take func(shard int, payload []byte) error) error {
	var round *shards.Round
	err := scheduler.WaitForIO(ctx, func() (err error) {
		round, err = c.runner.workers.Dispatch(ctx, c.evaluation, order, c.tell)
		return err
	})
	if round != nil {
		defer round.Close()
	}
	if err != nil {
		return err
	}
	return round.Collect(take)
}

// idle are the reasons of a status that has nothing to say but that it waits.
var idle = []string{v1alpha1.ReasonEvaluating, v1alpha1.ReasonQueued, v1alpha1.ReasonAwaitingWorkers, v1alpha1.ReasonWorkersUnavailable}

// tell puts in the status what the run waits for. The last look's verdict stands meanwhile, and so
// does the last try's fault, unless there is a new one.
func (c crew) tell(why *assess.WorkersError) {
	c.runner.mu.Lock()
	defer c.runner.mu.Unlock()
	last := meta.FindStatusCondition(c.run.latest.Conditions, v1alpha1.ConditionEvaluated)
	if c.run.latest.Verdict != "" || why.Reason == v1alpha1.ReasonAwaitingWorkers && last != nil && !slices.Contains(idle, last.Reason) {
		return
	}
	c.run.latest = c.job.Unanswered(why).Status
	c.runner.queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(c.evaluation)})
}
