package logs

import "fmt"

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

// next reports whether a row continues the last one's episode.
func (e *episodes) next(r row) (continues bool, err error) {
	if e.shape.episode == "" {
		return false, nil
	}
	last := e.last
	e.last = r
	change, err := e.order.next(row{line: r.line, unit: r.unit, episode: r.episode})
	switch {
	case err != nil || change != sameRun:
		e.tied, e.moved = 0, false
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
