package logs

import "cmp"

// A tally is what can be judged only once all of a CSV file is parsed.
type tally struct {
	skipped    Skipped
	marks      decimalMarks
	hasWhole   bool
	firstEmpty spot
	// hasUnended says that the last line may be cut short.
	hasUnended bool
	// hasMatch says that the filters kept a row, and sightings what they saw in the others.
	hasMatch  bool
	sightings sightings
}

func (t *tally) merge(later tally) {
	t.skipped.add(later.skipped)
	t.marks.merge(later.marks)
	t.hasWhole = t.hasWhole || later.hasWhole
	t.hasUnended = t.hasUnended || later.hasUnended
	t.hasMatch = t.hasMatch || later.hasMatch
	t.sightings.merge(later.sightings)
	t.firstEmpty = cmp.Or(t.firstEmpty, later.firstEmpty)
}

func (t *tally) check(l layout) error {
	if t.hasWhole {
		return t.marks.check(l)
	}
	fault := &InputError{Source: l.source, Empty: true}
	switch {
	case t.skipped.Filtered > 0 && !t.hasMatch:
		fault.Problem = t.sightings.explain(l, t.skipped.Filtered)
	case t.firstEmpty.line > 0:
		fault.Row, fault.Column = t.firstEmpty.line, l.name(t.firstEmpty.place)
		fault.Problem = "is empty, and every row has an empty cell; a log needs whole rows"
	case t.hasUnended:
		fault.Problem = "is empty but for one row, which has no line end and may be cut short"
	default:
		fault.Problem = "is empty below its header; a log needs a row for each step"
	}
	return fault
}
