package logs

import (
	"context"
	"errors"
)

// A reader scans one content of a source, as often as asked and sorted if need be.
type reader struct {
	snapshot *snapshot
	tuning   tuning
	table    objectTable
	// summary is that of the last whole scan, and failure the table's own last error.
	summary *Summary
	failure error
	// sorted holds the rows of a table that proved to be out of order.
	sorted *sortedTable
	// partial says that the table is part of a log, and may lack whole rows. poured is its last tally.
	partial bool
	poured  tally
}

func newReader(source Source, wanted selection, t tuning) reader {
	s := newSnapshot(source, t.keepBytes)
	return reader{snapshot: s, tuning: t, table: objectTable{snapshot: s, wanted: wanted, tuning: t}}
}

// scan pours the table into a drain, which sets stopped to any error of its visitor.
func (l *reader) scan(ctx context.Context, stopped *error, to drain) error {
	var rows table = l.table
	if l.sorted != nil {
		rows = l.sorted
	}
	metered := &meter{to: to, item: newItem(ctx)}
	defer metered.item.Release()
	unplaced, err := rows.pour(ctx, metered)
	var summary Summary
	if l.poured = unplaced; err == nil && unplaced.lack != nil && !l.partial {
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
func (l *reader) read(ctx context.Context, use, scanAll func() error) (summary Summary, err error) {
	defer l.unsort()
	err = l.inOrder(ctx, func() (err error) {
		summary, err = l.attempt(ctx, use, scanAll)
		return err
	})
	summary.Sorted = l.sorted != nil
	return summary, postponed(l.snapshot.source.Name, err)
}

// inOrder sorts the table and tries again, if need be.
func (l *reader) inOrder(ctx context.Context, try func() error) error {
	if err := try(); l.sorted != nil || !errors.Is(err, errUnordered) {
		return err
	}
	sorted := &sortedTable{partBytes: l.tuning.sortBytes, spillBytes: maxSpillBytes, held: newItem(ctx)}
	if err := sorted.load(ctx, l.table); err != nil {
		sorted.close()
		return l.snapshot.place(err)
	}
	l.sorted = sorted
	return try()
}

// Close removes what is kept on disk for later scans.
func (l *reader) Close() {
	l.unsort()
	for _, o := range l.snapshot.objects {
		o.copied.close()
	}
}

func (l *reader) unsort() {
	if l.sorted != nil {
		l.sorted.close()
		l.sorted = nil
	}
}

// only is the reader of the named objects. For all of them, that is this one.
func (l *reader) only(ctx context.Context, names []string) (*reader, error) {
	some, err := l.snapshot.only(ctx, names)
	if err != nil || len(some.objects) == len(l.snapshot.objects) {
		return l, err
	}
	table := l.table
	table.snapshot = some
	return &reader{snapshot: some, tuning: l.tuning, table: table}, nil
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
	l.summary.Digest, l.summary.Objects = digestOfAll(l.snapshot.entries()), len(l.snapshot.objects)
	return *l.summary, err
}
