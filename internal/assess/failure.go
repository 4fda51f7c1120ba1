package assess

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/referents"
)

// A specError is a fault in a field that the user wrote.
type specError struct{ kind, name, field, problem string }

func (e *specError) Error() string {
	return fmt.Sprintf("%s %s: %s: %s", e.kind, e.name, e.field, e.problem)
}

// A restatedError reads as a specError, and is still the library's error that it restates.
type restatedError struct {
	*specError
	cause error
}

func (e restatedError) Unwrap() []error { return []error{e.specError, e.cause} }

// NamesObject reports whether an error begins with the kind and name of the object at fault.
func NamesObject(err error) bool { return is[*specError](err) }

// A PanicError is a bug that stopped an evaluation.
type PanicError struct {
	Message string
	// Stack is for the operator's log, and never reaches status.
	Stack []byte
}

func (e *PanicError) Error() string { return "panic: " + e.Message }

// Failed is the report for an error of Resolve.
func Failed(e *v1alpha1.PlanEvaluation, err error) Report {
	r := Report{Status: v1alpha1.PlanEvaluationStatus{ObservedGeneration: e.Generation, Following: followingOf(e)}}
	r.fail(err)
	return r
}

// Retry reports whether the same inputs may succeed later, with no change of any
// object to announce it.
func (r *Report) Retry() bool {
	if workers, ok := errors.AsType[*WorkersError](r.Err); ok {
		return workers.evaluated() == metav1.ConditionUnknown
	}
	return is[*logs.UnavailableError](r.Err) || is[*referents.LookupError](r.Err)
}

// guard runs work, and turns its error or panic into a report.
func (j *Job) guard(work func() (Report, error)) (r Report) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{Message: fmt.Sprint(cause), Stack: debug.Stack()}
		}
		if err != nil {
			r = j.newReport()
			r.fail(j.withhold(j.explainCut(j.locate(err))))
		}
	}()
	r, err = work()
	return r
}

// fail records an error, whose class decides the reason and the remedy.
func (r *Report) fail(err error) {
	evaluated, reason := metav1.ConditionFalse, v1alpha1.ReasonInvalidInput
	workers, ofWorkers := errors.AsType[*WorkersError](err)
	switch {
	case ofWorkers:
		evaluated, reason, r.Remedy, err = workers.evaluated(), workers.Reason, workers.Remedy, workers
	case errors.Is(err, context.DeadlineExceeded):
		reason = v1alpha1.ReasonDeadlineExceeded
		err = fmt.Errorf("the evaluation ran out of time: %w", context.DeadlineExceeded)
		r.Remedy = "Use shorter logs, or raise the operator's --evaluation-timeout."
	case is[*tooLargeError](err):
		reason = v1alpha1.ReasonInsufficientMemory
		r.Remedy = "Use fewer columns, a shorter history or the method Model, or have the operator's memory limit raised " +
			"(the chart's resources.limits.memory) or its --cache-size lowered."
	case errors.Is(err, context.Canceled):
		evaluated, reason = metav1.ConditionUnknown, v1alpha1.ReasonEvaluating
		r.Remedy = "Evaluate again."
	case is[*referents.MissingError](err):
		evaluated, reason = metav1.ConditionUnknown, v1alpha1.ReasonReferenceNotFound
		r.Remedy = "Create what is missing in the evaluation's namespace, or correct the reference."
	case is[*referents.LookupError](err):
		evaluated, reason = metav1.ConditionUnknown, v1alpha1.ReasonReferenceNotFound
		r.Remedy = "The operator keeps trying: check its permissions."
	case is[*logs.RewrittenError](err) || errors.Is(err, errRewritten):
		reason = v1alpha1.ReasonLogsRewritten
		r.Status.Following.Rewritten, r.Status.Following.Pass = true, nil
		r.Remedy = "Repeated looks are valid only on a log that grows from a fixed start, so the gate holds. " +
			"Keep a log that is only appended to, and whose start outlasts retention, then change the evaluation's spec or create it again."
	case r.Status.Following != nil && lacksRows(err):
		evaluated, reason = metav1.ConditionUnknown, v1alpha1.ReasonAwaitingRows
		r.Remedy = "Append rows to the log. The operator reads it again after each interval."
	case r.Status.Following != nil && is[*logs.InputError](err):
		r.Remedy = "Correct the logs or spec.logs, and leave the rows that were evaluated as they are. The operator reads the log again after each interval."
	case is[*specError](err):
		r.Remedy = "Correct that, and evaluate again."
	case is[*logs.InputError](err):
		r.Remedy = "Correct the logs or spec.logs. The operator reads them again only when the evaluation, its ConfigMap or its Secret changes, or it is created again."
	case is[*logs.UnavailableError](err):
		evaluated, reason = metav1.ConditionUnknown, v1alpha1.ReasonLogsUnavailable
		r.Remedy = "Put the logs there, or correct spec.logs. The operator keeps trying."
	default:
		reason = v1alpha1.ReasonInternalError
		r.Remedy = "This is a fault in plangate: please report it, with the resources."
	}
	r.Err = err
	r.Finding = sentence(err)
	r.conclude(evaluated, reason)
}

// locate restates the library's complaint about a field as one about the resource
// and path that the user wrote.
func (j *Job) locate(err error) error {
	input, ok := errors.AsType[*evaluation.InputError](err)
	if !ok {
		return err
	}
	return restatedError{j.restate(input), err}
}

func (j *Job) restate(input *evaluation.InputError) *specError {
	root, rest := input.Field, ""
	if i := strings.IndexAny(root, ".["); i >= 0 {
		root, rest = root[:i], root[i:]
	}
	switch {
	case root == "plant":
		return &specError{"PlantModel", j.referents.Plant.Name, "spec.dynamics" + rest, input.Problem}
	case root == "states" || root == "inputs" || root == "actions" || root == "actionLimits":
		return &specError{"PlantModel", j.referents.Plant.Name, "spec." + input.Field, input.Problem}
	case root == "plan":
		return &specError{"Plan", j.referents.Plan.Name, "spec" + rest, input.Problem}
	case root == "logger" && j.referents.Logger != nil:
		return &specError{"Plan", j.referents.Logger.Name, "spec" + rest, input.Problem}
	case root == "baseline" && j.referents.Baseline != nil:
		return &specError{"Plan", j.referents.Baseline.Name, "spec" + rest, input.Problem}
	case root == "logger" || root == "baseline":
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec." + root + "Ref", input.Problem}
	case root == "context":
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec.logs.columns.context", input.Problem}
	case root == "samples":
		return &specError{"PlanEvaluation", j.evaluation.Name, "--samples", input.Problem}
	default:
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec." + input.Field, input.Problem}
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// sentence ends an error's text with a full stop. It leaves the first letter
// alone, which may be that of a file's name.
func sentence(err error) string { return strings.TrimSuffix(err.Error(), ".") + "." }
