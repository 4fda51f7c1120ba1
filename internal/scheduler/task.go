package scheduler

import (
	"context"
	"time"
)

// noticeAfter is how long a state must last before a task is told of it.
const noticeAfter = 2 * time.Second

// A State is what a task is doing.
type State int

// A task that waits for input or output counts as running.
const (
	Running State = iota + 1
	AwaitingSlot
	AwaitingMemory
	AwaitingTask
)

// A task is one call of Do. Its scheduler's lock guards it.
type task struct {
	Request
	scheduler *Scheduler

	// quantum is how long a task of the same tenant must have run before this one may preempt it,
	// and foreignQuantum is that for other tenants.
	quantum, foreignQuantum time.Duration
	backoff                 time.Duration
	notBefore               time.Time

	// admit is set while the task is queued, and closed when it may run. lacks is what it last had to wait for.
	admit chan struct{}
	lacks State

	state  State
	notice alarm

	// The rest is about the latest attempt. ran is set once that is over.
	cancel    context.CancelCauseFunc
	began     time.Time
	ran       time.Duration
	preempted bool
	deadline  deadline
	// waits counts the goroutines that are blocked, and idle says that the task has given up its slot.
	waits  int
	idle   bool
	idling alarm
}

type taskKey struct{}

// attempt queues the task, calls work, and reports whether it was preempted.
func (t *task) attempt(ctx context.Context, work func(context.Context)) (preempted bool) {
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, taskKey{}, t))
	defer cancel(nil)
	defer t.scheduler.update(func() {
		t.release()
		t.deadline.pause()
		t.ran, preempted = time.Since(t.began), t.preempted
	})
	t.scheduler.update(func() { t.cancel, t.preempted, t.deadline = cancel, false, deadline{left: t.Timeout, expire: cancel} })
	if t.acquire(ctx) == nil {
		work(ctx)
	}
	return false
}

// acquire waits until the task may run, and then starts its deadline's clock.
func (t *task) acquire(ctx context.Context) error {
	admit := make(chan struct{})
	t.scheduler.update(func() { t.admit = admit })
	select {
	case <-admit:
		t.scheduler.mu.Lock()
		defer t.scheduler.mu.Unlock()
		t.deadline.resume()
	case <-ctx.Done():
	}
	return ctx.Err()
}

// release gives up what the task holds, or has asked for.
func (t *task) release() {
	t.scheduler.running = without(t.scheduler.running, t)
	t.admit, t.idle = nil, false
	t.idling.stop()
}

// preempt cancels the attempt, which keeps its memory until it returns.
func (t *task) preempt(lack State) {
	t.preempted, t.lacks = true, lack
	t.cancel(nil)
}

// enter records a state, of which the task is told if it lasts. A change of what a queued task lacks
// does not put that off, or a task that lacked now one thing and now another would never be told.
func (t *task) enter(state State) {
	was := t.state
	t.state = state
	if t.Notify == nil || was == state || was != Running && state != Running && t.notice.pending() {
		return
	}
	t.notice.set(noticeAfter, &t.scheduler.mu, func() { t.Notify(t.state) })
}
