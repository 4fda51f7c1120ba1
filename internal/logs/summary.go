package logs

// A Summary describes one whole scan of a log.
type Summary struct {
	// Read counts the rows below the header, blank ones apart. It is Kept plus
	// the rows of Skipped.
	Read, Kept int64
	Skipped    Skipped
	// Gaps counts the places where time jumps by more than a step within a run.
	Gaps int64
	// Units and Episodes are 0 in a log without such a column.
	Units, Episodes int
	// Step is the typical time between rows, or 0 in a log without time. It is in
	// seconds for dates and Unix times, else in the column's own unit.
	Step float64
	// Sorted says that the rows were out of order, and were sorted.
	Sorted bool
	// Objects counts the files that make the log.
	Objects int
	// Digest identifies the bytes read, as "sha256:" and 64 hex digits.
	Digest string
}

// Skipped counts the rows left out, by cause.
type Skipped struct {
	// EmptyCell counts rows with an empty cell.
	EmptyCell int64
	// Unfinished is 1 if the last line may have been cut short by its writer.
	Unfinished int64
	// Filtered counts rows that Columns.Where does not keep.
	Filtered int64
	// OutOfRange counts rows before Options.Since, or from Options.Until on.
	OutOfRange int64
	// Duplicate counts rows that Options.Duplicates leaves out.
	Duplicate int64
}

// Total counts the rows left out for any cause.
func (s Skipped) Total() int64 {
	return s.EmptyCell + s.Unfinished + s.Filtered + s.OutOfRange + s.Duplicate
}

func (s *Skipped) add(more Skipped) {
	s.EmptyCell += more.EmptyCell
	s.Unfinished += more.Unfinished
	s.Filtered += more.Filtered
	s.OutOfRange += more.OutOfRange
	s.Duplicate += more.Duplicate
}
