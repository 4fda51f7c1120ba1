package assess

import (
	"errors"
	"fmt"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/logs"
)

// Memory is the most bytes that a run holds, besides what it borrows from the reserve of its context.
func (j *Job) Memory() int {
	if j.referents.Plan.Decides() {
		return logs.Memory + j.decisionProblem().Memory()
	}
	return logs.Memory + j.problem().Memory()
}

// A tooLargeError says that a job needs more bytes than it can ever get.
type tooLargeError struct{ needed, limit int }

func (e *tooLargeError) Error() string {
	return fmt.Sprintf("the evaluation needs up to %d MiB of memory, and the operator gives one evaluation at most %d MiB", e.needed>>20+1, e.limit>>20)
}

// CheckMemory refuses a job that needs more bytes than the limit. [Job.Unanswered] turns its error into a report.
func CheckMemory(needed, limit int) error {
	if needed > limit {
		return &tooLargeError{needed, limit}
	}
	return nil
}

// CrowdedOut reports whether the run failed only for memory that others had borrowed, and so is no outcome.
func (r *Report) CrowdedOut() bool { return errors.Is(r.Err, memory.ErrBusy) }
