package referents

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ErrNotFound is a Reader's answer for an object that it does not have.
var ErrNotFound = errors.New("not found")

// FromAPI restates an API server's answer that it has no such object as ErrNotFound.
func FromAPI(err error) error {
	if apierrors.IsNotFound(err) {
		return ErrNotFound
	}
	return err
}

// A MissingError lists the references that lead nowhere.
type MissingError struct{ References []string }

func (e *MissingError) Error() string { return "cannot find " + strings.Join(e.References, ", ") }

// IgnoreMissing returns nil for a *MissingError.
func IgnoreMissing(err error) error {
	if _, missing := errors.AsType[*MissingError](err); missing {
		return nil
	}
	return err
}

// A LookupError is a Reader's failure to say whether an object exists.
type LookupError struct {
	Kind, Name string
	Err        error
}

func (e *LookupError) Error() string {
	return fmt.Sprintf("cannot get %s %s: %v", e.Kind, e.Name, e.Err)
}

// A Lookup gathers the failures of several reads, so that one message names them all.
type Lookup struct {
	missing []string
	failed  error
}

// Note records the error, which may be nil, of reading the object that a field names.
func (l *Lookup) Note(err error, kind, name, field string) {
	switch {
	case errors.Is(err, ErrNotFound):
		l.missing = append(l.missing, fmt.Sprintf("%s %s (%s)", kind, name, field))
	case err != nil && l.failed == nil:
		l.failed = &LookupError{kind, name, err}
	}
}

// Err returns the first failure, or else all that is missing, or nil.
func (l *Lookup) Err() error {
	if l.failed == nil && len(l.missing) > 0 {
		return &MissingError{l.missing}
	}
	return l.failed
}
