package logs

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	// sampleRows is how many of a file's first rows show how its cells are written, and
	// provingRows how many must agree before a file that may be growing is trusted.
	sampleRows  = 1000
	provingRows = 20
)

// An ending tells a last line that only lacks its line end from one that was cut short.
type ending struct {
	// sealed and growing are as in an input.
	sealed, growing bool
	// sample is the text below the header.
	sample []byte
}

// isWhole reports whether the last cell of a file is all there: it must be written as others in
// its column are and, if the file may be growing, none of those may be longer.
func (e ending) isWhole(cells []string, separator rune, label bool) bool {
	if e.sealed {
		return true
	}
	form := numberForm
	if label {
		form = strings.TrimSpace
	}
	last, alike := form(cells[len(cells)-1]), 0
	r := newCSVReader(e.sample[:bytes.LastIndexByte(e.sample, '\n')+1], separator)
	for range sampleRows {
		others, err := r.Read()
		if err != nil {
			break
		}
		if len(others) != len(cells) {
			continue
		}
		if other := form(others[len(cells)-1]); other == last {
			alike++
		} else if strings.HasPrefix(other, last) && (e.growing || label || last == "" || !strings.ContainsAny(last, ".,") && strings.ContainsAny(other, ".,")) {
			return false
		}
	}
	return alike >= provingRows || alike > 0 && !e.growing
}

var (
	anyDigit    = regexp.MustCompile(`\d`)
	integerPart = regexp.MustCompile(`^\d+([.,])`)
)

// numberForm keeps what a cut would change: -12.50 and 3.25 are both 0.00.
func numberForm(cell string) string {
	cell = integerPart.ReplaceAllString(strings.TrimLeft(strings.TrimSpace(cell), "+-"), "0$1")
	return anyDigit.ReplaceAllString(cell, "0")
}
