package scheduler

import (
	"context"
	"sync"
	"time"
)

const (
	// firstQuantum is how long a task is expected to take until it has been preempted.
	firstQuantum = time.Second
	// longestQuantum ends the doubling of a quantum.
	longestQuantum = time.Hour
	// longestBackoff bounds the pause before a preempted task may start again.
	longestBackoff = time.Minute
)

// Resources is what running tasks hold.
type Resources struct {
	// Slots counts the tasks that compute, and Memory is in bytes.
	Slots, Memory int
}

// A Request describes a task.
type Request struct {
	Tenant string
	// Memory is the most bytes that the task holds. It must not pass the scheduler's capacity.
	Memory int
	// Timeout bounds each attempt, less its time in the queue and in WaitForTask. When it is up,
	// the attempt's context ends with the cause context.DeadlineExceeded.
	Timeout time.Duration
	// Delegates says that the task has its work done elsewhere, and so must not start again. It
	// is never preempted. Instead it gives up its memory too whenever it waits, which only one of
	// its goroutines may do at a time, and queues again afterwards.
	Delegates bool
	// Notify, if set, is told of each state that has lasted for two seconds. It is called under the
	// scheduler's lock, and never after Do has returned.
	Notify func(State)
}

// A Scheduler runs tasks within its capacity. It is safe for concurrent use.
type Scheduler struct {
	capacity Resources

	// mu guards the rest, and every task.
	mu      sync.Mutex
	queue   fairQueue
	running []*task
	// clock calls dispatch when time alone may change what it does.
	clock alarm
}

// New returns a scheduler. The capacity needs two slots or more, since every tenant leaves one to the others.
func New(capacity Resources) *Scheduler { return &Scheduler{capacity: capacity} }

// Do calls work until a call ends without being preempted. It returns an error only if ctx ends.
func (s *Scheduler) Do(ctx context.Context, request Request, work func(context.Context)) error {
	t := &task{Request: request, scheduler: s, quantum: firstQuantum, foreignQuantum: firstQuantum}
	s.update(func() { s.queue.add(t) })
	defer s.update(func() {
		s.queue.remove(t)
		t.notice.stop()
	})
	for t.attempt(ctx, work) && ctx.Err() == nil {
		s.update(func() { s.backOff(t) })
	}
	return ctx.Err()
}

// update makes a change under the lock, and starts whatever that makes room for.
func (s *Scheduler) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.dispatch()
}

// backOff expects a task that was preempted to take twice as long as it ran. All of its tenant's
// present tasks grow more patient with other tenants, or each of a burst in turn would preempt the same task.
func (s *Scheduler) backOff(t *task) {
	t.quantum = max(t.quantum, 2*t.ran)
	t.backoff = min(max(firstQuantum, 2*t.backoff), longestBackoff)
	t.notBefore = time.Now().Add(t.backoff)
	for _, sibling := range s.queue.of(t.Tenant) {
		sibling.foreignQuantum = min(max(2*sibling.foreignQuantum, t.quantum), longestQuantum)
	}
}
