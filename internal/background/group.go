package background

import (
	"sync"
	"sync/atomic"
)

// A Group is a [sync.WaitGroup] that moves a panic to the goroutine that waits, where it can be recovered.
type Group struct {
	running sync.WaitGroup
	failure atomic.Pointer[func()]
}

// Go starts work.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.failure.CompareAndSwap(nil, new(func() { panic(cause) }))
			}
		}()
		work()
	})
}

// Wait returns once all work has ended, and repeats the first panic since the last call.
func (g *Group) Wait() {
	g.running.Wait()
	if repeat := g.failure.Swap(nil); repeat != nil {
		(*repeat)()
	}
}
