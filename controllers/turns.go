package controllers

import (
	"context"
	"sync"
	"time"
)

const (
	// quickTime is how long work may stay in the quick lane.
	quickTime = time.Second
	// firstQuickRetry is how long work waits for the long lane before it tries the quick one
	// again, since another run may have scanned its log meanwhile. The pause then doubles.
	firstQuickRetry = 10 * time.Second
)

// turns shares the processors and the memory among work whose size is not known beforehand.
// All work starts in the quick lane. After quickTime it moves to the long lane if that has
// room, and is otherwise interrupted, to start again when it has.
type turns struct{ quick, long lane }

func newTurns(perLane int) *turns {
	return &turns{quick: lane{free: perLane}, long: lane{free: perLane}}
}

// do calls work until one call ends without being interrupted, or ctx ends.
func (s *turns) do(ctx context.Context, namespace string, work func(context.Context)) error {
	t := &turn{lanes: s, namespace: namespace}
	defer t.giveUp()
	for {
		call, interrupt := context.WithCancel(context.WithValue(ctx, turnKey{}, t))
		t.interrupt = interrupt
		if t.await(call) == nil {
			work(call)
		}
		t.leaveQuick()
		finished := call.Err() == nil
		if interrupt(); finished || ctx.Err() != nil {
			return ctx.Err()
		}
		t.pause = max(firstQuickRetry, 2*t.pause)
	}
}

// once calls work, which could not start again, in the long lane.
func (s *turns) once(ctx context.Context, namespace string, work func() error) error {
	place := s.long.join(namespace)
	defer place.leave()
	select {
	case <-place.admitted:
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// withoutTurn lets others run while the work that was given ctx waits for something outside
// this process, and returns once the work has a turn again. Only one of the work's
// goroutines may call it at a time. The deadline of ctx runs on.
func withoutTurn(ctx context.Context, wait func() error) error {
	t, ok := ctx.Value(turnKey{}).(*turn)
	if !ok {
		return wait() // A run with workers has none.
	}
	if t.leaveQuick(); ctx.Err() != nil {
		return ctx.Err() // Work that was interrupted keeps its place in the wait.
	}
	t.giveUp()
	if err := wait(); err != nil {
		return err
	}
	if t.pause == 0 {
		return t.await(ctx)
	}
	// In the quick lane it might be interrupted at the same point for ever.
	t.long = t.lanes.long.join(t.namespace)
	select {
	case <-t.long.admitted:
	case <-ctx.Done():
	}
	return ctx.Err()
}

type turnKey struct{}

// A turn is where one piece of work stands in the lanes.
type turn struct {
	lanes     *turns
	namespace string
	interrupt context.CancelFunc
	// pause is zero until the work has been interrupted.
	pause time.Duration

	// While quick is set, a timer may call moveOn, and mu guards these.
	mu          sync.Mutex
	quick, long *ticket
	timer       *time.Timer
}

// await returns once the work is in either lane, or ctx ends.
func (t *turn) await(ctx context.Context) error {
	var long <-chan struct{}
	if t.long != nil {
		long = t.long.admitted
		select {
		case <-long:
			return ctx.Err()
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(t.pause):
		}
	}
	quick := t.lanes.quick.join(t.namespace)
	select {
	case <-quick.admitted:
		t.mu.Lock()
		defer t.mu.Unlock()
		t.quick, t.timer = quick, time.AfterFunc(quickTime, func() { t.moveOn(quick) })
	case <-long:
		quick.leave()
	case <-ctx.Done():
		quick.leave()
	}
	return ctx.Err()
}

// moveOn ends a stay in the quick lane. Interrupted work keeps its place there until it
// returns, since until then it holds its memory.
func (t *turn) moveOn(quick *ticket) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.quick != quick {
		return
	}
	if t.long == nil {
		t.long = t.lanes.long.join(t.namespace)
	}
	if t.long.isAdmitted() {
		quick.leave()
	} else {
		t.interrupt()
	}
}

func (t *turn) leaveQuick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.quick != nil {
		t.timer.Stop()
		t.quick.leave()
		t.quick = nil
	}
}

// giveUp leaves both lanes.
func (t *turn) giveUp() {
	if t.leaveQuick(); t.long != nil {
		t.long.leave()
		t.long = nil
	}
}
