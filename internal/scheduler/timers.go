package scheduler

import (
	"context"
	"sync"
	"time"
)

// An alarm is a timer that is used and rings under one lock, and so never rings once it is stopped.
type alarm struct{ timer *time.Timer }

func (a *alarm) set(after time.Duration, lock *sync.Mutex, ring func()) {
	a.stop()
	var timer *time.Timer
	timer = time.AfterFunc(after, func() {
		lock.Lock()
		defer lock.Unlock()
		if a.timer == timer {
			a.timer = nil
			ring()
		}
	})
	a.timer = timer
}

func (a *alarm) pending() bool { return a.timer != nil }

func (a *alarm) stop() {
	if a.pending() {
		a.timer.Stop()
		a.timer = nil
	}
}

// A deadline ends a context once its clock, which can be paused, has run for long enough.
type deadline struct {
	left   time.Duration
	expire context.CancelCauseFunc
	since  time.Time
	timer  *time.Timer
}

func (d *deadline) resume() {
	if expire := d.expire; d.timer == nil {
		d.since, d.timer = time.Now(), time.AfterFunc(d.left, func() { expire(context.DeadlineExceeded) })
	}
}

func (d *deadline) pause() {
	if d.timer != nil {
		d.timer.Stop()
		d.left, d.timer = d.left-time.Since(d.since), nil
	}
}
