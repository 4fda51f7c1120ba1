package logs

import (
	"fmt"
	"math"
	"slices"
)

// pilotRows is how many rows at a log's start set its step.
const pilotRows = 4096

// A clock measures time in steps from a log's first row.
type clock struct {
	origin, step float64
	// These count the intervals of about one step, of more, and of less.
	regular, long, short int64
	// firstOdd is the line that ends the first interval that is not regular.
	firstOdd int64
}

// newClock takes for the step the median interval between the rows of a run.
func newClock(pilot []row) clock {
	var intervals []float64
	for i := 1; i < len(pilot); i++ {
		if a, b := pilot[i-1], pilot[i]; a.unit == b.unit && a.episode == b.episode && a.time < b.time && b.dropped == 0 {
			intervals = append(intervals, b.time-a.time)
		}
	}
	var c clock
	if len(pilot) > 0 {
		c.origin = pilot[0].time
	}
	if len(intervals) > 0 {
		slices.Sort(intervals)
		c.step = intervals[(len(intervals)-1)/2]
	}
	return c
}

// tick is the step nearest to a time, within a range that sums of ticks cannot overflow.
func (c *clock) tick(time float64) int64 {
	const far = 1 << 53
	steps := math.Round((time - c.origin) / c.step)
	if c.step == 0 || math.IsNaN(steps) {
		return 0
	}
	return int64(max(-far, min(steps, far)))
}

// adjacent reports whether an interval is one step, give or take half of one.
func (c *clock) adjacent(interval float64, line int64) bool {
	if c.step == 0 {
		c.step = interval
	}
	switch {
	case interval >= 1.5*c.step:
		c.long++
	case interval <= 0.5*c.step:
		c.short++
	default:
		c.regular++
		return true
	}
	if c.firstOdd == 0 {
		c.firstOdd = line
	}
	return false
}

// check refuses a log that has no typical step. Such a log often holds several units
// under no name, whose rows would be taken for one another's next step.
func (c *clock) check(s shape) error {
	all := c.regular + c.long + c.short
	if all < 20 || 10*c.short <= all && 100*c.regular >= 55*all {
		return nil
	}
	return &InputError{Source: s.source, Row: c.firstOdd, Column: s.time, Problem: fmt.Sprintf(
		"time has no steady step: of %d intervals, %d are much shorter than %.6g and %d much longer; "+
			"resample the log to one step or, if it mixes runs, name them in logs.columns.unit or logs.columns.episode",
		all, c.short, c.step, c.long)}
}

// earliestDate, in 1973, is the least number that is taken for a Unix time.
const earliestDate = 1e8

// perSecond is how many of a time's units make a second, judged by its size.
func perSecond(time float64) float64 {
	units := 1.0
	for ; time >= 1e11 && time < 1e20; time /= 1000 {
		units *= 1000
	}
	return units
}

// seconds is the step, scaled if the times are Unix milli-, micro- or nanoseconds.
func (c *clock) seconds() float64 {
	step := c.step / perSecond(c.origin)
	if c.origin >= earliestDate && step >= 1e-5 {
		return math.Round(step*1e6) / 1e6 // A float64 holds a date to no better.
	}
	return step
}
