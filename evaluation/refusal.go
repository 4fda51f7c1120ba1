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
)

// A Refusal says why the logs cannot evaluate a plan. It is a result, not an error.
type Refusal struct {
	Reason Reason
	// Finding says what failed, with its figures, and Remedy what to do about
	// it. Both are whole sentences.
	Finding, Remedy string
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

// ErrNoRows is the kind of fault of a log that shows no step yet, which more rows may cure.
var ErrNoRows = errors.New("the log shows no step yet")

func (e *InputError) Unwrap() error { return e.Kind }

func (e *InputError) Error() string { return fmt.Sprintf("%s: %s", e.Field, e.Problem) }
