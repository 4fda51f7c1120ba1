package assess

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// edited returns a job with its own copy of the evaluation, after a change.
func (j *Job) edited(change func(*Job, *v1alpha1.PlanEvaluationSpec)) *Job {
	other := *j
	other.evaluation = j.evaluation.DeepCopy()
	change(&other, &other.evaluation.Spec)
	return &other
}

func timeIfSet(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return &metav1.Time{Time: t}
}

// endingAt returns the evaluation whose log ends no later than a time, unless that is zero.
func endingAt(e *v1alpha1.PlanEvaluation, end time.Time) *v1alpha1.PlanEvaluation {
	e = e.DeepCopy()
	if from := e.Spec.Logs; from != nil && !end.IsZero() && (from.Until == nil || from.Until.After(end)) {
		from.Until = timeIfSet(end)
	}
	return e
}

// onRowsOfPlan returns the job whose log is what its own plan writes, and grows.
func (j *Job) onRowsOfPlan(live Live) *Job {
	return j.edited(func(j *Job, spec *v1alpha1.PlanEvaluationSpec) {
		from := spec.Logs
		from.Since, from.Until, from.Randomised = timeIfSet(live.Since), timeIfSet(live.Until), false
		j.trained, j.last, j.referents.LiveSince = nil, "", nil
		spec.LoggerRef, j.referents.Logger = new(spec.PlanRef), j.referents.Plan
		if _, filtered := from.Where[format.PlanColumn]; filtered && live.Path == "" {
			from.Where[format.PlanColumn] = []string{spec.PlanRef.Name}
		} else {
			delete(from.Where, format.PlanColumn)
		}
		if spec.Interval == nil {
			spec.Interval = &metav1.Duration{Duration: time.Minute}
		}
		if live.Path != "" {
			from.Path, from.URL, from.Prometheus, from.ConfigMapRef, from.SecretRef = live.Path, "", nil, nil, nil
			j.locateLogs()
		}
	})
}

// onNamedRows returns the verification that reads only the rows that name its plan, and fails on a log that names none.
func (v *Verification) onNamedRows() *Verification {
	named := *v
	named.later = v.later.edited(func(_ *Job, spec *v1alpha1.PlanEvaluationSpec) {
		if spec.Logs.Where == nil {
			spec.Logs.Where = map[string]v1alpha1.CellValues{}
		}
		spec.Logs.Where[format.PlanColumn] = []string{spec.PlanRef.Name}
	})
	return &named
}

// lacksDates reports whether an error says that a log has no dates to cut it by.
func lacksDates(err error) bool {
	input, ok := errors.AsType[*objects.InputError](err)
	return ok && input.Window && !input.Empty
}

func (j *Job) undated() *Job {
	return j.edited(func(_ *Job, spec *v1alpha1.PlanEvaluationSpec) { spec.Logs.Since, spec.Logs.Until = nil, nil })
}

// realise asks the family about the plan's rows, which their dates, the column that names their Plan, or a log of their own must set apart.
func (v *Verification) realise(ctx context.Context) (realisation, error) {
	dated := !v.live.Since.IsZero()
	found, err := v.later.family.verify(ctx, v)
	if lacksDates(err) {
		without := *v
		without.later, dated = v.later.undated(), false
		found, err = v.later.family.verify(ctx, &without)
	}
	if err == nil && !dated && found.read.Plan == "" && !v.ownLog(ctx, found.read) {
		return found, v.later.fault("logs", fmt.Sprintf(
			"cannot tell the rows of Plan %s from earlier ones: log each row's Plan in a column %s, or give the rows dates and say when it went live",
			v.later.referents.Plan.Name, format.PlanColumn))
	}
	return found, err
}

// ownLog reports whether the live log, as it was read, is another than the evaluation's.
func (v *Verification) ownLog(ctx context.Context, live logs.Summary) bool {
	if inputs := v.prediction().Inputs; inputs != nil && inputs.Logs != nil {
		// The evaluation's digest lacks the row groups that it skipped.
		if string(inputs.Logs.Digest) == live.Digest || inputs.Logs.RowsRead == live.Read && v.earlier.wholeDigest(ctx) == live.Digest {
			return false
		}
	}
	return v.live.Path != "" && v.later.source.Name != v.earlier.source.Name
}

// wholeDigest is that of every byte of the job's log. It is empty if that cannot be read.
func (j *Job) wholeDigest(ctx context.Context) string {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	log, err := open(ctx, j)
	if err != nil {
		return ""
	}
	defer log.Close()
	extent, _ := log.Extend(ctx, objects.Extent{})
	return extent.Digest
}

// onEarlierRows calls read with the job on the rows from before the rollout, and again without the rollout's time if they have no dates.
func (v *Verification) onEarlierRows(read func(*Job) error) error {
	j := v.earlier
	if name := v.earlierRead().Plan; j.loggerName() == "" && name != "" {
		// The log may since have gained the new plan's rows.
		j = j.edited(func(_ *Job, spec *v1alpha1.PlanEvaluationSpec) {
			spec.LoggerRef = &v1alpha1.Reference{Name: name}
		})
	}
	err := read(j)
	if from := j.evaluation.Spec.Logs; lacksDates(err) && from.Since == nil && from.Until.Equal(timeIfSet(v.live.Since)) {
		err = read(j.undated())
	}
	if input, ok := errors.AsType[*objects.InputError](err); ok && input.Column == format.PlanColumn && j.loggerName() == "" {
		return j.fault("loggerRef", fmt.Sprintf("is required, since the log's column %s does not name one Plan throughout: name the Plan that ran before the rollout", format.PlanColumn))
	}
	return err
}

// evaluateRows reads the job's whole log, and returns what its family found.
func (j *Job) evaluateRows(ctx context.Context) (result, error) {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	log, err := open(ctx, j)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	results, err := log.evaluateRows(ctx)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}
