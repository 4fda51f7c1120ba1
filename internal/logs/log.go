// Package logs turns a source's bytes into the blocks that an evaluation reads.
//
// A snapshot holds the source to one content. A table gives its rows: a csvTable in
// the file's order, a sortedTable in the order of their runs. A sieve drops those
// that are filtered out, and a cutter makes blocks of the rest.
package logs

import (
	"context"
	"errors"
	"runtime"

	"github.com/plangate/plangate/evaluation"
)

// Columns names what to read. A row holds Observed, then Actions.
type Columns struct {
	Observed, Actions []string
	// Time, Unit and Episode default to the columns called time or timestamp,
	// unit and episode, where the log has them.
	Time, Unit, Episode string
	// Where keeps only the rows in which each of these columns has one of its values.
	Where map[string][]string
}

// A Log is an evaluation.Log read from a source. Every scan sees the bytes that the
// first saw, or fails. It is for one goroutine at a time.
type Log struct {
	snapshot *snapshot
	tuning   tuning
	table    table
	// summary is that of the last whole scan, and failure the table's own last error.
	summary *Summary
	failure error
}

// New returns the log in source. It reads nothing yet.
func New(source Source, columns Columns) *Log {
	return newTuned(source, columns, tuning{chunkBytes: 256 << 10, workers: min(runtime.GOMAXPROCS(0), 16), sortBytes: 16 << 20})
}

func newTuned(source Source, columns Columns, t tuning) *Log {
	s := newSnapshot(source)
	return &Log{snapshot: s, tuning: t, table: csvTable{snapshot: s, columns: columns, tuning: t}}
}

// Scan implements evaluation.Log. Outside Read, it fails on rows that are out of order.
func (l *Log) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	var stopped error
	c := &cutter{visit: func(b evaluation.Block) error {
		stopped = visit(b)
		return stopped
	}}
	s := &sieve{to: c}
	unplaced, err := l.table.pour(ctx, s)
	if err == nil {
		err = s.check()
	}
	var summary Summary
	if err == nil {
		summary, err = c.finish(unplaced)
	}
	if err == nil {
		l.summary = &summary
	} else if stopped == nil {
		l.failure = err
	}
	return err
}

// Read calls use with the log, and again with the log sorted if its rows turn out to
// be out of order. If it returns nil, the whole log is sound and use's last call saw
// just the content that the summary describes, even if use stopped every scan early.
func (l *Log) Read(ctx context.Context, use func(evaluation.Log) error) (Summary, error) {
	summary, err := l.attempt(ctx, use)
	if !errors.Is(err, errUnordered) {
		return summary, err
	}
	unsorted, sorted := l.table, &sortedTable{partBytes: l.tuning.sortBytes}
	defer func() { sorted.close(); l.table = unsorted }()
	if err := sorted.load(ctx, unsorted); err != nil {
		return Summary{}, err
	}
	l.table = sorted
	summary, err = l.attempt(ctx, use)
	summary.Sorted = true
	return summary, err
}

func (l *Log) attempt(ctx context.Context, use func(evaluation.Log) error) (Summary, error) {
	l.summary, l.failure = nil, nil
	err := use(l)
	if l.failure != nil {
		return Summary{}, l.failure
	}
	if err == nil && l.summary == nil {
		err = l.Scan(ctx, func(evaluation.Block) error { return nil })
	}
	if l.summary == nil {
		return Summary{}, err
	}
	if err := l.snapshot.confirm(ctx); err != nil {
		return Summary{}, err
	}
	l.summary.Digest = l.snapshot.digest()
	return *l.summary, err
}
