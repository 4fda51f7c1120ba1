package evaluation

import (
	"errors"
	"fmt"
)

// A Reason names the condition under which logs cannot evaluate a plan.
type Reason string

// The reasons for a refusal.
const (
	PlanUnstable           Reason = "PlanUnstable"
	LoggerUnstable         Reason = "LoggerUnstable"
	NoExcitation           Reason = "NoExcitation"
	InfiniteVariance       Reason = "InfiniteVariance"
	TooFewEffectiveSamples Reason = "TooFewEffectiveSamples"
	HorizonTooLong         Reason = "HorizonTooLong"
	LimitsBind             Reason = "LimitsBind"
	MissingSupport         Reason = "MissingSupport"
	WrongProbabilities     Reason = "WrongProbabilities"
)

// A Refusal says why the logs cannot evaluate a plan. It is a result, not an error.
type Refusal struct {
	Reason Reason
	// Finding says what failed, with its figures, and Remedy what to do about
	// it. Both are whole sentences.
	Finding, Remedy string
	// Baseline says that it is the baseline that is refused. Remedy then begins with [BaselineRemedy].
	Baseline bool
}

// BaselineRemedy is what to do about any refusal of the baseline.
const BaselineRemedy = "Leave out the baseline, to compare with the logs themselves, or treat it as you would a plan."

// OfBaseline restates the refusal as the baseline's.
func (r Refusal) OfBaseline() *Refusal {
	r.Finding = "The plan is certified, but the baseline, judged as a plan, is not. " + r.Finding
	r.Remedy, r.Baseline = BaselineRemedy+" "+r.Remedy, true
	return &r
}

// An InputError is a fault in what the caller stated.
type InputError struct {
	// Field is the path of the value at fault, in the lower camel case of the
	// resources: "plant.a[1]", "plan.policy.covariance", "cost.q", "method", "logs".
	Field string
	// Problem completes a sentence that begins with the field.
	Problem string
	// Kind, if not nil, is an error that this one matches.
	Kind error
}

// Fault is an [*InputError] of no particular kind.
func Fault(field, problem string) error { return &InputError{Field: field, Problem: problem} }

// NoRows is an [*InputError] about the logs that matches [ErrNoRows].
func NoRows(problem string) error {
	return &InputError{Field: "logs", Problem: problem, Kind: ErrNoRows}
}

// ErrNoRows is the kind of fault of a log that shows no step yet, which more rows may cure.
var ErrNoRows = errors.New("the log shows no step yet")

func (e *InputError) Unwrap() error { return e.Kind }

func (e *InputError) Error() string { return fmt.Sprintf("%s: %s", e.Field, e.Problem) }
