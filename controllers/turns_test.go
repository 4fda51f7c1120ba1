package controllers

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// traffic sends work through lanes, and fails the test if more runs than they have places.
type traffic struct {
	*testing.T
	turns   *turns
	places  int32
	running atomic.Int32
}

func withTraffic(t *testing.T, perLane int32, test func(*traffic)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(&traffic{T: t, turns: newTurns(int(perLane)), places: 2 * perLane}) })
}

// start returns a function that waits for the work, and says how long it took from now.
func (r *traffic) start(namespace string, work func(context.Context)) func() time.Duration {
	began, took := time.Now(), make(chan time.Duration, 1)
	go func() {
		if r.turns.do(r.Context(), namespace, work) == nil {
			took <- time.Since(began)
		}
	}()
	synctest.Wait()
	return sync.OnceValue(func() time.Duration { return <-took })
}

func (r *traffic) busy(lasting time.Duration) func(context.Context) {
	return func(ctx context.Context) {
		if n := r.running.Add(1); n > r.places {
			r.Errorf("%d runs in %d places", n, r.places)
		}
		defer r.running.Add(-1)
		sleep(ctx, lasting)
	}
}

const (
	small = 100 * time.Millisecond
	huge  = 10 * time.Minute
)

func TestSmallWorkDoesNotWaitForHundredsOfHugeOnes(t *testing.T) {
	for _, namespace := range []string{"crowded", "other"} {
		withTraffic(t, 2, func(r *traffic) {
			for range 300 {
				r.start("crowded", r.busy(huge))
			}
			if took := r.start(namespace, r.busy(small))(); took > 2*quickTime+small {
				r.Errorf("in the namespace %s it took %v", namespace, took)
			}
		})
	}
}

func TestHugeWorkFinishesUnderAStreamOfSmallOnes(t *testing.T) {
	withTraffic(t, 1, func(r *traffic) {
		r.start("a", r.busy(small))
		first, second := r.start("a", r.busy(time.Minute)), r.start("a", r.busy(time.Minute))
		go func() {
			for sleep(r.Context(), small*9/10) { // more than the lane can serve
				go func() { _ = r.turns.do(r.Context(), "a", r.busy(small)) }()
			}
		}()
		if took := max(first(), second()); took > 2*time.Minute+2*quickTime {
			r.Errorf("two minutes of work took %v", took)
		}
	})
}

func TestNamespacesTakeTurnsInTheLongLane(t *testing.T) {
	withTraffic(t, 1, func(r *traffic) {
		for range 100 {
			r.start("crowded", r.busy(huge))
		}
		if took := r.start("other", r.busy(huge))(); took > 3*huge {
			r.Errorf("it took %v", took)
		}
	})
}

func TestWorkIsNotInterruptedWhileTheLongLaneHasRoom(t *testing.T) {
	withTraffic(t, 2, func(r *traffic) {
		first, second := r.start("a", r.busy(huge)), r.start("a", r.busy(huge))
		if first() != huge || second() != huge {
			r.Errorf("they took %v and %v", first(), second())
		}
	})
}

func TestWorkThatHasBecomeQuickDoesNotWaitForTheLongLane(t *testing.T) {
	withTraffic(t, 1, func(r *traffic) {
		r.start("a", r.busy(huge))
		scanned := make(chan struct{})
		time.AfterFunc(5*time.Second, func() { close(scanned) })
		took := r.start("a", func(ctx context.Context) {
			select {
			case <-scanned:
			case <-ctx.Done():
			}
		})()
		if took != 2*quickTime+firstQuickRetry {
			r.Errorf("it took %v", took)
		}
	})
}

func TestWorkThatWaitsWithoutATurnHoldsNobodyUp(t *testing.T) {
	withTraffic(t, 1, func(r *traffic) {
		elsewhere := make(chan struct{})
		var waiting []func() time.Duration
		for range 5 {
			waiting = append(waiting, r.start("a", func(ctx context.Context) {
				if withoutTurn(ctx, func() error { <-elsewhere; return nil }) == nil {
					r.busy(time.Minute)(ctx)
				}
			}))
		}
		if took := r.start("a", r.busy(huge))(); took != huge {
			r.Errorf("other work took %v", took)
		}
		close(elsewhere)
		var last time.Duration
		for _, took := range waiting {
			last = max(last, took())
		}
		if last != huge+5*time.Minute {
			r.Errorf("the last ended after %v, want them to go on one at a time", last)
		}
	})
}

func TestWorkThatCannotStartAgainWaitsForTheLongLane(t *testing.T) {
	s := newTurns(1)
	inside, calls := s.long.join("a"), 0
	work := func() error { calls++; return nil }
	ended, end := context.WithCancel(t.Context())
	if end(); s.once(ended, "a", work) == nil || calls != 0 {
		t.Error("it ran in a full lane")
	}
	if inside.leave(); s.once(t.Context(), "a", work) != nil || calls != 1 || s.long.free != 1 {
		t.Errorf("%d calls, and %d places free", calls, s.long.free)
	}
}

func TestALaneServesEachEndOfALineAndSkipsThoseWhoLeft(t *testing.T) {
	l := lane{free: 1}
	inside := l.join("a")
	waiting := map[string]*ticket{}
	for i, namespace := range []string{"a", "a", "a", "a", "b", "c"} {
		waiting[fmt.Sprint(namespace, i)] = l.join(namespace)
	}
	waiting["a1"].leave()
	waiting["c5"].leave()
	var order []string
	for range 4 {
		inside.leave()
		inside.leave()
		for name, next := range waiting {
			if next.isAdmitted() {
				order, inside = append(order, name), next
				delete(waiting, name)
			}
		}
	}
	if inside.leave(); !slices.Equal(order, []string{"a0", "b4", "a3", "a2"}) || l.free != 1 || len(l.waiting) > 0 {
		t.Errorf("order %v, then %d free and %d lines", order, l.free, len(l.waiting))
	}
}
