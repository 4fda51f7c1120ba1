package cells

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Quote makes a log's own text safe and short enough for a message. The operator withholds what is in
// quotes, so a message repeats a cell in no other way.
func Quote(text string) string {
	const most = 40
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return fmt.Sprintf("%q", text)
}

// QuoteNumber is Quote for a number from a log.
func QuoteNumber(cell float64) string { return Quote(fmt.Sprint(cell)) }

// Label is a text as it is compared. It drops spaces, and the ".0" that some writers put on a whole number. Other
// spellings stay apart, because versions 1.1 and 1.10 are not the same.
func Label(cell string) string {
	cell = strings.TrimSpace(cell)
	mark := len(strings.TrimRight(cell, "0")) - 1
	if mark > 0 && (cell[mark] == '.' || cell[mark] == ',') && strings.Trim(cell[:mark], "-0123456789") == "" && !thousands.MatchString(cell) {
		return cell[:mark]
	}
	return cell
}
