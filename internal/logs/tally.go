package logs

import "cmp"

// A tally is what can be judged only once all of a CSV file is parsed.
type tally struct {
	skipped    Skipped
	marks      decimalMarks
	hasWhole   bool
	firstEmpty spot
}

func (t *tally) merge(later tally) {
	t.skipped.add(later.skipped)
	t.marks.merge(later.marks)
	t.hasWhole = t.hasWhole || later.hasWhole
	t.firstEmpty = cmp.Or(t.firstEmpty, later.firstEmpty)
}

func (t *tally) check(l layout) error {
	switch {
	case t.hasWhole:
		return t.marks.check(l)
	case t.firstEmpty.line > 0:
		return l.cellFault(t.firstEmpty.line, t.firstEmpty.place, "is empty, and every row has an empty cell; a log needs whole rows")
	case t.skipped.Unfinished > 0:
		return l.cellFault(0, absent, "is empty but for one row, which has no line end and may be cut short")
	default:
		return l.cellFault(0, absent, "is empty below its header; a log needs a row for each step")
	}
}
