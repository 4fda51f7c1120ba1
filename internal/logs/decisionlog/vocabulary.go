package decisionlog

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plangate/plangate/internal/logs/cells"
)

// A vocabulary is the labels that a plan's table has for one column. A label that only
// nearly matches one would silently be taken for another action or context.
type vocabulary struct {
	exact  map[string]bool
	folded map[string]string
}

func newVocabulary(labels []string) vocabulary {
	v := vocabulary{map[string]bool{}, map[string]string{}}
	for _, label := range labels {
		label = cells.Label(label)
		v.exact[label], v.folded[fold(label)] = true, label
	}
	return v
}

// misspelt returns the label that a cell differs from only in letter case, Unicode form, control characters at its ends or a final full stop.
func (v vocabulary) misspelt(cell string) (label string, ok bool) {
	if len(v.exact) == 0 || v.exact[cell] {
		return "", false
	}
	label, ok = v.folded[fold(cell)]
	return label, ok
}

func fold(label string) string {
	label = strings.TrimFunc(label, unicode.IsControl)
	return strings.ToLower(strings.TrimSuffix(norm.NFKC.String(label), "."))
}
