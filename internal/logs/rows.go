package logs

import "context"

// A row is a logged row without its values.
type row struct {
	line int64
	time float64
	unit string
	// episode is a hash of the label, since a log may have millions.
	episode uint64
	content content
	// dropped counts the filtered rows just before this one in its run. A sieve sets it.
	dropped int
}

// content says how much of a row is there.
type content uint8

const (
	whole content = iota
	// actionless rows have every state and no action.
	actionless
	// incomplete rows have a place in their run, and an empty cell.
	incomplete
	// filtered rows have only a place in their run. They go no further than the sieve.
	filtered
)

// A batch is some rows, and their values and texts one row after another.
type batch struct {
	rows   []row
	values []float64
	texts  []string
}

func (b *batch) reset() { b.rows, b.values, b.texts = b.rows[:0], b.values[:0], b.texts[:0] }

// A shape says what a log's rows hold.
type shape struct {
	source string
	// objects are those that the rows' lines refer to.
	objects []*pinned
	width   int
	// numbers and texts name the selection's columns as the log spells them, or are empty for one that it lacks.
	numbers, texts []string
	// time, unit and episode name those columns, or are empty.
	time, unit, episode string
	// filtered says that some rows may be filtered out.
	filtered bool
}

// slice is a batch's rows from up to to.
func (s *shape) slice(b batch, from, to int) batch {
	texts := len(s.texts)
	return batch{rows: b.rows[from:to], values: b.values[from*s.width : to*s.width], texts: b.texts[from*texts : to*texts]}
}

// A sink takes a table's shape, then its batches. A batch is valid during the call.
type sink interface {
	begin(shape)
	take(batch) error
}

// A drain is a sink that ends a scan.
type drain interface {
	keeper
	// finish hands on the rows still held, and sums up with those that the table left out.
	finish(unplaced Skipped) (Summary, error)
}

// A table is a log's rows before they are cut into runs.
type table interface {
	// pour gives every row to the sink, and counts those that have no place in a run.
	pour(context.Context, sink) (tally, error)
}
