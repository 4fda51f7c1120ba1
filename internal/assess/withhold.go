package assess

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/objects"
)

// quoted matches a text in double quotes, also one that is not closed, or a character in
// single ones: the ways in which the readers and their libraries repeat their input.
var quoted = regexp.MustCompile(`"(\\.|[^"\\])*("…?|$)|'(\\[^']+|\\'|[^'\\])'`)

// A withheldError has the class of its cause, but not its words.
type withheldError struct {
	text  string
	cause error
}

func (e *withheldError) Error() string { return e.text }

func (e *withheldError) Unwrap() error { return e.cause }

// withholds reports whether the logs may come from a server that the readers of a status cannot reach.
func (j *Job) withholds() bool { return j.remote() && !j.site.Network().Personal }

// withhold takes what a server sent out of an error. Texts that the resources themselves have stay.
func (j *Job) withhold(err error) error {
	if !j.withholds() {
		return err
	}
	if bug, ok := errors.AsType[*PanicError](err); ok {
		return &PanicError{Message: quoted.ReplaceAllString(bug.Message, "…"), Stack: bug.Stack}
	}
	if !aboutLogs(err) {
		return err
	}
	known := j.writtenText()
	text := quoted.ReplaceAllStringFunc(err.Error(), func(quotation string) string {
		if strings.Contains(known, quotation) {
			return quotation
		}
		return decision.Withheld
	})
	if text == err.Error() {
		return err
	}
	return &withheldError{text + " (the operator repeats nothing that a server sent; plangate evaluate shows it)", err}
}

// aboutLogs reports whether an error may repeat a log, which it then does in quotes.
func aboutLogs(err error) bool {
	input, ofLibrary := errors.AsType[*evaluation.InputError](err)
	return ofLibrary && input.Field == "logs" || is[*evaluation.RowError](err) || is[*objects.InputError](err) || is[*objects.UnavailableError](err)
}

// writtenText is the JSON of the specs, and the columns that need no naming.
func (j *Job) writtenText() string {
	text, _ := json.Marshal(j.evaluation.Spec) // Whatever is missing is only withheld.
	return string(text) + j.family.statedText(j) + `"time" "timestamp" "unit" "episode" "reward" "propensity" "action" "done" "plangate_plan"`
}
