package decisionlog

import (
	"context"
	"slices"
	"strings"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/policy"
)

// CountSegments has the split of the last scan, if there is one, count its draws by the columns that were neither read nor
// set aside. It reads the whole log again, which may be sorted or cut into files by one of them.
func (d *Log) CountSegments(ctx context.Context) error {
	if d.split == nil {
		return nil
	}
	scanned, aside := d.shape, append(slices.Clone(d.columns.Ignore), policy.MissingColumn)
	scanned.Unread = slices.DeleteFunc(slices.Clone(scanned.Unread), func(column string) bool {
		return slices.ContainsFunc(aside, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), column) })
	})
	_, unreadable, err := d.peekUnread(ctx, d.Reader, scanned, func(columns []string, first int) table.Sink {
		return &segmentCounter{to: d.split.Segments(columns), first: first, labels: newLabelEncoder(scanned, d.columns, true)}
	})
	d.split.SetUncounted(unreadable)
	return err
}

// A segmentCounter is the sink that fills segments, whose columns are the texts from first on.
type segmentCounter struct {
	to     *decision.Segments
	first  int
	shape  table.Shape
	labels labelEncoder

	// scanned has a batch's texts as the scan had them, and cells the others of the rows in from.
	scanned, cells []string
	from           []int32
	out            rowblock.Block
}

func (c *segmentCounter) Begin(shape table.Shape) { c.shape = shape }

func (c *segmentCounter) Write(b table.Batch) error {
	out := &c.out
	c.scanned, c.cells, c.from, out.Lines, out.Units, out.Relabelled = c.scanned[:0], c.cells[:0], c.from[:0], out.Lines[:0], out.Units[:0], false
	for i, r := range b.Rows {
		texts := c.shape.Slice(b, i, i+1).Texts
		if c.scanned = append(c.scanned, texts[:c.first]...); r.Presence != table.Filtered {
			c.cells, c.from = append(c.cells, texts[c.first:]...), append(c.from, int32(i))
			out.Lines, out.Units = append(out.Lines, r.Line), append(out.Units, r.Unit)
		}
	}
	out.Marks = withLength(out.Marks, len(c.from))
	if _, err := c.labels.encode(table.Batch{Rows: b.Rows, Texts: c.scanned}, c.from, out); err != nil {
		return err
	}
	more, err := c.to.Add(out, c.cells)
	if err == nil && !more {
		return errSampled
	}
	return err
}
