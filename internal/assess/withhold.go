package assess

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/plangate/plangate/internal/logs"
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

// withhold takes what a server sent out of an error: the operator may reach servers that the
// readers of a status cannot. Texts that the resources themselves have stay.
func (j *Job) withhold(err error) error {
	if !j.remote() || j.store.Network().Personal {
		return err
	}
	if bug, ok := errors.AsType[*PanicError](err); ok {
		return &PanicError{Message: quoted.ReplaceAllString(bug.Message, "…"), Stack: bug.Stack}
	}
	if !is[*logs.InputError](err) && !is[*logs.UnavailableError](err) {
		return err
	}
	known := j.writtenText()
	text := quoted.ReplaceAllStringFunc(err.Error(), func(quotation string) string {
		if strings.Contains(known, quotation) {
			return quotation
		}
		return "(withheld)"
	})
	if text == err.Error() {
		return err
	}
	return &withheldError{text + " (the operator repeats nothing that a server sent; plangate evaluate shows it)", err}
}

// writtenText is the JSON of the specs that name columns, and the columns that need no naming.
func (j *Job) writtenText() string {
	spec, _ := json.Marshal(j.evaluation.Spec) // Whatever is missing is only withheld.
	var plant []byte
	if j.referents.Plant != nil {
		plant, _ = json.Marshal(j.referents.Plant.Spec)
	}
	return string(spec) + string(plant) + `"time" "timestamp" "unit" "episode" "reward" "propensity" "action" "done"`
}
