package looplog

import (
	"errors"
	"slices"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// DitherSuffix makes, of an action's name, the usual name of the column with its dither.
const DitherSuffix = "_dither"

// NamedDither has the name in Dither of each action, or "".
func (c Columns) NamedDither() []string {
	names := make([]string, len(c.Actions))
	for i, action := range c.Actions {
		names[i] = c.Dither[action]
	}
	return names
}

// UsualDither has, for each action, the name under which to look for a dither column that is not named, or "".
func (c Columns) UsualDither() []string {
	names, named := make([]string, len(c.Actions)), c.NamedDither()
	taken := slices.Concat(c.Observed, c.Actions, named)
	for i, action := range c.Actions {
		if named[i] == "" && !slices.Contains(taken, action+DitherSuffix) {
			names[i] = action + DitherSuffix
		}
	}
	return names
}

// withDither returns the columns that name these, by action.
func (c Columns) withDither(names []string) Columns {
	c.Dither = map[string]string{}
	for i, name := range names {
		c.Dither[c.Actions[i]] = name
	}
	return c
}

// ditherColumns are the numbers to read, and the texts that only show whether a header has a usual name.
func (c Columns) ditherColumns() (numbers, texts []format.Column) {
	usual := c.UsualDither()
	for i, name := range c.NamedDither() {
		if name != "" {
			numbers = append(numbers, format.Column{Name: name, Advice: "every file must have the dither of " + c.Actions[i] + ", under the name in logs.columns.dither"})
		} else if usual[i] != "" {
			texts = append(texts, format.Column{Name: usual[i], Optional: true})
		}
	}
	return numbers, texts
}

// Dither names the column with each action's dither, or has "". It can change between the calls that Read and ReadHead make.
func (l *Log) Dither() []string { return l.columns.NamedDither() }

// SetDither makes the log read the columns that another reader of it has found.
func (l *Log) SetDither(names []string) {
	l.columns = l.columns.withDither(names)
	l.Select(l.columns.Selection())
}

// A ditherError stops a scan at a header with dither columns that the rows were not to hold. It is a fault only
// in a later partition of a log.
type ditherError struct {
	// found has a name for each of the selection's texts that the header has.
	found []string
	fault *objects.InputError
}

func (e *ditherError) Error() string { return e.fault.Error() }

func (e *ditherError) Unwrap() error { return e.fault }

func checkDither(s table.Shape) error {
	at := slices.IndexFunc(s.Texts, func(name string) bool { return name != "" })
	if at < 0 {
		return nil
	}
	return &ditherError{s.Texts, &objects.InputError{Source: s.Source, Column: s.Texts[at], Problem: "is in only some of the files; give every file of a log the same columns"}}
}

// findingDither reads again if the header has dither columns of the usual names. So a log without them is opened no more often.
func (l *Log) findingDither(read func() error) error {
	err := read()
	stop, ok := errors.AsType[*ditherError](err)
	if !ok {
		return err
	}
	names, found := l.Dither(), stop.found
	for i, usual := range l.columns.UsualDither() {
		if usual == "" {
			continue
		}
		if found[0] != "" {
			names[i] = usual
		}
		found = found[1:]
	}
	l.SetDither(names)
	return read()
}
