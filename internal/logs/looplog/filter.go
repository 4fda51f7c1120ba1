package looplog

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A filter is the sink that drops filtered rows, and tells each other row whether some lay
// before it in its run. Time alone would not show that: with every other row filtered out,
// what is left has a steady step.
type filter struct {
	to    logs.Stage
	shape table.Shape
	// runs follows the order of units and episodes, and time is the last row's.
	runs table.Order
	time float64

	// kept is the time of the run's last kept row. since counts the filtered rows after
	// that, and earliest is the time of the first.
	kept, earliest float64
	since          int
	// cut counts the kept rows that are parted from an earlier one, and joined the others that have one.
	cut, joined int64

	out table.Batch
}

func (f *filter) Begin(of table.Shape) {
	f.shape, f.runs.Shape = of, of
	f.runs.Shape.Time = "" // A filtered row may share another's time.
	f.to.Begin(of)
}

func (f *filter) Write(b table.Batch) error {
	if err := checkDither(f.shape); err != nil {
		return err
	}
	if !f.shape.MayFilter {
		return f.to.Write(b)
	}
	f.out.Reset()
	for i, r := range b.Rows {
		if err := f.follow(r); err != nil {
			return err
		}
		if r.Presence == table.Filtered {
			f.drop(r)
			continue
		}
		f.out.Rows = append(f.out.Rows, f.keep(r))
		f.out.Values = append(f.out.Values, b.Values[i*f.shape.Width:][:f.shape.Width]...)
	}
	return f.to.Write(f.out)
}

// follow checks that a row is in order, and starts afresh if it begins a run.
func (f *filter) follow(r table.Row) error {
	change, err := f.runs.Next(&table.Row{Line: r.Line, Unit: r.Unit, Episode: r.Episode})
	if change != table.SameRun {
		f.kept, f.since = math.Inf(-1), 0
	} else if r.Time < f.time {
		return table.ErrUnordered
	}
	f.time = r.Time
	return err
}

// drop notes a filtered row, unless it has a kept row's time and so is of another system.
func (f *filter) drop(r table.Row) {
	if f.shape.Time != "" && r.Time == f.kept {
		return
	}
	if f.since++; f.since == 1 {
		f.earliest = r.Time
	}
}

func (f *filter) keep(r table.Row) table.Row {
	first := math.IsInf(f.kept, -1)
	// An episode that has lost its first rows does not start. A unit's run starts anywhere.
	if (f.shape.Time == "" || f.earliest < r.Time) && (!first || f.shape.Episode != "") {
		r.Dropped = f.since
	}
	switch {
	case first:
	case r.Dropped > 0:
		f.cut++
	default:
		f.joined++
	}
	f.kept, f.since = r.Time, 0
	return r
}

func (f *filter) Finish(unplaced table.Skipped) (logs.Summary, error) {
	if err := f.check(); err != nil {
		return logs.Summary{}, err
	}
	return f.to.Finish(unplaced)
}

// check refuses a filter that leaves no two rows together.
func (f *filter) check() error {
	if f.cut == 0 || f.joined > 0 {
		return nil
	}
	return &objects.InputError{Source: f.shape.Source, Empty: true, Problem: fmt.Sprintf(
		"logs.where leaves no two consecutive rows: filtered rows lie in all %d places between kept ones; "+
			"if they are of other systems or runs, name the column that says so in logs.columns.unit or logs.columns.episode", f.cut)}
}

func (f *filter) Bytes() int { return f.runs.Bytes() + f.out.Bytes() + f.to.Bytes() }
