// Package assess turns resources and logs into a PlanEvaluation's status. It is
// the one path that the CLI and the controller both call.
package assess

import (
	"context"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// A Report is the outcome of evaluating or certifying. It always has a status.
type Report struct {
	// Status is what the controller writes, before it adds what the gate knows.
	Status v1alpha1.PlanEvaluationStatus
	// Err is why there is no answer, and names the place at fault. If it is nil,
	// Status has a certificate and, unless Certify certified the plan, a verdict.
	Err error
	// Finding says what happened, with its figures, and Remedy what to do next.
	// Both are whole sentences, and together they are the conditions' message. A report
	// that only repeats the last look at a log has neither.
	Finding, Remedy string
}

// Evaluate resolves e's references, reads its logs and decides.
func Evaluate(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation) Report {
	job, err := Resolve(ctx, store, e)
	if err != nil {
		return Failed(e, err)
	}
	return job.Run(ctx)
}

// Run reads the logs and decides. With an interval, that is one look at them.
func (j *Job) Run(ctx context.Context) Report {
	return j.guard(func() (Report, error) {
		log := logs.New(j.source, j.columns())
		if j.Interval() > 0 {
			return j.look(ctx, log)
		}
		return j.evaluate(ctx, log)
	})
}

func (j *Job) evaluate(ctx context.Context, log *logs.Log) (Report, error) {
	var result loop.Result
	summary, err := log.Read(ctx, func(log evaluation.Log) (err error) {
		result, err = loop.Evaluate(ctx, j.problem(), log)
		return err
	})
	if err == nil {
		err = j.checkPeriods(summary.Step)
	}
	if err != nil {
		return Report{}, err
	}
	return j.evaluated(result, summary), nil
}

// Certify says whether this many samples from e's logger could evaluate its
// plan. It needs neither logs nor cost.
func Certify(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation, samples int) Report {
	job, err := resolve(ctx, store, e, nil)
	if err != nil {
		return Failed(e, err)
	}
	return job.guard(func() (Report, error) {
		certificate, err := loop.Certify(job.problem(), samples)
		if err != nil {
			return Report{}, err
		}
		return job.certified(certificate), nil
	})
}
