package logs

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// layoutsOf joins days to clocks and zones. Any may have fractions of a second, and one without a zone is UTC.
func layoutsOf(days ...string) (layouts []string) {
	for _, day := range days {
		for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM"} {
			for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " -0700 MST"} {
				layouts = append(layouts, day+clock+zone)
			}
		}
		layouts = append(layouts, day)
	}
	return layouts
}

// dateLayouts has, for each order, the days that it settles and those that need no settling.
var dateLayouts = func() map[DateOrder][]string {
	plain := []string{"2006-01-02", "2006/1/2", "2 Jan 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "2 January 2006", "January 2, 2006"}
	return map[DateOrder][]string{
		"":         layoutsOf(plain...),
		DayFirst:   layoutsOf(append(plain, "2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06")...),
		MonthFirst: layoutsOf(append(plain, "1/2/2006", "1.2.2006", "1-2-2006", "1/2/06", "1.2.06")...),
	}
}()

// A dateParser reads dates of one order as Unix seconds. It tries first the layout that last fitted.
type dateParser struct {
	layouts []string
	layout  int
}

func looksLikeDate(cell string) bool {
	return len(cell) >= len(time.DateOnly) && cell[4] == '-' && cell[7] == '-'
}

func (d *dateParser) parse(cell string, order DateOrder) (float64, bool) {
	if d.layouts == nil {
		d.layouts = dateLayouts[order]
	}
	layouts := d.layouts
	for range layouts {
		if t, err := time.Parse(layouts[d.layout], cell); err == nil {
			return unixSeconds(t), true
		}
		d.layout = (d.layout + 1) % len(layouts)
	}
	return 0, false
}

// parseTime reads a date as Unix seconds, and a number as it is.
func (p *parser) parseTime(c *cell, line int64) (float64, error) {
	if c.isNumber {
		return c.number, nil
	}
	cell := c.text
	if !looksLikeDate(cell) {
		marks := p.numbers.marks
		if time, ok := p.numbers.parse(cell, spot{line, p.time}); ok {
			return time, nil
		}
		p.numbers.marks = marks // A date's points and commas say nothing of numbers.
	}
	if time, ok := p.dates.parse(cell, p.dateOrder); ok {
		return time, nil
	}
	return 0, p.cellFault(line, p.time, explainTime(cell, p.name(p.time), p.dateOrder))
}

var yearLast = regexp.MustCompile(`^\d\d?[./-]\d\d?[./-]\d\d`)

func explainTime(cell, column string, order DateOrder) string {
	switch {
	case strings.EqualFold(cell, column):
		return explainNumber(cell, column)
	case yearLast.MatchString(cell) && order == "":
		return quote(cell) + " does not say which is the day and which the month; set logs.dateOrder to DayFirst or MonthFirst"
	case yearLast.MatchString(cell):
		return fmt.Sprintf("%s is not a date that logs.dateOrder %s can read; correct one or the other", quote(cell), order)
	default:
		return quote(cell) + " is not a time; write 2027-01-31T09:30:00Z, Unix time or an elapsed number, or name another column in logs.columns.time"
	}
}
