package logs

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plangate/plangate/internal/spelling"
)

// A header is the row that names a CSV file's columns.
type header struct {
	source    string
	separator rune
	names     []string
	// rename maps a wanted name to the file's.
	rename map[string]string
	// line is where the header starts, and end the offset of the byte after it.
	line int64
	end  int
}

const (
	absent     = -1
	separators = ",;\t|"
)

const bareReturns = "some lines end in a bare carriage return and some do not, so save the file with LF or CRLF"

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	// Where tabs separate, trimming would swallow empty cells.
	r.TrimLeadingSpace = separator != '\t'
	return r
}

// search picks, from the first lines of text and the usual separators, the
// reading that names the most of the wanted columns, or else is the widest.
func (h header) search(text []byte, wanted []string) header {
	best, bestFound := h, 0
	start, line := 0, int64(0)
	for content := range bytes.Lines(text) {
		if line++; line > maxTitleLines+1 {
			break
		}
		for _, separator := range separators {
			if len(bytes.TrimSpace(content)) == 0 {
				break
			}
			r := newCSVReader(text[start:], separator)
			names, err := r.Read()
			if err != nil {
				continue
			}
			h.separator, h.names, h.line, h.end = separator, names, line, start+int(r.InputOffset())
			found := h.count(wanted)
			if found == len(wanted) {
				return h
			}
			if cmp.Or(cmp.Compare(found, bestFound), cmp.Compare(len(names), len(best.names))) > 0 {
				best, bestFound = h, found
			}
		}
		start += len(content)
	}
	return best
}

// given takes the separator that cuts the first row into a cell for each name. If that row repeats the names, it is a header after all.
func (h header) given(text []byte, names []string) (header, error) {
	widest := 0
	for _, h.separator = range ";\t|," { // Commas come last, since they may be decimal.
		r := newCSVReader(text, h.separator)
		h.names, _ = r.Read() // A malformed row has too few cells.
		if widest = max(widest, len(h.names)); len(h.names) != len(names) {
			continue
		}
		if slices.EqualFunc(h.names, names, func(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), b) }) {
			h.end = int(r.InputOffset())
		}
		h.names = names
		return h, nil
	}
	return h, h.fault("", fmt.Sprintf("has %d cells in its first row, and logs.header names %d; name every column, in order", widest, len(names)))
}

func (h header) isRenamed(name string) bool { return h.rename[name] != "" }

func (h header) count(wanted []string) (found int) {
	for _, name := range wanted {
		if len(h.places(name)) > 0 {
			found++
		}
	}
	return found
}

// places lists the columns of that name: spelt exactly or, failing that, but for
// letter case, spaces around it and the mark of a comment.
func (h header) places(name string) []int {
	name = cmp.Or(h.rename[name], name)
	var exact, loose []int
	for i, have := range h.names {
		switch have = strings.TrimSpace(have); {
		case have == name:
			exact = append(exact, i)
		case strings.EqualFold(strings.TrimLeft(have, "# "), strings.TrimSpace(name)):
			loose = append(loose, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

func (h header) fault(column, problem string) error {
	return &InputError{Source: h.source, Row: h.line, Column: column, Problem: problem}
}

func (h header) cellFault(line int64, place int, problem string) error {
	return &InputError{Source: h.source, Row: line, Column: h.name(place), Problem: problem}
}

// find finds the one column of that name.
func (h header) find(name string) (int, error) {
	switch places := h.places(name); {
	case len(places) == 0 && h.isRenamed(name):
		return absent, h.fault(h.rename[name], fmt.Sprintf("is missing, and logs.columns.rename gives it for %s; %s", quote(name), h.explainMissing(h.rename[name])))
	case len(places) == 0:
		return absent, h.fault(name, "is missing; "+h.explainMissing(name))
	case len(places) > 1:
		return absent, h.fault(name, fmt.Sprintf("appears twice, as columns %d and %d; rename or remove one", places[0]+1, places[1]+1))
	default:
		return places[0], nil
	}
}

func (h header) explainMissing(name string) string {
	all := strings.Join(h.names, "")
	switch {
	case !utf8.ValidString(all) || strings.ContainsRune(all, 0):
		return "the file is not UTF-8 text, so save it as CSV in UTF-8, plain or compressed with gzip or zstd"
	case strings.ContainsRune(all, '\r'):
		return bareReturns
	case len(h.names) == 0:
		return "the file has no columns"
	case isNumber(h.name(len(h.names) - 1)):
		return "the file has no header, so add a first row that names the columns, or name them in logs.header"
	}
	const shown = 12
	var names, quoted []string
	for i := range h.names {
		names = append(names, h.name(i))
	}
	if near, ok := spelling.Nearest(name, names); ok {
		return fmt.Sprintf("did you mean %s? If so, say that in logs.columns.rename", quote(near))
	}
	for _, have := range names[:min(shown, len(names))] {
		quoted = append(quoted, quote(have))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	if len(names) == 1 {
		return fmt.Sprintf("the header is the one cell %s, so separate cells with commas, semicolons or tabs", quoted[0])
	}
	return "the header has " + strings.Join(quoted, ", ") + "; if it is one of these, say which in logs.columns.rename"
}

// name is the column's name, or empty for one that is absent.
func (h header) name(place int) string {
	if place == absent {
		return ""
	}
	return strings.TrimSpace(h.names[place])
}
