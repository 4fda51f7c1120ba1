package logs

import (
	"iter"
	"sync"
)

// ahead yields jobs in their order while later ones are prepared. next sets up one job after
// another and reports whether more follow; finish, if set, then works on several at once.
// A job is used again once it is yielded. No goroutine outlives the loop.
func ahead[Job any](jobs int, next func(*Job) (more bool), finish func(*Job)) iter.Seq[*Job] {
	type slot struct {
		job  Job
		done sync.WaitGroup
	}
	return func(yield func(*Job) bool) {
		idle, busy := make(chan *slot, jobs), make(chan *slot, jobs)
		for range jobs {
			idle <- &slot{}
		}
		var running sync.WaitGroup
		defer func() {
			close(idle)
			running.Wait()
			for s := range busy {
				s.done.Wait()
			}
		}()
		running.Go(func() {
			defer close(busy)
			for s := range idle {
				more := next(&s.job)
				if finish != nil {
					s.done.Go(func() { finish(&s.job) })
				}
				if busy <- s; !more {
					return
				}
			}
		})
		for s := range busy {
			if s.done.Wait(); !yield(&s.job) {
				return
			}
			idle <- s
		}
	}
}
