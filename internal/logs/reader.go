package logs

import (
	"context"
	"errors"
)

// A reader scans one content of a source, as often as asked and sorted if need be.
type reader struct {
	snapshot *snapshot
	tuning   tuning
	table    table
	// summary is that of the last whole scan, and failure the table's own last error.
	summary *Summary
	failure error
}

func newReader(source Source, wanted selection, t tuning) reader {
	s := newSnapshot(source, t.keepBytes)
	return reader{snapshot: s, tuning: t, table: objectTable{snapshot: s, wanted: wanted, tuning: t}}
}

// scan pours the table into a drain, which sets stopped to any error of its visitor.
func (l *reader) scan(ctx context.Context, stopped *error, to drain) error {
	unplaced, err := l.table.pour(ctx, to)
	var summary Summary
	if err == nil && unplaced.lack != nil {
		err = unplaced.lack
	}
	if err == nil {
		summary, err = to.finish(unplaced.skipped)
	}
	if err == nil {
		l.summary = &summary
	} else if *stopped == nil {
		err = l.snapshot.place(err)
		l.failure = err
	}
	return err
}

// read calls use, and again on sorted rows if they turn out to be out of order. If use
// scans nothing to its end, scanAll must.
func (l *reader) read(ctx context.Context, use, scanAll func() error) (Summary, error) {
	summary, err := l.attempt(ctx, use, scanAll)
	if !errors.Is(err, errUnordered) {
		return summary, err
	}
	unsorted, sorted := l.table, &sortedTable{partBytes: l.tuning.sortBytes}
	defer func() { sorted.spool.close(); l.table = unsorted }()
	if err := sorted.load(ctx, unsorted); err != nil {
		return Summary{}, l.snapshot.place(err)
	}
	l.table = sorted
	summary, err = l.attempt(ctx, use, scanAll)
	summary.Sorted = true
	return summary, err
}

func (l *reader) attempt(ctx context.Context, use, scanAll func() error) (Summary, error) {
	l.summary, l.failure = nil, nil
	err := use()
	if l.failure != nil {
		return Summary{}, l.failure
	}
	if err == nil && l.summary == nil {
		err = scanAll()
	}
	if l.summary == nil {
		return Summary{}, err
	}
	if err := l.snapshot.confirm(ctx); err != nil {
		return Summary{}, err
	}
	l.summary.Digest, l.summary.Objects = l.snapshot.digest(), len(l.snapshot.objects)
	return *l.summary, err
}
