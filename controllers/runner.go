package controllers

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/metrics"
)

// The pause before logs that were unavailable are tried again doubles between these.
const (
	firstRetry   = 500 * time.Millisecond
	longestRetry = time.Minute
)

// secondLooks is how often a doubtful look is repeated, firstRetry apart, before it counts.
const secondLooks = 2

// A question identifies everything that an evaluation's answer depends on.
type question struct {
	object     types.UID
	generation int64
	references v1alpha1.Digests
	// secret is the version of the credentials, a change of which may mend a read.
	secret string
}

// A run answers one question in the background.
type run struct {
	question  question
	cancel    context.CancelFunc
	latest    v1alpha1.PlanEvaluationStatus // guarded by runner.mu
	succeeded time.Time                     // likewise
}

// A runner keeps at most one run for each evaluation. It is a source of its
// controller, and queues an evaluation whenever its run has news.
type runner struct {
	turns   *semaphore.Weighted
	timeout time.Duration
	counts  *metrics.Runs

	// Start sets these before the controller's first reconcile.
	lifetime context.Context
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]

	mu   sync.Mutex
	runs map[types.NamespacedName]*run
}

func newRunner(concurrency int, timeout time.Duration) *runner {
	return &runner{
		turns:   semaphore.NewWeighted(int64(concurrency)),
		timeout: timeout,
		counts:  metrics.NewRuns(),
		runs:    map[types.NamespacedName]*run{},
	}
}

// Start implements source.Source. Runs end with ctx.
func (r *runner) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.lifetime, r.queue = ctx, queue
	return nil
}

// String names the source in the controller's log.
func (r *runner) String() string { return "finished evaluations" }

// status returns the latest answer to q. If the evaluation has no run for q, it
// starts the job in place of any other.
func (r *runner) status(key types.NamespacedName, q question, job *assess.Job) v1alpha1.PlanEvaluationStatus {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current := r.runs[key]; current != nil {
		if current.question == q {
			return current.latest
		}
		current.cancel()
		if current.question.object == q.object {
			job = job.After(current.latest) // The stored status may not have caught up.
		}
	}
	ctx, cancel := context.WithCancel(r.lifetime)
	fresh := &run{question: q, cancel: cancel, latest: job.Pending().Status}
	r.runs[key] = fresh
	go r.work(ctx, key, fresh, job)
	return fresh.latest
}

// stop cancels and forgets the evaluation's run, if it has one.
func (r *runner) stop(key types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current := r.runs[key]; current != nil {
		current.cancel()
		delete(r.runs, key)
	}
}

// work runs the job until it has an outcome that waiting cannot change. For a log that
// is followed, that is only its being rewritten.
func (r *runner) work(ctx context.Context, key types.NamespacedName, mine *run, job *assess.Job) {
	for pause := firstRetry; ; {
		report := r.attempt(ctx, job)
		for i := 0; i < secondLooks && job.Doubtful(report) && sleep(ctx, firstRetry); i++ {
			report = r.attempt(ctx, job)
		}
		if ctx.Err() != nil {
			return
		}
		if bug, ok := errors.AsType[*assess.PanicError](report.Err); ok {
			log.FromContext(ctx).Error(bug, "Evaluation panicked", "evaluation", key, "stack", string(bug.Stack))
		}
		r.mu.Lock()
		mine.latest = report.Status
		if report.Err == nil {
			mine.succeeded = time.Now()
		}
		r.mu.Unlock()
		r.queue.Add(reconcile.Request{NamespacedName: key})

		next := job.Interval()
		switch {
		case report.Retry():
			next = min(pause, cmp.Or(next, pause))
			pause = min(2*pause, longestRetry)
		case next == 0 || report.Rewritten():
			return
		default:
			pause = firstRetry
		}
		if !sleep(ctx, next) {
			return
		}
		job = job.After(report.Status)
	}
}

// sleep pauses, and reports whether ctx lasted.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// attempt waits for a turn and runs the job once.
func (r *runner) attempt(ctx context.Context, job *assess.Job) assess.Report {
	if r.turns.Acquire(ctx, 1) != nil {
		return job.Pending()
	}
	defer r.turns.Release(1)
	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	began := time.Now()
	report := job.Run(limited)
	if ctx.Err() == nil { // A run that was called off has not failed.
		r.counts.Observe(report, time.Since(began))
	}
	return report
}
