package logs

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// dateLayouts all put the year first. Any may have fractions of a second, and one
// without a zone is UTC.
var dateLayouts = func() (layouts []string) {
	for _, day := range []string{"2006-01-02", "2006/01/02"} {
		for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04"} {
			for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " -0700 MST"} {
				layouts = append(layouts, day+clock+zone)
			}
		}
		layouts = append(layouts, day)
	}
	return layouts
}()

// A dateParser reads dates as Unix seconds. It tries first the layout that last fitted.
type dateParser struct{ layout int }

func looksLikeDate(cell string) bool {
	return len(cell) >= len(time.DateOnly) && (cell[4] == '-' || cell[4] == '/') && cell[7] == cell[4]
}

func (d *dateParser) parse(cell string) (float64, bool) {
	for range dateLayouts {
		if t, err := time.Parse(dateLayouts[d.layout], cell); err == nil {
			return float64(t.Unix()) + float64(t.Nanosecond())/1e9, true
		}
		d.layout = (d.layout + 1) % len(dateLayouts)
	}
	return 0, false
}

var yearLast = regexp.MustCompile(`^\d\d?[./-]\d\d?[./-]\d\d`)

func explainTime(cell, column string) string {
	problem := "is not a time"
	switch {
	case strings.EqualFold(cell, column):
		return explainNumber(cell, column)
	case yearLast.MatchString(cell):
		problem = "does not say which is the day and which the month"
	}
	return fmt.Sprintf("%s %s; write 2027-01-31T09:30:00Z, Unix time or an elapsed number, or name another column in logs.columns.time", quote(cell), problem)
}
