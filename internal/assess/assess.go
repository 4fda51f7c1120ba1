// Package assess turns resources and logs into a PlanEvaluation's status. It is
// the one path that the CLI and the controller both call.
package assess

import (
	"context"
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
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
	// Figures is what a page draws, and too large for a status.
	Figures Figures
}

// Figures holds the data of a report's charts. A part that does not apply is empty.
type Figures struct {
	// Picture's first columns are so many States, and its last so many Actions.
	Picture            loop.Picture
	States, Actions    int
	EffectiveByHorizon []float64
	Octaves            []decision.Octave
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
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	return j.guard(func() (Report, error) {
		connected, err := j.connect(ctx)
		if err != nil {
			return Report{}, err
		}
		study := connected.study()
		if j.Interval() > 0 {
			return connected.look(ctx, study)
		}
		return study.evaluate(ctx)
	})
}

// A study is a job's log, and the way to evaluate its kind of plan on it.
type study interface {
	Extend(ctx context.Context, earlier logs.Extent) (logs.Extent, error)
	evaluate(ctx context.Context) (Report, error)
}

func (j *Job) study() study {
	if j.referents.Plan.Decides() {
		return decisionStudy{logs.NewDecisions(j.source, j.decisionColumns()), j}
	}
	return loopStudy{logs.New(j.source, j.columns()), j}
}

type loopStudy struct {
	*logs.Log
	job *Job
}

func (s loopStudy) evaluate(ctx context.Context) (Report, error) {
	j := s.job
	var result loop.Result
	summary, err := s.Read(ctx, func(log evaluation.Log) (err error) {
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
		if job.referents.Plan.Decides() {
			return Report{}, &specError{"PlanEvaluation", e.Name, "spec.planRef", fmt.Sprintf(
				"Plan %s is a decision plan, whose certificate needs logs: run plangate evaluate, which certifies it before it reads a reward", e.Spec.PlanRef.Name)}
		}
		certificate, err := loop.Certify(job.problem(), samples)
		if err != nil {
			return Report{}, err
		}
		return job.certified(certificate), nil
	})
}
