package scheduler

import (
	"context"
	"time"
)

// idleAfter is how long a task keeps its slot while it is blocked, so that a fast download counts as computing.
const idleAfter = 100 * time.Millisecond

// WaitForIO calls wait, which blocks on something outside the process, and lets others have the slot of
// ctx's task meanwhile. The task then goes on at once, even if its slot was taken, since a server
// would not wait for it. Several goroutines may wait at a time. Without a task, it only calls wait.
func WaitForIO(ctx context.Context, wait func() error) error { return block(ctx, Running, wait) }

// WaitForTask is WaitForIO for what another task is doing, which does not count against the timeout.
// Only one of a task's goroutines may call it at a time.
func WaitForTask(ctx context.Context, wait func() error) error { return block(ctx, AwaitingTask, wait) }

func block(ctx context.Context, state State, wait func() error) (err error) {
	t, ok := ctx.Value(taskKey{}).(*task)
	if !ok {
		return wait()
	}
	s := t.scheduler
	if t.Delegates {
		s.update(func() {
			t.release()
			s.queue.remove(t)
			t.countWait(state, 1)
		})
		err = wait()
		s.update(func() {
			t.countWait(state, -1)
			t.deadline.pause()
			s.queue.add(t)
		})
		if ended := t.acquire(ctx); ended != nil {
			return ended
		}
		return err
	}
	count := func(change int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		t.countWait(state, change)
	}
	count(1)
	defer count(-1)
	return wait()
}

// countWait records the start or the end of a wait. The task is idle once it has been blocked for
// idleAfter with neither.
func (t *task) countWait(state State, change int) {
	t.waits, t.idle = t.waits+change, false
	if t.idling.stop(); t.waits > 0 {
		t.idling.set(idleAfter, &t.scheduler.mu, func() {
			t.idle = true
			t.scheduler.dispatch()
		})
	}
	switch {
	case state != AwaitingTask:
	case change > 0:
		t.deadline.pause()
		t.enter(AwaitingTask)
	default:
		t.deadline.resume()
		t.enter(Running)
	}
}
