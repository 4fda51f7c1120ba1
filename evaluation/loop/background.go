package loop

import (
	"fmt"
	"runtime"
	"sync/atomic"
)

// ringSize is the number of batches under way at once. It is fixed, and they are added up
// in order, so the result does not depend on the number of cores.
const ringSize = 8

// A background is work on another goroutine.
type background struct {
	// done, while the work goes on, gives the panic that ended it, or nil.
	done chan error
}

func (b *background) run(work func()) {
	done := make(chan error, 1)
	b.done = done
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("summing rows: %v", cause)
			}
			close(done)
		}()
		work()
	}()
}

// wait moves a panic to the caller's goroutine, where it can be recovered.
func (b *background) wait() {
	if b.done == nil {
		return
	}
	if err := <-b.done; err != nil {
		panic(err)
	}
	b.done = nil
}

// onAllCores works on each index below count, in no order.
func onAllCores(count int, work func(i int)) {
	var next atomic.Int64
	workers := make([]background, min(count, runtime.GOMAXPROCS(0)))
	for w := range workers {
		workers[w].run(func() {
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				work(i - 1)
			}
		})
	}
	for w := range workers {
		workers[w].wait()
	}
}
