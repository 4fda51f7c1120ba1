package evaluation

import (
	"context"
	"fmt"
)

// A Scanner is a log of any family, which gives its rows some at a time, in the form that the family reads.
type Scanner[Rows any] interface {
	// Scan calls visit with the rows in order. They are valid only during the call. It
	// stops at visit's first error and returns it, perhaps wrapped.
	Scan(ctx context.Context, visit func(Rows) error) error
}

// A RowError is a fault in one row of a log.
type RowError struct {
	Line int64
	// Field names the part of the row, such as "reward".
	Field string
	// Problem completes a sentence that begins with the field. All that it repeats of the log is in double quotes.
	Problem string
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %s %s", e.Line, e.Field, e.Problem) }

// A Log is a stream of blocks: unit after unit, within a unit episode after episode, within
// those by time. It can be read more than once, and every scan yields the same rows.
type Log interface {
	Scanner[Block]
}

// A Link says how a block follows the one before it.
type Link int

const (
	// Starts marks the first row of a unit or of an episode.
	Starts Link = iota
	// Continues marks a block whose first row is the step after the last one.
	Continues
	// Resumes marks the first row after a gap or a skipped row.
	Resumes
)

// A Block is one or more consecutive steps of one run: rows with no change of
// unit or episode and no gap between them.
type Block struct {
	// Values holds the rows one after another, and is valid only during the
	// visit. Every value is finite, except that the actions of a run's last row
	// may all be NaN.
	Values []float64
	Link   Link
	// Unit and Episode number the log's units and episodes from 1 in the order
	// of the scan. They are 0 in a log that has none. In the parts of a log, a unit
	// may have any number above 0 that is its own in all of them.
	Unit, Episode int
	// Tick is the first row's place on the log's clock, in steps. Units share
	// the clock, and within a unit it never runs backwards.
	Tick int64
	// Lines, if not nil, has each row's place in the log's files, by which a check names a row. It is
	// valid only during the visit.
	Lines []int64
}

// Blocks is a Log held in memory.
type Blocks []Block

// Scan implements Log.
func (bs Blocks) Scan(ctx context.Context, visit func(Block) error) error {
	for _, b := range bs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := visit(b); err != nil {
			return err
		}
	}
	return nil
}
