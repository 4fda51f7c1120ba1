package logs

import (
	"fmt"

	"github.com/plangate/plangate/evaluation/decision"
)

// episodes follows the episodes of a log of decisions, which need no steady step.
type episodes struct {
	shape shape
	order order
	last  row
	// tied is a line of this episode with the time of the row before, or 0. moved says that
	// its rows are not in the file's order.
	tied  int64
	moved bool
}

func newEpisodes(s shape) episodes {
	e := episodes{shape: s, order: order{shape: s}}
	e.order.shape.time = "" // Times may repeat.
	return e
}

// mark marks each row that is not filtered out, if it continues an episode. It returns how many rows
// come before any fault.
func (e *episodes) mark(rows []row, marks []decision.Mark) (sound int, err error) {
	last, kept := &e.last, 0
	for i := range rows {
		r := &rows[i]
		continues, err := e.next(last, r)
		if err != nil {
			return i, err
		}
		if last = r; r.content != filtered {
			marks[kept] = decision.Continues.If(continues)
			kept++
		}
	}
	e.last = *last
	return len(rows), nil
}

// next reports whether a row continues the last one's episode.
func (e *episodes) next(last, r *row) (continues bool, err error) {
	switch {
	case r.episode != last.episode || r.unit != last.unit || e.order.runs == 0:
		e.tied, e.moved = 0, false
		_, err := e.order.next(&row{line: r.line, unit: r.unit, episode: r.episode})
		return false, err
	case r.content != last.content:
		return false, &InputError{Source: e.shape.source, Row: r.line, Column: e.shape.episode, Problem: fmt.Sprintf(
			"is that of %s, and logs.where keeps only one of the two, or logs.since or logs.until does; an episode's return needs every step, "+
				"so filter on a column that is the same throughout it, and cut time between episodes", e.shape.rowName(last.line, r.line))}
	case r.content == filtered:
		return false, nil
	case r.time < last.time:
		return false, errUnordered
	case r.time == last.time && e.shape.time != "":
		e.tied = r.line
	}
	// The file's order settles a tie, unless the times show that it is not the episode's.
	if e.moved = e.moved || r.line < last.line; e.moved && e.tied != 0 {
		return false, &InputError{Source: e.shape.source, Row: e.tied, Column: e.shape.time,
			Problem: "is the same as in another row of its episode, whose rows are out of order, so which came first is unknown; " +
				"log time more finely, or name a column of step numbers in logs.columns.time"}
	}
	return true, nil
}
