package decisionlog

import (
	"encoding/json"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
)

// rememberedListBytes bounds the cells whose lists are kept.
const rememberedListBytes = 1 << 20

// lists reads cells that list labels. A log has few distinct ones, so it remembers them.
type lists struct {
	seen  map[string][]string
	bytes int
}

// parse returns a cell's labels, or none if it is not a list. The caller must not change them.
func (l *lists) parse(cell string) []string {
	labels, seen := l.seen[cell]
	if !seen {
		if l.bytes += len(cell); l.seen == nil || l.bytes > rememberedListBytes {
			l.seen, l.bytes = map[string][]string{}, len(cell)
		}
		cell = strings.Clone(cell)
		labels = parseList(cell)
		l.seen[cell] = labels
	}
	return labels
}

func parseList(cell string) (labels []string) {
	items := strings.FieldsFunc(cell, func(r rune) bool { return r == '|' || r == ';' || r == ',' })
	if strings.HasPrefix(cell, "[") {
		items = parseArray(cell)
	}
	seen := map[string]bool{"": true}
	for _, item := range items {
		if label := cells.Label(item); !seen[label] {
			labels, seen[label] = append(labels, label), true
		}
	}
	return labels
}

// parseArray reads a JSON array of strings and numbers, or returns nil.
func parseArray(cell string) []string {
	var elements []json.RawMessage
	if json.Unmarshal([]byte(cell), &elements) != nil {
		return nil
	}
	items := make([]string, len(elements))
	for i, element := range elements {
		if cells.IsNumber(string(element)) {
			items[i] = string(element)
		} else if json.Unmarshal(element, &items[i]) != nil {
			return nil
		}
	}
	return items
}
