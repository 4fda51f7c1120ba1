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
	// line is where the header starts, and end the offset of the byte after it.
	line int64
	end  int
}

// A layout says where in a CSV file's rows the wanted cells are.
type layout struct {
	header
	// values has the observed columns' places, then the actions'.
	values   []int
	observed int
	// time, unit and episode are absent in a log without them.
	time, unit, episode int
	where               []filter
}

const absent = -1

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	// Where tabs separate, trimming would swallow empty cells.
	r.TrimLeadingSpace = separator != '\t'
	return r
}

// findHeader picks, from the first lines of text and the usual separators, the
// reading that names the most of the wanted columns, or else is the widest.
func findHeader(source string, text []byte, wanted []string) header {
	best, bestFound := header{source: source}, 0
	start, line := 0, int64(0)
	for content := range bytes.Lines(text) {
		if line++; line > maxTitleLines+1 {
			break
		}
		for _, separator := range ",;\t|" {
			r := newCSVReader(text[start:], separator)
			names, err := r.Read()
			if err != nil || len(bytes.TrimSpace(content)) == 0 {
				continue
			}
			h := header{source: source, separator: separator, names: names, line: line, end: start + int(r.InputOffset())}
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

// locate finds the columns in the header.
func (h header) locate(c Columns) (layout, error) {
	l := layout{header: h, observed: len(c.Observed), time: absent, unit: absent, episode: absent}
	if len(h.names) > maxColumns {
		return l, h.fault("", fmt.Sprintf("has %d columns, and the limit is %d", len(h.names), maxColumns))
	}
	for _, name := range slices.Concat(c.Observed, c.Actions) {
		place, err := l.claim(name)
		if err != nil {
			return l, err
		}
		l.values = append(l.values, place)
	}
	keys := []struct {
		place *int
		named string
		usual []string
	}{
		{&l.time, c.Time, []string{"time", "timestamp"}},
		{&l.unit, c.Unit, []string{"unit"}},
		{&l.episode, c.Episode, []string{"episode"}},
	}
	// Named columns go first, so that one called "unit" may be named as the episode.
	var err error
	for _, key := range keys {
		if key.named != "" && err == nil {
			*key.place, err = l.claim(key.named)
		}
	}
	for _, key := range keys {
		if key.named == "" && err == nil {
			*key.place, err = l.guess(key.usual)
		}
	}
	if err == nil {
		l.where, err = h.filters(c.Where)
	}
	return l, err
}

func (l layout) uses(place int) bool {
	return place == l.time || place == l.unit || place == l.episode || slices.Contains(l.values, place) ||
		slices.ContainsFunc(l.where, func(f filter) bool { return f.place == place })
}

// claim finds the one unused column of that name.
func (l layout) claim(name string) (int, error) {
	place, err := l.find(name)
	if err == nil && l.uses(place) {
		return absent, l.fault(name, "is asked for twice; each state, input, action, time, unit and episode needs its own column")
	}
	return place, err
}

// find finds the one column of that name.
func (h header) find(name string) (int, error) {
	switch places := h.places(name); {
	case len(places) == 0:
		return absent, h.fault(name, "is missing; "+h.explainMissing(name))
	case len(places) > 1:
		return absent, h.fault(name, fmt.Sprintf("appears twice, as columns %d and %d; rename or remove one", places[0]+1, places[1]+1))
	default:
		return places[0], nil
	}
}

// guess finds the unused column with one of the usual names, if there is one.
func (l layout) guess(usual []string) (int, error) {
	var places []int
	for _, name := range usual {
		places = append(places, slices.DeleteFunc(l.places(name), l.uses)...)
	}
	switch len(places) {
	case 0:
		return absent, nil
	case 1:
		return places[0], nil
	default:
		return absent, l.fault("", fmt.Sprintf("both %s and %s could be the %s; remove one, or name it in logs.columns.%[3]s",
			quote(l.name(places[0])), quote(l.name(places[1])), usual[0]))
	}
}

func (h header) explainMissing(name string) string {
	all := strings.Join(h.names, "")
	switch {
	case !utf8.ValidString(all) || strings.ContainsRune(all, 0):
		return "the file is not UTF-8 text, so save it as CSV in UTF-8, uncompressed"
	case strings.ContainsRune(all, '\r'):
		return "the lines end in a bare carriage return, so save the file with LF or CRLF"
	case isNumber(h.name(len(h.names) - 1)):
		return "the file has no header, so add a first row that names the columns"
	}
	const shown = 12
	var names, quoted []string
	for i := range h.names {
		names = append(names, h.name(i))
	}
	if near, ok := spelling.Nearest(name, names); ok {
		return fmt.Sprintf("did you mean %s?", quote(near))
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
	return "the header has " + strings.Join(quoted, ", ")
}

// name is the column's name, or empty for one that is absent.
func (h header) name(place int) string {
	if place == absent {
		return ""
	}
	return strings.TrimSpace(h.names[place])
}

func (l layout) shape() shape {
	return shape{source: l.source, width: len(l.values), time: l.name(l.time), unit: l.name(l.unit), episode: l.name(l.episode), filtered: len(l.where) > 0}
}
