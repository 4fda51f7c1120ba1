package controllers

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/scheduler"
)

// attempt waits for room and runs the job of a run to its end, or refuses one that can never fit. If ctx
// ends first, what it returns means nothing.
func (r *runner) attempt(ctx context.Context, key types.NamespacedName, mine *run, s subject) (job, assess.Report) {
	request := scheduler.Request{
		Tenant: key.Namespace, Memory: mine.memory, Timeout: r.timeout,
		Notify: func(state scheduler.State) { r.notify(key, mine, state) },
	}
	if s.evaluation.Spec.Workers != nil && mine.question.window == (assess.Window{}) {
		request.Delegates, request.Timeout = true, r.timeout+2*r.workers.Timeout
	}
	for pause := firstRetry; ; pause = min(2*pause, longestRetry) {
		var (
			job    job
			report assess.Report
			took   time.Duration
		)
		if refusal := assess.CheckMemory(mine.memory, r.budget.largest()); refusal != nil {
			if job = r.resolve(ctx, mine, s); job != nil {
				report = job.Unanswered(refusal)
			} else if ctx.Err() != nil {
				return nil, assess.Report{}
			}
		} else if r.scheduler.Do(ctx, request, func(ctx context.Context) {
			if job = r.resolve(ctx, mine, s); job != nil {
				began := time.Now()
				report = job.RunCached(memory.WithReserve(ctx, r.budget.reserve), r.ranges)
				took = time.Since(began)
			}
			if errors.Is(context.Cause(ctx), context.Canceled) {
				job = nil // A run that was preempted waits without its plans and its ConfigMap.
			}
		}) != nil {
			return nil, assess.Report{}
		}
		switch {
		case job == nil: // The references have changed or cannot be read, and the reconciler will say which.
			r.queue.Add(reconcile.Request{NamespacedName: key})
		case report.CrowdedOut():
			r.notify(key, mine, scheduler.AwaitingMemory)
		default:
			r.counts.Observe(report, took)
			return job, report
		}
		sleep(ctx, pause)
	}
}

// notify puts in the status whether the run is queued, and for what.
func (r *runner) notify(key types.NamespacedName, mine *run, state scheduler.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	mine.latest = assess.InState(mine.latest, state)
	r.queue.Add(reconcile.Request{NamespacedName: key})
}
