package scheduler

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const (
	small = 100 * time.Millisecond
	huge  = 10 * time.Minute
)

// traffic sends tasks through a scheduler, and fails the test if they hold more memory than it has.
type traffic struct {
	*testing.T
	scheduler *Scheduler
	memory    atomic.Int64
}

// withTraffic gives the test a scheduler in simulated time.
func withTraffic(t *testing.T, capacity Resources, test func(*traffic)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(&traffic{T: t, scheduler: New(capacity)}) })
}

// An outcome is how long a task took from its submission, and how often it was started.
type outcome struct {
	took     time.Duration
	attempts int
}

// submit returns a function that waits for the task.
func (r *traffic) submit(request Request, work func(context.Context)) func() outcome {
	began, done := time.Now(), make(chan outcome, 1)
	if request.Timeout == 0 {
		request.Timeout = 24 * time.Hour
	}
	go func() {
		attempts := 0
		if r.scheduler.Do(r.Context(), request, func(ctx context.Context) {
			if attempts++; !request.Delegates {
				defer r.hold(request.Memory)()
			}
			work(ctx)
		}) == nil {
			done <- outcome{time.Since(began), attempts}
		}
	}()
	synctest.Wait()
	return sync.OnceValue(func() outcome { return <-done })
}

func (r *traffic) hold(bytes int) (release func()) {
	if held := r.memory.Add(int64(bytes)); held > int64(r.scheduler.capacity.Memory) {
		r.Errorf("%d bytes are held", held)
	}
	return func() { r.memory.Add(-int64(bytes)) }
}

// start submits a task of one byte.
func (r *traffic) start(tenant string, work func(context.Context)) func() outcome {
	return r.submit(Request{Tenant: tenant, Memory: 1}, work)
}

// stream submits a small task at each interval, until the test ends.
func (r *traffic) stream(tenant string, interval time.Duration) {
	go func() {
		for pause(r.Context(), interval) == nil {
			go func() {
				_ = r.scheduler.Do(r.Context(), Request{Tenant: tenant, Memory: 1, Timeout: huge}, computing(small))
			}()
		}
	}()
}

func pause(ctx context.Context, lasting time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(lasting):
	}
	return ctx.Err()
}

func computing(lasting time.Duration) func(context.Context) {
	return func(ctx context.Context) { _ = pause(ctx, lasting) }
}

func downloading(lasting time.Duration) func(context.Context) {
	return func(ctx context.Context) { _ = WaitForIO(ctx, func() error { return pause(ctx, lasting) }) }
}

// In one of these the slots run out first, and in the other the memory.
var capacities = []Resources{{Slots: 4, Memory: 100}, {Slots: 100, Memory: 2}}

func TestASmallTaskDoesNotWaitForHundredsOfHugeOnes(t *testing.T) {
	for _, capacity := range capacities {
		for _, tenant := range []string{"crowded", "other"} {
			withTraffic(t, capacity, func(r *traffic) {
				for range 300 {
					r.start("crowded", computing(huge))
				}
				if took := r.start(tenant, computing(small))().took; took > firstQuantum+tick+small {
					r.Errorf("with %+v, that of %s took %v", capacity, tenant, took)
				}
			})
		}
	}
}

func TestATaskOfSeveralSecondsGetsPastOtherTenants(t *testing.T) {
	const several = 8 * time.Second
	for _, capacity := range capacities {
		for name, work := range map[string]func(context.Context){"computing": computing(huge), "downloading": downloading(huge)} {
			withTraffic(t, capacity, func(r *traffic) {
				for i := range 200 {
					r.start(fmt.Sprint("crowded", i%2), work)
				}
				if took := r.start("other", computing(several))().took; took > 5*several {
					r.Errorf("with %+v, beside tasks that are %s, it took %v", capacity, name, took)
				}
			})
		}
	}
}

func TestATenantLeavesASlotToTheOthers(t *testing.T) {
	withTraffic(t, capacities[0], func(r *traffic) {
		for range 10 {
			r.start("crowded", computing(huge))
		}
		if got := r.start("other", computing(time.Minute))(); got != (outcome{time.Minute, 1}) {
			r.Errorf("got %+v", got)
		}
	})
}

func TestATenantGivesBackMemoryBeyondItsShare(t *testing.T) {
	withTraffic(t, Resources{Slots: 100, Memory: 4}, func(r *traffic) {
		for range 100 {
			r.start("crowded", downloading(huge))
		}
		if took := r.start("other", computing(huge))().took; took > huge+time.Minute {
			r.Errorf("it took %v", took)
		}
	})
}

func TestLongAndLargeTasksFinishUnderAStreamOfSmallOnes(t *testing.T) {
	withTraffic(t, Resources{Slots: 2, Memory: 2}, func(r *traffic) {
		r.start("b", computing(small))
		first := r.submit(Request{Tenant: "a", Memory: 2}, computing(10*time.Second))
		second := r.start("a", computing(10*time.Second))
		r.stream("a", small*9/10) // more than one slot can serve
		r.stream("b", small*9/10)
		if took := max(first().took, second().took); took > 20*time.Second+3*firstQuantum {
			r.Errorf("20 s of work took %v", took)
		}
	})
}

