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
	"github.com/plangate/plangate/internal/tasks"
	"github.com/plangate/plangate/internal/workers"
)

// setupWorkers gives the runner its dispatcher, which refuses every task unless workers are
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

// A jobExecutor has the tasks of one run worked by Jobs.
type jobExecutor struct {
	runner     *runner
	run        *run
	evaluation *v1alpha1.PlanEvaluation
	job        *assess.Job
}

// Do implements tasks.Executor.
func (x jobExecutor) Do(ctx context.Context, task tasks.Task, take func(index int, payload []byte) error) error {
	var round *tasks.Round
	err := scheduler.WaitForIO(ctx, func() (err error) {
		round, err = x.runner.workers.Dispatch(ctx, x.evaluation, task, x.notify)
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

// notify puts in the status what the run waits for. The last look's verdict stands meanwhile, and so
// does the last try's fault, unless there is a new one.
func (x jobExecutor) notify(why *assess.WorkersError) {
	x.runner.mu.Lock()
	defer x.runner.mu.Unlock()
	last := meta.FindStatusCondition(x.run.latest.Conditions, v1alpha1.ConditionEvaluated)
	if x.run.latest.Verdict != "" || why.Reason == v1alpha1.ReasonAwaitingWorkers && last != nil && !slices.Contains(idle, last.Reason) {
		return
	}
	x.run.latest = x.job.Unanswered(why).Status
	x.runner.queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(x.evaluation)})
}
