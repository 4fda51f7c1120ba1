package logs

import (
	"iter"

	"github.com/plangate/plangate/internal/background"
)

// ahead yields jobs in their order while later ones are prepared. next sets up one job after
// another and reports whether more follow; finish, if set, then works on several at once.
// A job is used again once it is yielded. No goroutine outlives the loop.
func ahead[Job any](jobs int, next func(*Job) (more bool), finish func(*Job)) iter.Seq[*Job] {
	type slot struct {
		job  Job
		done background.Group
	}
	return func(yield func(*Job) bool) {
		idle, busy := make(chan *slot, jobs), make(chan *slot, jobs)
		for range jobs {
			idle <- &slot{}
		}
		var running background.Group
		defer running.Wait()
		defer func() {
			close(idle)
			for s := range busy {
				running.Go(s.done.Wait) // One job's panic must not cut short the wait for the others.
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
