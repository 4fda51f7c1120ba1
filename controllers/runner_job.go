package controllers

import (
	"context"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/sources"
)

// A job is one look at a log, with its references resolved: to evaluate a plan, or to verify one that is live.
type job interface {
	// Memory is the most bytes that a run holds.
	Memory() int
	// Pending is the status that follows the last one until the job has run.
	Pending(last v1alpha1.PlanEvaluationStatus) v1alpha1.PlanEvaluationStatus
	RunCached(context.Context, *sources.RangeCache) assess.Report
	// Unanswered is the report if the job cannot run.
	Unanswered(why error) assess.Report
	// Doubtful reports whether the look should be repeated before its report counts.
	Doubtful(assess.Report) bool
	// Merge is the status once a later one, such as a report's, is known.
	Merge(status, later v1alpha1.PlanEvaluationStatus) v1alpha1.PlanEvaluationStatus
	// Interval is the pause before the next look, or 0 if there is none.
	Interval() time.Duration
}

// An evaluationJob's reports have the whole status.
type evaluationJob struct{ *assess.Job }

func (j evaluationJob) Pending(last v1alpha1.PlanEvaluationStatus) v1alpha1.PlanEvaluationStatus {
	return j.After(last).Pending().Status
}

func (evaluationJob) Merge(_, later v1alpha1.PlanEvaluationStatus) v1alpha1.PlanEvaluationStatus {
	return later
}

// resolve returns the job of a run, or nil if its references are no longer those of the question.
func (r *runner) resolve(ctx context.Context, mine *run, s subject) job {
	if window := mine.question.window; window != (assess.Window{}) {
		if look := assess.ResolveLook(ctx, s.store, s.evaluation, window); look.Memory() <= mine.question.memory {
			return look.Remembering(&mine.lastLook)
		}
		return nil
	}
	resolved, err := assess.Resolve(ctx, s.store, s.evaluation)
	if err != nil || resolved.Digests != mine.question.references {
		return nil
	}
	resolved = resolved.WithCache(r.cache).Remembering(&mine.lastLook)
	if shared := s.evaluation.Spec.Workers; shared != nil {
		resolved = resolved.WithExecutor(jobExecutor{r, mine, s.evaluation, resolved}, int(shared.Count))
	}
	return evaluationJob{resolved}
}
