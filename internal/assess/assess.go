// Package assess turns resources and logs into a PlanEvaluation's status. It is
// the one path that the CLI and the controller both call.
package assess

import (
	"context"
	"errors"
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/shards"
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
		r, err := j.run(ctx)
		if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
			err = context.DeadlineExceeded // The scheduler's deadline shows only as a cause.
		}
		return r, err
	})
}

func (j *Job) run(ctx context.Context) (Report, error) {
	connected, err := j.connect(ctx)
	if err != nil {
		return Report{}, err
	}
	connected.source = yielding(connected.source)
	study := connected.study()
	defer study.Close()
	if j.Interval() > 0 {
		return connected.look(ctx, study)
	}
	r, _, err := connected.read(ctx, study, nil)
	return r, err
}

// WithShelf returns the job that takes what it can of its logs' sums from a shelf, and leaves its own there.
func (j *Job) WithShelf(shelf *Shelf) *Job {
	with := *j
	with.shelf = shelf
	return &with
}

// WithCrew returns the job that reads no log itself, but has a crew sum it in up to count shards.
func (j *Job) WithCrew(crew shards.Crew, count int) *Job {
	with := *j
	with.crew, with.shards = crew, count
	return &with
}

// A study is a job's log, and the way to evaluate its kind of plan on it.
type study interface {
	List(ctx context.Context) ([]logs.Entry, error)
	Extend(ctx context.Context, earlier logs.Extent) (logs.Extent, error)
	Measure(ctx context.Context, earlier logs.Extent, entries []logs.Entry) ([]logs.Entry, error)
	Close()
	// evaluate reads the whole log itself.
	evaluate(ctx context.Context) (Report, error)
	parted
}

func (j *Job) study() study {
	if j.referents.Plan.Decides() {
		return decisionStudy{logs.NewDecisions(j.source, j.decisionColumns()), j}
	}
	return loopStudy{logs.New(j.source, j.columns()), j}
}

// read evaluates the log. Given an earlier extent, it also returns the present one, which must hold that.
func (j *Job) read(ctx context.Context, s study, earlier *logs.Extent) (r Report, now logs.Extent, err error) {
	switch gathers, err := j.gathers(ctx, s); {
	case err != nil:
		return Report{}, now, err
	case gathers:
		return j.gather(ctx, s, earlier)
	}
	if earlier != nil {
		if now, err = s.Extend(ctx, *earlier); err != nil || j.repeats(*earlier, now) {
			return Report{}, now, err
		}
	}
	r, err = s.evaluate(ctx)
	return r, now, err
}

type loopStudy struct {
	*logs.Log
	job *Job
}

func (s loopStudy) evaluate(ctx context.Context) (Report, error) {
	var result loop.Result
	p := s.job.problem()
	evaluate := func(log evaluation.Log) (err error) {
		result, err = loop.Evaluate(ctx, p, log)
		return err
	}
	summary, err := s.Read(ctx, func(log evaluation.Log) error {
		// The operator is evicted if its temporary folder fills, so it parses the log for each scan.
		if p.Summable() || !s.job.store.Network().Personal {
			return evaluate(log)
		}
		return logs.Taped(log, evaluate)
	})
	if err != nil {
		return Report{}, err
	}
	return s.report(result, summary)
}

func (s loopStudy) report(result loop.Result, read logs.Summary) (Report, error) {
	if err := s.job.checkPeriods(read.Step); err != nil {
		return Report{}, err
	}
	return s.job.evaluated(result, read), nil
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
