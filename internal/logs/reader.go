package logs

import (
	"context"
	"errors"

	"github.com/plangate/plangate/internal/logs/extsort"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/pivot"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A Reader scans one content of a source, as often as asked and sorted if need be. It is for one goroutine at a time.
type Reader struct {
	*objects.Snapshot
	table     format.Table
	sortBytes int
	// pivoted holds the readings of a long table, once it has been scanned.
	pivoted *pivot.Table
	// sorted holds the rows of a table that proved to be out of order.
	sorted *extsort.Table
	// partial says that the table is a partition of a log, and may lack whole rows.
	partial bool

	// stats are those of the last scan of the table, summary is that of the last whole scan, and failure
	// is the last error that was not a visitor's.
	stats   format.Stats
	summary *Summary
	failure error
}

// NewReader returns a reader of some columns of a source. It reads nothing yet.
func NewReader(source objects.Source, wanted format.Selection, t Tuning) *Reader {
	s := objects.NewSnapshot(source, t.KeepBytes)
	return &Reader{Snapshot: s, sortBytes: t.SortBytes, table: format.Table{Snapshot: s, Formats: formats, Wanted: wanted, ChunkBytes: t.ChunkBytes, Workers: t.Workers}}
}

// Select changes the columns that later scans read.
func (r *Reader) Select(wanted format.Selection) {
	r.unsort()
	r.table.Wanted = wanted
}

// Resume makes later scans read only the rows after these bookmarks in their objects. Those scans fail unless the objects have only grown.
func (r *Reader) Resume(from format.Bookmarks) { r.table.From = from }

// ScanInto gives every row to a stage. The caller sets stopped to any error of its own visitor, which is then no fault of the log.
func (r *Reader) ScanInto(ctx context.Context, stopped *error, to Stage) error {
	item := table.NewMemoryItem(ctx)
	defer item.Release()
	err := r.scanRows(ctx, table.Metered(to, item))
	var plan string
	if err == nil && !r.partial {
		plan, err = PartitionStats{Plans: r.stats.Plans, HasWhole: r.stats.HasWhole, NoRows: r.stats.NoRows}.check()
	}
	var summary Summary
	if err == nil {
		summary, err = to.Finish(r.stats.Skipped)
	}
	if err == nil {
		summary.Plan = plan
		r.summary = &summary
	} else if *stopped == nil {
		err = r.locate(err)
		r.failure = err
	}
	return err
}

func (r *Reader) scanRows(ctx context.Context, to table.Sink) (err error) {
	if r.sorted != nil {
		return r.sorted.Scan(ctx, to)
	}
	if r.table.Wanted.Pivot == nil {
		r.stats, err = r.table.Scan(ctx, to)
		return pivot.Explain(ctx, r.table, err)
	}
	if r.pivoted == nil {
		if r.pivoted, err = pivot.Load(ctx, r.table, r.sortBytes); err != nil {
			return err
		}
	}
	r.stats, err = r.pivoted.Scan(ctx, to)
	return err
}

func (r *Reader) locate(err error) error {
	return (&table.Shape{Source: r.Name(), Objects: r.Names()}).Locate(err)
}

// ReadChecked calls use, and again on sorted rows if they turn out to be out of order. If use scans nothing to its
// end, scanAll must. Without an error, the whole log is sound and use saw just the content that the summary describes.
func (r *Reader) ReadChecked(ctx context.Context, use, scanAll func() error) (summary Summary, err error) {
	defer r.unsort()
	err = r.inOrder(ctx, func() (err error) {
		summary, err = r.attempt(ctx, use, scanAll)
		return err
	})
	summary.Sorted = r.sorted != nil
	return summary, table.Retryable(r.Name(), err)
}

// ReadUnchecked calls use with the reader of the named objects, and again on sorted rows if need be. It does not
// vouch for what use leaves unread. The reader must be closed afterwards.
func (r *Reader) ReadUnchecked(ctx context.Context, names []string, use func(*Reader) error) error {
	part, err := r.Only(ctx, names)
	if err != nil {
		return err
	}
	if part != r {
		defer part.unsort()
	}
	return part.inOrder(ctx, func() error { return use(part) })
}

// inOrder sorts the table and tries again, if need be.
func (r *Reader) inOrder(ctx context.Context, try func() error) (err error) {
	if err := try(); r.sorted != nil || !errors.Is(err, table.ErrUnordered) {
		return err
	}
	if r.sorted, err = extsort.Sort(ctx, r.sortBytes, func(to table.Sink) error { return r.scanRows(ctx, to) }); err != nil {
		return r.locate(err)
	}
	return try()
}

// Only is the reader of the named objects. For all of them, that is this one.
func (r *Reader) Only(ctx context.Context, names []string) (*Reader, error) {
	some, err := r.Snapshot.Only(ctx, names)
	if err != nil || some == r.Snapshot {
		return r, err
	}
	part := &Reader{Snapshot: some, sortBytes: r.sortBytes, table: r.table}
	part.table.Snapshot = some
	return part, nil
}

// Close removes what is kept on disk for later scans.
func (r *Reader) Close() {
	r.unsort()
	r.Snapshot.Close()
}

func (r *Reader) unsort() {
	if r.sorted != nil {
		r.sorted.Close()
		r.sorted = nil
	}
	if r.pivoted != nil {
		r.pivoted.Close()
		r.pivoted = nil
	}
}

func (r *Reader) attempt(ctx context.Context, use, scanAll func() error) (Summary, error) {
	r.summary, r.failure = nil, nil
	err := use()
	if r.failure != nil {
		return Summary{}, r.failure
	}
	if err == nil && r.summary == nil {
		err = scanAll()
	}
	if r.summary == nil {
		return Summary{}, err
	}
	if err := r.Confirm(ctx); err != nil {
		return Summary{}, err
	}
	entries := r.Entries()
	r.summary.Digest, r.summary.Objects = objects.DigestOf(entries), len(entries)
	return *r.summary, err
}

// A Stage is a sink on the way from a table's rows to a family's blocks.
type Stage interface {
	table.SizedSink
	// Finish hands on the rows still held, and sums up with those that the table left out.
	Finish(unplaced table.Skipped) (Summary, error)
}
