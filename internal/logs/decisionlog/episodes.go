package decisionlog

import (
	"fmt"

	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// episodes follows the episodes of a log of decisions, which need no steady step.
type episodes struct {
	shape table.Shape
	order table.Order
	last  table.Row
	// tied is a line of this episode with the time of the row before, or 0. moved says that
	// its rows are not in the file's order.
	tied  int64
	moved bool
}

func newEpisodes(s table.Shape) episodes {
	e := episodes{shape: s, order: table.Order{Shape: s}}
	e.order.Shape.Time = "" // Times may repeat.
	return e
}

// mark marks each row that is not filtered out, if it continues an episode. It returns how many rows
// come before any fault.
func (e *episodes) mark(rows []table.Row, marks []rowblock.Mark) (sound int, err error) {
	last, kept := &e.last, 0
	for i := range rows {
		r := &rows[i]
		continues, err := e.next(last, r)
		if err != nil {
			return i, err
		}
		if last = r; r.Presence != table.Filtered {
			marks[kept] = rowblock.Continues.If(continues)
			kept++
		}
	}
	e.last = *last
	return len(rows), nil
}

// next reports whether a row continues the last one's episode.
func (e *episodes) next(last, r *table.Row) (continues bool, err error) {
	switch {
	case r.Episode != last.Episode || r.Unit != last.Unit || e.order.Runs == 0:
		e.tied, e.moved = 0, false
		_, err := e.order.Next(&table.Row{Line: r.Line, Unit: r.Unit, Episode: r.Episode})
		return false, err
	case r.Presence != last.Presence:
		return false, &objects.InputError{Source: e.shape.Source, Row: r.Line, Column: e.shape.Episode, Problem: fmt.Sprintf(
			"is that of %s, and logs.where keeps only one of the two, or logs.since or logs.until does; an episode's return needs every step, "+
				"so filter on a column that is the same throughout it, and cut time between episodes", e.shape.RowName(last.Line, r.Line))}
	case r.Presence == table.Filtered:
		return false, nil
	case r.Time < last.Time:
		return false, table.ErrUnordered
	case r.Time == last.Time && e.shape.Time != "":
		e.tied = r.Line
	}
	// The file's order settles a tie, unless the times show that it is not the episode's.
	if e.moved = e.moved || r.Line < last.Line; e.moved && e.tied != 0 {
		return false, &objects.InputError{Source: e.shape.Source, Row: e.tied, Column: e.shape.Time,
			Problem: "is the same as in another row of its episode, whose rows are out of order, so which came first is unknown; " +
				"log time more finely, or name a column of step numbers in logs.columns.time"}
	}
	return true, nil
}
