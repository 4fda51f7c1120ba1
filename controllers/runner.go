package controllers

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/metrics"
	"github.com/plangate/plangate/internal/partition"
	"github.com/plangate/plangate/internal/scheduler"
	"github.com/plangate/plangate/internal/sources"
	"github.com/plangate/plangate/internal/workers"
)

// The pause before logs that were unavailable are tried again doubles between these.
const (
	firstRetry   = 500 * time.Millisecond
	longestRetry = time.Minute
)

// secondLooks is how often a doubtful look is repeated, firstRetry apart, before it counts.
const secondLooks = 2

// One part in rangeShare of the cache is for the rows of Prometheus, and the rest for sums.
const rangeShare = 8

// A question identifies everything that an evaluation's answer depends on.
type question struct {
	object     types.UID
	generation int64
	references v1alpha1.Digests
	// secret is the version of the credentials, a change of which may mend a read.
	secret string
	// window is zero for an evaluation. A verification has that in place of references, with the
	// version of its log's ConfigMap and the memory that it needs.
	window    assess.Window
	configMap string
	memory    int
}

// A subject is what a run makes its job from at each attempt. While it waits, it holds no
// plan and no log.
type subject struct {
	store      assess.Store
	evaluation *v1alpha1.PlanEvaluation // its status is what the next look follows on from
}

// A run answers one question in the background.
type run struct {
	question  question
	memory    int
	lastLook  assess.LastLook // only for the run's own goroutine
	cancel    context.CancelFunc
	latest    v1alpha1.PlanEvaluationStatus // guarded by runner.mu
	succeeded time.Time                     // likewise
}

// A runner keeps at most one run for each evaluation. It is a source of its
// controller, and queues an evaluation whenever its run has news.
type runner struct {
	scheduler *scheduler.Scheduler
	budget    budget
	timeout   time.Duration
	counts    *metrics.Runs
	cache     *partition.SumsCache
	ranges    *sources.RangeCache
	workers   *workers.Dispatcher

	// Start sets these before the controller's first reconcile.
	lifetime context.Context
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]

	mu   sync.Mutex
	runs map[types.NamespacedName]*run
}

func newRunner(options EvaluationOptions) *runner {
	cache := int(options.CacheSize.Value())
	budget := newBudget(options.Memory - cache)
	return &runner{
		scheduler: scheduler.New(scheduler.Resources{Slots: 2 * options.Concurrency, Memory: budget.admitted}),
		budget:    budget,
		timeout:   options.Timeout,
		counts:    metrics.NewRuns(),
		cache:     partition.NewSumsCache(cache - cache/rangeShare),
		ranges:    sources.NewRangeCache(cache / rangeShare),
		runs:      map[types.NamespacedName]*run{},
	}
}

// Start implements source.Source. Runs end with ctx.
func (r *runner) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.lifetime, r.queue = ctx, queue
	return nil
}

// String names the source in the controller's log.
func (r *runner) String() string { return "finished evaluations" }

// status returns the latest answer to q, whose job was made from s. If the evaluation has
// no run for q, it starts one in place of any other, and gives it s.
func (r *runner) status(key types.NamespacedName, q question, job job, s subject) v1alpha1.PlanEvaluationStatus {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current := r.runs[key]; current != nil {
		usable := current.question.object == q.object && !overtaken(current.latest, s.evaluation.Status)
		if usable && current.question == q {
			return current.latest
		}
		current.cancel()
		if usable {
			s.evaluation.Status = job.Merge(s.evaluation.Status, current.latest) // The stored status may not have caught up.
		}
	}
	ctx, cancel := context.WithCancel(r.lifetime)
	fresh := &run{question: q, memory: job.Memory(), cancel: cancel, latest: job.Pending(s.evaluation.Status)}
	r.runs[key] = fresh
	go r.work(ctx, key, fresh, s)
	return fresh.latest
}

// overtaken reports whether another operator has followed the log further than this one,
// whose pass may therefore have been withdrawn.
func overtaken(own, stored v1alpha1.PlanEvaluationStatus) bool {
	return own.ObservedGeneration == stored.ObservedGeneration &&
		own.Following != nil && stored.Following != nil && own.Following.Bytes < stored.Following.Bytes
}

// window returns that of the evaluation's run, or zero unless it verifies.
func (r *runner) window(key types.NamespacedName) assess.Window {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current := r.runs[key]; current != nil {
		return current.question.window
	}
	return assess.Window{}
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
// is followed, that is only its being rewritten, and for a verification a last look that ends it.
func (r *runner) work(ctx context.Context, key types.NamespacedName, mine *run, s subject) {
	for pause := firstRetry; ; {
		job, report := r.attempt(ctx, key, mine, s)
		for i := 0; i < secondLooks && ctx.Err() == nil && job.Doubtful(report) && sleep(ctx, firstRetry); i++ {
			job, report = r.attempt(ctx, key, mine, s)
		}
		if ctx.Err() != nil {
			return
		}
		if bug, ok := errors.AsType[*assess.PanicError](report.Err); ok {
			log.FromContext(ctx).Error(bug, "Evaluation panicked", "evaluation", key, "stack", string(bug.Stack))
		}
		s.evaluation.Status = job.Merge(s.evaluation.Status, report.Status)
		r.mu.Lock()
		mine.latest = s.evaluation.Status
		if report.Err == nil {
			mine.succeeded = time.Now()
		}
		r.mu.Unlock()
		r.queue.Add(reconcile.Request{NamespacedName: key})

		next := job.Interval()
		switch {
		case report.Retry(), next == 0 && report.Unfinished():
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
