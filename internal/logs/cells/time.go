package cells

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// layoutsOf joins days to clocks and zones. Any may have fractions of a second, and one without a zone is read as UTC.
func layoutsOf(days ...string) (layouts []string) {
	for _, day := range days {
		for _, clock := range []string{"T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM"} {
			for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " MST", " -0700 MST"} {
				layouts = append(layouts, day+clock+zone)
			}
		}
		layouts = append(layouts, day)
	}
	return layouts
}

// dateLayouts has, for each order, the days that it settles and those that need no settling.
var dateLayouts = func() map[DateOrder][]string {
	plain := []string{"2006-01-02", "2006/1/2", "20060102", "2 Jan 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "Jan 2 2006", "2 January 2006", "January 2, 2006"}
	return map[DateOrder][]string{
		"":         layoutsOf(plain...),
		DayFirst:   layoutsOf(append(plain, "2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06")...),
		MonthFirst: layoutsOf(append(plain, "1/2/2006", "1.2.2006", "1-2-2006", "1/2/06", "1.2.06")...),
	}
}()

// A DateParser reads dates of one order as Unix seconds. It tries first the layout that last fitted.
type DateParser struct {
	// Location, if set, is the zone whose abbreviations, such as CEST, are known. UTC and GMT always are.
	Location *time.Location
	layouts  []string
	layout   int
	// minute is that of the last cell, if it has seconds in one of the usual layouts. ownLayout says that it is none of those.
	minute    minute
	ownLayout bool
}

// HadZone reports whether the last cell that was read named its zone.
func (d *DateParser) HadZone() bool {
	if d.layouts == nil {
		return false
	}
	layout := d.layouts[d.layout]
	return strings.Contains(layout, "07") || strings.Contains(layout, "MST")
}

// ParseClock reads a time of day as the seconds since midnight.
func (d *DateParser) ParseClock(cell string) (float64, bool) { return d.Parse("1970-01-01 "+cell, "") }

// LooksLikeDate reports whether a cell starts as 2027-01-31 does, and so is no number.
func LooksLikeDate(cell string) bool {
	return len(cell) >= len(time.DateOnly) && cell[4] == '-' && cell[7] == '-'
}

// Parse reports whether the cell is a date. Every call must give the same order.
func (d *DateParser) Parse(cell string, order DateOrder) (float64, bool) {
	if seconds, ok := d.minute.parse(cell); ok {
		return seconds, true
	}
	if d.minute = (minute{}); d.layouts == nil {
		d.layouts = dateLayouts[order]
	}
	layouts := d.layouts
	for range layouts {
		if t, ok := d.parseAs(layouts[d.layout], cell); ok {
			if !d.ownLayout && strings.Contains(layouts[d.layout], ":05") {
				d.minute = minuteOf(cell, t)
			}
			return UnixSeconds(t), true
		}
		d.layout = (d.layout + 1) % len(layouts)
	}
	return 0, false
}

func (d *DateParser) parseAs(layout, cell string) (time.Time, bool) {
	t, err := time.ParseInLocation(layout, cell, time.UTC)
	if err != nil || t.Location() == time.UTC || strings.Contains(layout, "07") || t.Location().String() == "GMT" {
		return t, err == nil
	}
	if d.Location == nil {
		return t, false
	}
	// Go makes up a zone without an offset for an abbreviation that it does not know.
	t, err = time.ParseInLocation(layout, cell, d.Location)
	return t, err == nil && t.Location() == d.Location
}

var yearLast = regexp.MustCompile(`^\d\d?[./-]\d\d?[./-]\d\d`)

var clockOnly = regexp.MustCompile(`^\d\d?:\d\d`)

var abbreviated = regexp.MustCompile(` [A-Z]{3,5}$`)

// ExplainTime says why a cell is not a time, and what to do.
func ExplainTime(cell, column string, order DateOrder) string {
	switch {
	case strings.EqualFold(cell, column):
		return Quote(cell) + " is not a time; " + explainHeader
	case abbreviated.MatchString(cell) && isDate(abbreviated.ReplaceAllString(cell, "")):
		return Quote(cell) + explainAbbreviation
	case yearLast.MatchString(cell):
		return ExplainDay(cell, order)
	case clockOnly.MatchString(cell):
		return Quote(cell) + " is a time of day without its date; name the column of the dates in logs.columns.date"
	case withUnit.MatchString(cell):
		return Quote(cell) + " is not a time, since it has a unit; remove the units from the cells, and give theirs in logs.timeUnit"
	default:
		return Quote(cell) + " is not a time of a usual form; " + adviseFormat + ", or name another column in logs.columns.time"
	}
}

// ExplainDay says why a cell is not a date, and what to do.
func ExplainDay(cell string, order DateOrder) string {
	switch {
	case !yearLast.MatchString(cell):
		return Quote(cell) + " is not a date; write 2027-01-31, or name another column in logs.columns.date"
	case order == "":
		return Quote(cell) + " has its year last, so it must be stated which is the day and which the month; set logs.dateOrder to DayFirst or MonthFirst"
	default:
		return fmt.Sprintf("%s is not a date that logs.dateOrder %s can read; correct one or the other, or replace that with logs.timeFormat", Quote(cell), order)
	}
}

// UnixSeconds is a time as a row has it.
func UnixSeconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// EarliestDate is the least number that is taken for a Unix time. It is in 1973.
const EarliestDate = 1e8

// PerSecond is how many of a time's units make a second, judged by its size.
func PerSecond(time float64) float64 {
	units := 1.0
	for ; time >= 1e11 && time < 1e20; time /= 1000 {
		units *= 1000
	}
	return units
}

// A DateOrder says how to read a date whose year comes last.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "DayFirst"
	MonthFirst DateOrder = "MonthFirst"
)

// A TimeUnit is the unit of times that are numbers: ns, us, ms, s, min, h or d.
type TimeUnit string

// Seconds converts a number of this unit. Without a unit, it is left as it is.
func (u TimeUnit) Seconds(x float64) float64 {
	switch u {
	case "ns":
		return x / 1e9
	case "us":
		return x / 1e6
	case "ms":
		return x / 1e3
	case "min":
		return x * 60
	case "h":
		return x * 3600
	case "d":
		return x * day
	default:
		return x
	}
}
