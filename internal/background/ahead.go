package background

import (
	"context"
	"errors"
	"iter"
)

// errEnded ends the pipeline of [Ahead], after the last job or when the loop is left.
var errEnded = errors.New("no more jobs are wanted")

// Ahead yields jobs in order while later ones are prepared, in a [Pipeline] of so many. It calls next to fill
// one job after another, until that reports that no more follow, and then finish, if set, on several at once.
// A job is used again once the loop has had it. No goroutine outlives the loop.
func Ahead[Job any](jobs int, next func(*Job) (more bool), finish func(*Job)) iter.Seq[*Job] {
	return func(yield func(*Job) bool) {
		more := true
		p := NewPipeline(context.Background(), jobs, Stages[Job]{
			Serial: func(job *Job) error {
				if !more {
					return errEnded
				}
				more = next(job)
				return nil
			},
			Parallel: func(job *Job) error {
				if finish != nil {
					finish(job)
				}
				return nil
			},
			Collect: func(job *Job) error {
				if !yield(job) {
					return errEnded
				}
				return nil
			},
		})
		defer p.Close()
		for {
			if p.Submit() != nil {
				return
			}
		}
	}
}
