package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/tasks"
)

const (
	// pollInterval is the pause between looks at a Job and its pods in the cache.
	pollInterval = 500 * time.Millisecond
	// grace is how long past its deadline a Job is waited for, if Kubernetes does not end it.
	grace = time.Minute
)

// A Dispatcher runs a Job for each task. It keeps nothing across a restart: the Jobs of an
// earlier process are removed, and their work is done again.
type Dispatcher struct {
	Options
	// Client caches the Jobs and pods that have Labels. Direct caches nothing.
	Client client.Client
	Direct client.Reader

	exchange    tasks.Exchange
	url         string
	certificate []byte

	mu sync.Mutex
	// awaited has the Jobs whose results this process waits for.
	awaited map[client.ObjectKey]bool
}

// Dispatch returns a complete round, which must be closed. Meanwhile it tells of each change
// in what it waits for. An error is ctx's, or else an *assess.WorkersError.
func (d *Dispatcher) Dispatch(ctx context.Context, e *v1alpha1.PlanEvaluation, task tasks.Task, notify func(*assess.WorkersError)) (*tasks.Round, error) {
	if err := d.allow(e.Spec); err != nil {
		return nil, err
	}
	if err := checkLabels(ctx, d.Direct, e); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	round, err := d.exchange.Offer(task)
	if err != nil {
		return nil, failed("cannot offer the order: "+err.Error(), "Correct spec.logs.")
	}
	if err := d.run(ctx, e, d.job(e, task, d.url), round, notify); err != nil {
		round.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return round, nil
}

// run creates a Job in place of any other, waits for its results, and removes it unless it failed.
func (d *Dispatcher) run(ctx context.Context, e *v1alpha1.PlanEvaluation, job *batchv1.Job, round *tasks.Round, notify func(*assess.WorkersError)) error {
	const remedy = "The operator keeps trying: check the namespace's quotas and admission policies, and the operator's permissions."
	if err := d.sweep(ctx, e, func(*batchv1.Job) bool { return false }); err != nil {
		return unavailable("cannot remove an earlier Job: "+err.Error(), remedy)
	}
	defer d.hold(ctx, job)()
	if err := d.Client.Create(ctx, job); err != nil {
		// Each try has another name, which would be news each time.
		return unavailable("cannot create a Job: "+strings.ReplaceAll(err.Error(), job.Name, "…"), remedy)
	}
	if err := d.Client.Create(ctx, accessSecret(job, round.Token, d.certificate)); err != nil {
		// A webhook's refusal might quote the token.
		return unavailable(fmt.Sprintf("cannot create the Secret of a Job (%s)", cmp.Or(apierrors.ReasonForError(err), "no answer")), remedy)
	}
	return d.await(ctx, job, round, notify)
}

// hold keeps a Job from being swept until the function that it returns is called.
func (d *Dispatcher) hold(ctx context.Context, job *batchv1.Job) (release func()) {
	key := client.ObjectKeyFromObject(job)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.awaited == nil {
		d.awaited = map[client.ObjectKey]bool{}
	}
	d.awaited[key] = true
	return func() {
		d.mu.Lock()
		delete(d.awaited, key)
		d.mu.Unlock()
		if job.UID == "" || hasFailed(job) {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		if err := d.remove(ctx, job); err != nil {
			log.FromContext(ctx).Error(err, "Cannot remove a Job, which is left to its deadline", "job", key)
		}
	}
}

// await keeps job up to date until the round is complete, or cannot become so.
func (d *Dispatcher) await(ctx context.Context, job *batchv1.Job, round *tasks.Round, notify func(*assess.WorkersError)) error {
	overdue := time.After(d.Timeout + grace)
	state := awaiting(job)
	notify(state)
	for {
		select {
		case <-round.Complete():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-overdue:
			return timedOut(job, state)
		case <-time.After(pollInterval):
		}
		pods, err := d.refresh(ctx, job)
		switch {
		case apierrors.IsNotFound(err):
			return unavailable(fmt.Sprintf("Job %s was deleted before it had answered", job.Name), "The operator starts another. To stop it, delete the evaluation.")
		case err != nil:
			continue
		}
		if end := outcome(job, pods, round.HasResult, state); end != nil {
			return end
		}
		if now := waitingFor(job, pods, time.Now()); *now != *state {
			state = now
			notify(state)
		}
	}
}

func (d *Dispatcher) refresh(ctx context.Context, job *batchv1.Job) ([]corev1.Pod, error) {
	var now batchv1.Job
	err := d.Client.Get(ctx, client.ObjectKeyFromObject(job), &now)
	if apierrors.IsNotFound(err) { // The cache may not have seen it yet.
		err = d.Direct.Get(ctx, client.ObjectKeyFromObject(job), &now)
	}
	if err != nil {
		return nil, err
	}
	*job = now
	var pods corev1.PodList
	err = d.Client.List(ctx, &pods, client.InNamespace(job.Namespace), client.MatchingLabels{batchv1.ControllerUidLabel: string(job.UID)})
	return pods.Items, err
}

// Sweep removes the Jobs of an evaluation that nothing waits for, except one that failed.
func (d *Dispatcher) Sweep(ctx context.Context, e *v1alpha1.PlanEvaluation) error {
	if !d.Enabled() {
		return nil
	}
	return d.sweep(ctx, e, hasFailed)
}

func (d *Dispatcher) sweep(ctx context.Context, e *v1alpha1.PlanEvaluation, keep func(*batchv1.Job) bool) error {
	var jobs batchv1.JobList
	err := d.Client.List(ctx, &jobs, client.InNamespace(e.Namespace), client.MatchingLabels(labelsOf(e)))
	for i := range jobs.Items {
		job := &jobs.Items[i]
		d.mu.Lock()
		awaited := d.awaited[client.ObjectKeyFromObject(job)]
		d.mu.Unlock()
		if !awaited && metav1.IsControlledBy(job, e) && !keep(job) {
			err = errors.Join(err, d.remove(ctx, job))
		}
	}
	return err
}

// remove deletes a Job, and has Kubernetes delete its pods and its Secret.
func (d *Dispatcher) remove(ctx context.Context, job *batchv1.Job) error {
	return client.IgnoreNotFound(d.Client.Delete(ctx, job, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}
