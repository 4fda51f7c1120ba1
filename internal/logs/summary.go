package logs

import "github.com/plangate/plangate/internal/logs/table"

// A Summary describes one whole scan of a log.
type Summary struct {
	// Read counts the rows below the header, blank ones apart. It is Kept plus
	// the rows of Skipped.
	Read, Kept int64
	Skipped    table.Skipped
	// Gaps counts the places where time jumps by more than a step within a run.
	Gaps int64
	// Units and Episodes are 0 in a log without such a column.
	Units, Episodes int
	// Step is the typical time between rows, or 0 in a log without time. It is in
	// seconds for dates and Unix times, else in the column's own unit.
	Step float64
	// Sorted says that the rows were out of order, and were sorted.
	Sorted bool
	// Plan is the one that wrote the kept rows, in a log that says so.
	Plan string
	// Objects counts the files that make the log.
	Objects int
	// Digest identifies the bytes read, as "sha256:" and 64 hex digits.
	Digest string
}
