package cells

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	adviseFormat        = "set logs.timeFormat to the way in which the log would write 2006-01-02 15:04:05 -0700"
	explainAbbreviation = " names its zone by an abbreviation; set logs.timeZone to the zone that uses it, such as Europe/Berlin for CET and CEST"
)

// A TimeFormat is a layout of package time.
type TimeFormat string

// Check says what is wrong with a format that does not give the year, the month and the day, and is else empty.
func (f TimeFormat) Check() (problem string) {
	sample := time.Date(2027, time.November, 23, 0, 0, 0, 0, time.UTC)
	if t, err := time.ParseInLocation(string(f), sample.Format(string(f)), time.UTC); err == nil && t.Equal(sample) {
		return ""
	}
	return fmt.Sprintf("logs.timeFormat is %s, which does not show the year, the month and the day; %s, such as 20060102_150405", Quote(string(f)), adviseFormat)
}

// Parser reads this format alone, or the usual ones if it is empty.
func (f TimeFormat) Parser(location *time.Location) DateParser {
	if f == "" {
		return DateParser{Location: location}
	}
	return DateParser{Location: location, layouts: []string{string(f)}, ownLayout: true}
}

// Trim removes the comment that JavaScript and e-mail put after a time, and that changes with the season.
func (f TimeFormat) Trim(cell string) string {
	if !strings.Contains(string(f), " (") {
		cell, _, _ = strings.Cut(cell, " (")
	}
	return cell
}

// Explain says why a cell could not be read in this format, and what to do.
func (f TimeFormat) Explain(cell string) string {
	if _, err := time.Parse(string(f), cell); err == nil {
		return Quote(cell) + explainAbbreviation
	}
	return fmt.Sprintf("%s is not a time in the format %s; %s", Quote(cell), Quote(string(f)), adviseFormat)
}

// compactFormats are the dates that are all digits. Those that start with 2 are no Unix times before 2033.
var compactFormats = []TimeFormat{"20060102", "2006010215", "200601021504", "20060102150405", "0601021504", "060102150405"}

// CompactFormat finds a format in which all of some numbers are dates of this century, or is empty.
func CompactFormat(top []string) TimeFormat {
	top = present(top)
	for _, f := range compactFormats {
		if len(top) > 0 && !slices.ContainsFunc(top, func(cell string) bool { return !f.fitsDigits(cell) }) {
			return f
		}
	}
	return ""
}

// fitsDigits lets the seconds go on with a fraction, which may be milliseconds or microseconds without a point.
func (f TimeFormat) fitsDigits(cell string) bool {
	whole, _, _ := strings.Cut(cell, ".")
	if more := len(whole) - len(f); f == "20060102150405" && (more == 3 || more == 6) {
		whole = whole[:len(f)]
	}
	if len(whole) != len(f) || whole[0] != '2' || !IsNumber(cell) {
		return false
	}
	t, err := time.Parse(string(f), whole)
	return err == nil && t.Year() < 2100
}
