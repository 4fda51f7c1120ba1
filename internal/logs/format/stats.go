package format

import (
	"fmt"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// Stats are what can be judged only once all of a log is parsed.
type Stats struct {
	// Skipped counts the rows that no sink is given, or is given only as filtered.
	Skipped table.Skipped
	Plans   PlanCounts
	// HasWhole says that some row is whole, and NoRows, if not, why.
	HasWhole bool
	NoRows   *objects.InputError
	// Truncated is the fault to report if any row follows: an object's last line waits, and no time would show the gap.
	Truncated *objects.InputError
	// Bookmarks has the objects that a later scan can resume.
	Bookmarks Bookmarks

	// firstEmpty is a parser's first empty cell, and empty is the log's.
	firstEmpty cells.Position
	empty      *objects.InputError
	// hasMatch says that the filters kept a row, and seen is what they saw in the others.
	hasMatch bool
	seen     seenValues
}

func (s *Stats) merge(later Stats) {
	s.Skipped.Add(later.Skipped)
	s.Plans = s.Plans.Merge(later.Plans)
	s.HasWhole = s.HasWhole || later.HasWhole
	s.hasMatch = s.hasMatch || later.hasMatch
	s.seen.merge(later.seen)
}

// check refuses a log without a whole row. l is nil if it had no header either.
func (s *Stats) check(source string, l *Layout) *objects.InputError {
	fault := &objects.InputError{Source: source, Empty: true}
	switch {
	case s.HasWhole:
		return nil
	case s.Skipped.Ignored > 0 && s.Skipped.Ignored == s.Skipped.Total() && !s.hasMatch && (l == nil || len(l.match) > 0):
		fault.Problem = fmt.Sprintf("logs.match takes none of its %d lines for a row; list a field and its values as the rows spell them", s.Skipped.Ignored)
	case l == nil && s.Skipped.Unfinished > 0:
		fault.Problem = "is empty but for one line, which has no line end and may be cut short"
	case l == nil:
		fault.Problem = "is empty; a log needs a header and a row for each step"
	case s.Skipped.Filtered > 0 && !s.hasMatch:
		fault.Problem = s.seen.explain(*l, s.Skipped.Filtered)
	case s.empty != nil:
		fault.Source, fault.Row, fault.Column = s.empty.Source, s.empty.Row, s.empty.Column
		fault.Problem = "is empty, and every row has an empty cell; a log needs whole rows"
	case s.Skipped.OutOfRange > 0:
		fault.Window = true
		fault.Problem = fmt.Sprintf("logs.since and logs.until keep none of its %d rows; widen them, and mind that a date without a zone is UTC unless logs.timeZone is set", s.Skipped.OutOfRange)
	case s.Skipped.Unfinished > 0:
		fault.Problem = "is empty but for one row, which has no line end and may be cut short"
	default:
		fault.Problem = "is empty below its header; a log needs a row for each step"
	}
	return fault
}
