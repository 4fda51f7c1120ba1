package looplog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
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
	end      ending
}

// An ending shows whether a log keeps its step to the last. Its zero value stands for the log's first row.
type ending struct {
	// Regular is the latest time, from the origin, at which a regular interval ends.
	Regular float64
	// Odd has the latest ticks at which other intervals end, rising. Units that all come back from an outage add only one.
	Odd [20]int64
}

func (e *ending) addOdd(tick int64) {
	if at, found := slices.BinarySearch(e.Odd[:], tick); !found && at > 0 {
		copy(e.Odd[:], e.Odd[1:at])
		e.Odd[at-1] = tick
	}
}

func (e *ending) add(more ending) {
	e.Regular = max(e.Regular, more.Regular)
	for _, tick := range more.Odd {
		e.addOdd(tick)
	}
}

// newClock takes for the step the median interval between the rows of a run.
func newClock(pilot []table.Row) clock {
	var intervals []float64
	for i := 1; i < len(pilot); i++ {
		if a, b := pilot[i-1], pilot[i]; a.Unit == b.Unit && a.Episode == b.Episode && a.Time < b.Time && b.Dropped == 0 {
			intervals = append(intervals, b.Time-a.Time)
		}
	}
	var c clock
	if len(pilot) > 0 {
		c.origin = pilot[0].Time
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

// adjacent reports whether the interval before a row is one step, give or take half of one.
func (c *clock) adjacent(interval float64, r *table.Row) bool {
	if c.step == 0 {
		c.step = interval
	}
	switch {
	case interval >= 1.5*c.step:
		c.long++
	case interval <= 0.5*c.step:
		c.short++
	default:
		c.regular, c.end.Regular = c.regular+1, max(c.end.Regular, r.Time-c.origin)
		return true
	}
	c.firstOdd = cmp.Or(c.firstOdd, r.Line)
	c.end.addOdd(c.tick(r.Time))
	return false
}

// check refuses a log that has no typical step. Such a log often holds several units
// under no name, whose rows would be taken for one another's next step.
func (c *clock) check(s table.Shape) error {
	all := c.regular + c.long + c.short
	if all < 20 || 10*c.short <= all && 100*c.regular >= 55*all {
		return nil
	}
	return &objects.InputError{Source: s.Source, Row: c.firstOdd, Column: s.Time, Problem: fmt.Sprintf(
		"time has no steady step: of %d intervals, %d are much shorter than %.6g and %d much longer; "+
			"resample the log to one step or, if it mixes runs, name them in logs.columns.unit or logs.columns.episode; "+
			"if it has lines of other kinds, say which are rows in logs.match",
		all, c.short, c.step, c.long)}
}

// checkEnd refuses a log that loses its step for good. Its latest rows would be in no transition,
// and the verdict would be about the system as it was before them.
func (c *clock) checkEnd(s table.Shape) error {
	last := c.origin + c.end.Regular
	if c.end.Odd[0] <= c.tick(last) {
		return nil
	}
	when := strconv.FormatFloat(last, 'f', -1, 64)
	if c.origin >= cells.EarliestDate {
		when = time.Unix(int64(last/cells.PerSecond(last)), 0).UTC().Format(time.RFC3339)
	}
	return &objects.InputError{Source: s.Source, Column: s.Time, Problem: fmt.Sprintf(
		"time loses its step of %.6g after %s, so the latest rows cannot be used; if the step or the unit of time changed there, "+
			"bring all rows to one, or evaluate the later ones with logs.since", c.seconds(), when)}
}

// seconds is the step, scaled if the times are Unix milli-, micro- or nanoseconds.
func (c *clock) seconds() float64 {
	step := c.step / cells.PerSecond(c.origin)
	if c.origin >= cells.EarliestDate && step >= 1e-5 {
		return math.Round(step*1e6) / 1e6 // A float64 holds a date to no better.
	}
	return step
}
