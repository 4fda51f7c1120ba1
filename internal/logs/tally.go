package logs

import "fmt"

// A tally is what can be judged only once all of a log is parsed.
type tally struct {
	skipped  Skipped
	hasWhole bool
	// firstEmpty is a parser's first empty cell, and empty is the log's.
	firstEmpty spot
	empty      *InputError
	// hasUnended says that a last line may be cut short.
	hasUnended bool
	// hasMatch says that the filters kept a row, and sightings what they saw in the others.
	hasMatch  bool
	sightings sightings
	// hole is a row that was skipped at the end of an object, where nothing else would show it,
	// and lack says why there is no whole row.
	hole, lack *InputError
}

func (t *tally) merge(later tally) {
	t.skipped.add(later.skipped)
	t.hasWhole = t.hasWhole || later.hasWhole
	t.hasUnended = t.hasUnended || later.hasUnended
	t.hasMatch = t.hasMatch || later.hasMatch
	t.sightings.merge(later.sightings)
}

// check refuses a log without a whole row. l is nil if it had no header either.
func (t *tally) check(source string, l *layout) *InputError {
	fault := &InputError{Source: source, Empty: true}
	switch {
	case t.hasWhole:
		return nil
	case l == nil:
		fault.Problem = "is empty; a log needs a header and a row for each step"
	case t.skipped.Filtered > 0 && !t.hasMatch:
		fault.Problem = t.sightings.explain(*l, t.skipped.Filtered)
	case t.empty != nil:
		fault.Source, fault.Row, fault.Column = t.empty.Source, t.empty.Row, t.empty.Column
		fault.Problem = "is empty, and every row has an empty cell; a log needs whole rows"
	case t.skipped.OutOfRange > 0:
		fault.Window = true
		fault.Problem = fmt.Sprintf("logs.since and logs.until keep none of its %d rows; widen them, and mind that a date without a zone is UTC", t.skipped.OutOfRange)
	case t.hasUnended:
		fault.Problem = "is empty but for one row, which has no line end and may be cut short"
	default:
		fault.Problem = "is empty below its header; a log needs a row for each step"
	}
	return fault
}
