package vowpalwabbit

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plangate/plangate/internal/logs/cells"
)

// Tag is the derived column with the _tag of the action that was taken.
const Tag = "_tag"

// actionList has the tags of an event's actions, by place. Most events have the list of the one before.
type actionList struct {
	text string
	tags []string
}

// read takes the array c._multi. One that is not a list of objects has no tags.
func (l *actionList) read(text string) {
	if text == l.text {
		return
	}
	l.text, l.tags = text, l.tags[:0]
	var actions []struct {
		Tag jsontext.Value `json:"_tag"`
	}
	if !strings.Contains(text, Tag) || json.Unmarshal([]byte(text), &actions, jsontext.AllowDuplicateNames(true)) != nil {
		return
	}
	for _, action := range actions {
		var tag string
		if action.Tag.Kind() == '0' {
			tag = string(action.Tag)
		} else if json.Unmarshal(action.Tag, &tag) != nil {
			tag = ""
		}
		l.tags = append(l.tags, tag)
	}
}

// tag is that of a place, which counts from 1, or is empty.
func (l *actionList) tag(place string) string {
	if at, err := strconv.Atoi(strings.TrimSpace(place)); err == nil && at >= 1 && at <= len(l.tags) {
		return l.tags[at-1]
	}
	return ""
}

// name turns an array of places into one of tags. A place without a tag keeps its number.
func (l *actionList) name(places cells.Cell) cells.Cell {
	if len(l.tags) == 0 || places.IsEmpty() {
		return places
	}
	list := []byte{'['}
	for place := range strings.SplitSeq(strings.Trim(places.Text, "[]"), ",") {
		list, _ = jsontext.AppendQuote(list, cmp.Or(l.tag(place), place)) // What JSON gave is valid UTF-8.
		list = append(list, ',')
	}
	list[len(list)-1] = ']'
	return cells.Text(string(list))
}