func TestNothingIsPreemptedWhileThereIsRoom(t *testing.T) {
	withTraffic(t, capacities[0], func(r *traffic) {
		first, second := r.start("a", computing(time.Minute)), r.start("a", computing(time.Minute))
		r.stream("a", time.Second)
		r.stream("b", time.Second)
		if want := (outcome{time.Minute, 1}); first() != want || second() != want {
			r.Errorf("got %+v and %+v", first(), second())
		}
	})
}

func TestOnlyATaskThatIsBlockedForLongGivesUpItsSlot(t *testing.T) {
	for each, want := range map[time.Duration]time.Duration{idleAfter / 2: time.Minute, time.Minute: idleAfter} {
		withTraffic(t, Resources{Slots: 2, Memory: 100}, func(r *traffic) {
			download := r.start("a", func(ctx context.Context) {
				for range time.Minute / each {
					downloading(each)(ctx)
				}
			})
			if took := r.start("a", computing(small))().took; took != want+small || download() != (outcome{time.Minute, 1}) {
				r.Errorf("beside waits of %v it took %v, and the download %+v", each, took, download())
			}
		})
	}
}

func TestTheTimeoutLeavesOutTheQueueAndWaitsForOtherTasks(t *testing.T) {
	for _, delegates := range []bool{false, true} {
		withTraffic(t, Resources{Slots: 2, Memory: 1}, func(r *traffic) {
			r.start("a", computing(huge))
			var cause error
			took := r.submit(Request{Tenant: "b", Memory: 1, Timeout: time.Minute, Delegates: delegates}, func(ctx context.Context) {
				computing(20 * time.Second)(ctx)
				_ = WaitForTask(ctx, func() error { return pause(ctx, time.Hour) })
				downloading(huge)(ctx)
				cause = context.Cause(ctx)
			})().took
			if took != huge+time.Hour+time.Minute || !errors.Is(cause, context.DeadlineExceeded) {
				r.Errorf("it ended after %v, by %v", took, cause)
			}
		})
	}
}

func TestATaskThatDelegatesHoldsNothingWhileItWaitsAndNeverStartsAgain(t *testing.T) {
	withTraffic(t, Resources{Slots: 2, Memory: 1}, func(r *traffic) {
		delegating := r.submit(Request{Tenant: "a", Memory: 1, Delegates: true}, func(ctx context.Context) {
			downloading(time.Minute)(ctx)
			defer r.hold(1)()
			computing(time.Minute)(ctx)
		})
		if took := r.start("b", computing(huge))().took; took != huge {
			r.Errorf("the other took %v", took)
		}
		r.stream("b", time.Second)
		if got := delegating(); got != (outcome{huge + time.Minute, 1}) {
			r.Errorf("got %+v", got)
		}
	})
}

func TestATaskIsToldOnlyOfStatesThatLast(t *testing.T) {
	for _, c := range []struct {
		capacity Resources
		ahead    time.Duration
		want     []State
	}{
		{Resources{Slots: 2, Memory: 2}, noticeAfter / 2, []State{Running}},
		{Resources{Slots: 2, Memory: 2}, huge, []State{AwaitingSlot, Running}},
		{Resources{Slots: 4, Memory: 1}, huge, []State{AwaitingMemory, Running}},
	} {
		withTraffic(t, c.capacity, func(r *traffic) {
			var told []State
			r.start("a", computing(c.ahead))
			r.submit(Request{Tenant: "a", Memory: 1, Notify: func(s State) { told = append(told, s) }}, computing(time.Minute))()
			if time.Sleep(huge); !slices.Equal(told, c.want) {
				r.Errorf("%+v: it was told %v", c, told)
			}
		})
	}
}

func TestRandomTasksAllFinishWithinTheMemory(t *testing.T) {
	for seed := range uint64(20) {
		withTraffic(t, Resources{Slots: 4, Memory: 10}, func(r *traffic) {
			random := rand.New(rand.NewPCG(seed, 0))
			var outcomes []func() outcome
			for range 40 {
				kind := []func(time.Duration) func(context.Context){computing, downloading}[random.IntN(2)]
				request := Request{Tenant: fmt.Sprint(random.IntN(4)), Memory: 1 + random.IntN(10)}
				outcomes = append(outcomes, r.submit(request, kind(small<<random.IntN(10))))
				time.Sleep(time.Duration(random.IntN(3000)) * time.Millisecond)
			}
			for _, wait := range outcomes {
				wait()
			}
			if s := r.scheduler; len(s.running)+len(s.queue.tasks)+len(s.queue.toStart)+len(s.queue.toLead) > 0 {
				r.Errorf("seed %d leaves %v running and %+v queued", seed, s.running, s.queue)
			}
		})
	}
}
