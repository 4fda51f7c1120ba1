package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A numberParser reads the finite decimal numbers of one chunk.
type numberParser struct {
	// wary is set if the chunk could hold what only Go calls a number: 1_0 or 0x1p2.
	wary  bool
	marks decimalMarks
	memo  memo
}

func newNumberParser(text []byte) numberParser {
	return numberParser{wary: bytes.IndexByte(text, '_') >= 0 || bytes.IndexByte(text, 'x') >= 0 || bytes.IndexByte(text, 'X') >= 0}
}

func (n *numberParser) parse(cell string, at spot) (float64, bool) {
	if rest, negative := strings.CutPrefix(cell, "−"); negative {
		cell = "-" + rest
	}
	if n.wary && (strings.IndexByte(cell, '_') >= 0 || isHex(cell)) {
		return 0, false
	}
	if n.marks.comma.line == 0 {
		if value, ok := n.memo.parse(cell); ok {
			n.marks.notePoint(cell, at)
			return value, true
		}
	}
	integer, fraction, hasComma := strings.Cut(cell, ",")
	if !hasComma {
		n.marks.notePoint(cell, at)
		return parseFinite(cell)
	}
	n.marks.noteComma(cell, at)
	return parseFinite(integer + "." + fraction)
}

func isHex(cell string) bool {
	for i := 1; i < min(3, len(cell)); i++ {
		if cell[i] == 'x' || cell[i] == 'X' {
			return true
		}
	}
	return false
}

func parseFinite(cell string) (float64, bool) {
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && isFinite(value)
}

func isNumber(cell string) bool {
	_, ok := parseFinite(strings.Replace(cell, ",", ".", 1))
	return ok
}

// spellsNoNumber reports whether a cell is one of the words that stand where a number is lacking.
func spellsNoNumber(cell string) bool {
	switch strings.ToLower(strings.TrimLeft(cell, "+-")) {
	case "nan", "inf", "infinity", "na", "n/a", "#n/a", "null", "none", "":
		return true
	}
	return false
}

func explainNumber(cell, column string) string {
	advice := "write a plain decimal such as -1234.5, with no unit or thousands separator"
	switch {
	case strings.EqualFold(cell, column):
		advice = "remove the repeated header"
	case spellsNoNumber(cell):
		advice = "leave the cell empty to skip its row"
	}
	return fmt.Sprintf("%s is not a finite number; %s", quote(cell), advice)
}

// A spot is a cell's line and its place in the row. The zero value is none.
type spot struct {
	line  int64
	place int
}

// decimalMarks records the first decimal point and comma of a file. Taking a
// thousands separator for either would be wrong by a factor of 1,000.
type decimalMarks struct {
	point, comma spot
	// sure is set by a comma that cannot separate thousands.
	sure bool
}

var thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)

func (m *decimalMarks) notePoint(cell string, at spot) {
	if m.point.line == 0 && strings.IndexByte(cell, '.') >= 0 {
		m.point = at
	}
}

func (m *decimalMarks) noteComma(cell string, at spot) {
	m.comma = cmp.Or(m.comma, at)
	m.sure = m.sure || !thousands.MatchString(cell)
}

func (m *decimalMarks) merge(later decimalMarks) {
	m.point, m.comma, m.sure = cmp.Or(m.point, later.point), cmp.Or(m.comma, later.comma), m.sure || later.sure
}

func (m *decimalMarks) check(l layout) error {
	var problem string
	switch {
	case m.comma.line == 0:
		return nil
	case m.point.line != 0:
		problem = fmt.Sprintf("has a comma in a number where row %d, column %s has a point", m.point.line, quote(l.name(m.point.place)))
	case !m.sure && l.separator != ';':
		problem = "has a comma that could mark decimals or thousands"
	default:
		return nil
	}
	return l.cellFault(m.comma.line, m.comma.place, problem+"; write every number with a decimal point and no thousands separator")
}
