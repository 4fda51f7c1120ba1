package decisionlog

import (
	"fmt"
	"maps"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/objects"
)

// maxTags bounds the places whose tags are remembered. No table's row has more actions.
const maxTags = 4096

// tags has what each action stood for, in a log whose actions are places in a list of tagged ones.
type tags map[string]string

// note refuses a place whose meaning has moved. Its fault has no row yet.
func (t tags) note(place, tag string) *objects.InputError {
	switch earlier, seen := t[place]; {
	case tag == "":
	case seen && tag != earlier:
		return &objects.InputError{Column: "action", Problem: fmt.Sprintf("is the place %s, which is tagged %s here and %s in earlier rows, so a place is no one action; "+
			"name the actions by their _tag in the plan's table and, if the tags are numbers, set logs.columns.action to _tag", cells.Quote(place), cells.Quote(tag), cells.Quote(earlier))}
	case !seen && len(t) < maxTags:
		t[strings.Clone(place)] = strings.Clone(tag)
	}
	return nil
}

// with returns the tags of both, and whether they agree.
func (t tags) with(later tags) (_ tags, agree bool) {
	both := tags{}
	maps.Copy(both, t)
	for place, tag := range later {
		if both.note(place, tag) != nil {
			return nil, false
		}
	}
	return both, true
}
