package logs

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/logs/columnar"
)

const (
	// stripeCells is about how many cells of a Parquet file are decoded at a time.
	stripeCells = 1 << 16
	// maxStripes is how many are in memory at once: one being decoded, one handed on, and those parsed meanwhile.
	maxStripes = 4
)

func isParquet(top []byte) bool { return bytes.HasPrefix(top, []byte(columnar.Magic)) }

// A parquetReader gives the rows of one Parquet file.
type parquetReader struct {
	in     *input
	file   *columnar.File
	layout *layout
	wants  []columnar.Want

	// groups counts the row groups that were begun. The last has cursors, and left rows to go.
	groups  int
	cursors []*columnar.Cursor
	left    int64
	// decoded counts the file's rows so far, and passed those of its size bytes that were passed over in step.
	decoded, passed, size int64
	// held counts the footer and the cursors.
	held        *memory.Item
	footerBytes int
}

// readParquet decodes the columns of a stripe at once, while those before it are parsed and handed on.
func readParquet(ctx context.Context, in *input) error {
	content, err := in.random()
	if err != nil {
		return err
	}
	r := parquetReader{in: in, size: content.Size(), held: newItem(ctx), footerBytes: columnar.FooterBytes(content)}
	defer r.held.Release()
	if err := r.hold(); err != nil {
		return err
	}
	defer r.closeGroup()
	if r.file, err = columnar.Open(content); err != nil {
		return r.fault(err)
	}
	if err := r.choose(); err != nil {
		return err
	}
	for s := range ahead(maxStripes, r.next, r.parse) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := in.rows.take(&s.parser); err != nil {
			return err
		}
	}
	return nil
}

// choose finds the columns to read, and whether as numbers or as texts.
func (r *parquetReader) choose() (err error) {
	var names []string
	for _, c := range r.file.Columns {
		names = append(names, c.Name)
	}
	if r.layout, err = r.in.begin(names); err != nil {
		return err
	}
	for _, place := range r.layout.used {
		kind := r.file.Columns[place].Kind
		if kind == columnar.Other {
			return &InputError{Source: r.in.name, Column: names[place],
				Problem: "has a type that cannot be read; write it as a number, a string, a boolean, a timestamp or a list of strings"}
		}
		asText := kind == columnar.Text || kind == columnar.List || r.layout.isLabel(place)
		r.wants = append(r.wants, columnar.Want{Column: place, Numbers: !asText, Texts: asText})
	}
	return nil
}

// next decodes a stripe, and reports whether more may follow.
func (r *parquetReader) next(s *stripe) bool {
	s.start(r.layout)
	s.rows = 0
	s.err = guarded(r.in.name, func() error {
		if err := r.turnGroup(); err != nil || r.left == 0 {
			return err
		}
		return r.decode(s)
	})
	return s.err == nil && s.rows > 0
}

// turnGroup moves on to a row group that has rows left, if there is one.
func (r *parquetReader) turnGroup() error {
	for ; r.left == 0 && r.groups < r.file.Groups(); r.groups++ {
		r.closeGroup()
		rows, cursors, err := r.file.Group(r.groups, r.wants)
		if err != nil {
			return r.fault(err)
		}
		r.left, r.cursors = rows, cursors
		if err := r.hold(); err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetReader) stripeRows() int { return max(64, stripeCells/max(8, len(r.cursors))) }

// hold counts the footer and the row group before they are decoded. A fault names the largest column.
func (r *parquetReader) hold() error {
	total, largest := r.footerBytes, 0
	fault := InputError{Source: r.in.name, Problem: "write smaller pages, and fewer row groups in a file"}
	for i, c := range r.cursors {
		bytes := c.Bytes(r.stripeRows(), maxStripes)
		if total += bytes; bytes > largest {
			largest, fault.Row, fault.Column = bytes, r.decoded+1, r.file.Columns[r.wants[i].Column].Name
		}
	}
	return hold(r.held, total, fault)
}

func (r *parquetReader) decode(s *stripe) error {
	s.firstLine, s.rows = r.decoded+1, int(min(r.left, int64(r.stripeRows())))
	r.decoded, r.left = r.decoded+int64(s.rows), r.left-int64(s.rows)
	if s.vectors == nil {
		s.vectors = make([]columnar.Vector, len(r.file.Columns))
	}
	var decoding errgroup.Group
	decoding.SetLimit(r.in.rows.tuning.workers)
	// Which fault is told must not depend on which goroutine is first.
	faults := make([]error, 1+len(r.cursors))
	decoding.Go(func() error {
		faults[0] = guarded(r.in.name, r.keepPace)
		return nil
	})
	for i, c := range r.cursors {
		decoding.Go(func() error {
			faults[1+i] = guarded(r.in.name, func() error { return r.fault(c.Read(&s.vectors[r.wants[i].Column], s.rows, r.left == 0)) })
			return nil
		})
	}
	_ = decoding.Wait()
	return cmp.Or(faults...)
}

// keepPace passes over as great a share of the content as is decoded of the rows.
func (r *parquetReader) keepPace() error {
	from := r.passed
	r.passed = int64(float64(r.size) * float64(r.decoded) / float64(r.file.Rows()))
	return skip(r.in.content, r.passed-from)
}

func (r *parquetReader) parse(s *stripe) {
	if s.err == nil && s.rows > 0 {
		s.err = guarded(r.in.name, s.parse)
	}
}

func (r *parquetReader) closeGroup() {
	for _, c := range r.cursors {
		c.Close()
	}
	r.cursors = nil
}

// fault classes an error of the file, which may be the source's own.
func (r *parquetReader) fault(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*UnavailableError](err); ok {
		return failure
	}
	if column, ok := errors.AsType[*columnar.ColumnError](err); ok {
		return &InputError{Source: r.in.name, Column: column.Column, Problem: column.Err.Error()}
	}
	if errors.Is(err, columnar.ErrUnfinished) && r.in.growing {
		return &UnavailableError{Source: r.in.name, Err: errors.New("it " + err.Error())}
	}
	return &InputError{Source: r.in.name, Problem: err.Error()}
}
