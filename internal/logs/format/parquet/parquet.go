package parquet

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/background"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/format/parquet/columnar"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

const (
	// batchCells is about how many cells of a Parquet file are decoded at a time.
	batchCells = 1 << 16
	// maxBatches is how many are in memory at once: one being decoded, one handed on, and those parsed meanwhile.
	maxBatches = 4
)

// Claims recognises Parquet's first bytes.
func Claims(top []byte) bool { return bytes.HasPrefix(top, []byte(columnar.Magic)) }

// A reader gives the rows of one Parquet file.
type reader struct {
	in     *format.Input
	file   *columnar.File
	layout *format.Layout
	// wants has what to read of the file, and places where in the header the vectors of each belong.
	wants  []columnar.Want
	places [][]int

	// groups counts the row groups that were begun or skipped. The last has cursors, and left rows to go.
	groups  int
	cursors []*columnar.Cursor
	left    int64
	// decoded counts the file's rows so far, and passed those of the content's size bytes that were passed over in step.
	decoded, passed, size int64
	// skipped counts the rows so far that were not decoded after all, and toSkip those of the whole file.
	skipped, toSkip int64
	// held counts the footer and the cursors.
	held        *memory.Item
	footerBytes int
}

// A batch is some rows on their way from the file's columns to a parser.
type batch struct {
	format.Parser
	firstLine int64
	rows      int
	// vectors has the columns that are used, by place.
	vectors []format.Vector
}

// Read decodes the columns of a batch at once, while those before it are parsed and handed on.
func Read(ctx context.Context, in *format.Input) error {
	content, err := in.Random()
	if err != nil {
		return err
	}
	r := reader{in: in, size: content.Size(), held: table.NewMemoryItem(ctx), footerBytes: columnar.FooterBytes(content)}
	defer r.held.Release()
	if err := r.reserve(); err != nil {
		return err
	}
	defer r.closeGroup()
	if r.file, err = columnar.Open(content); err != nil {
		return r.fault(err)
	}
	offerPreviews(ctx, in, r.file)
	if err := r.choose(); err != nil {
		return err
	}
	if r.excerpt(content); r.toSkip < r.file.Rows() {
		if err := in.CheckTime(r.layout); err != nil {
			return err
		}
	}
	for s := range background.Ahead(maxBatches, r.next, r.parse) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := in.Write(&s.Parser); err != nil {
			return err
		}
	}
	return nil
}

// next decodes a batch, and reports whether more may follow.
func (r *reader) next(s *batch) bool {
	s.Start(r.layout)
	s.rows = 0
	s.Err = objects.Guard(r.in.Name, func() error {
		r.skipGroups(&s.Parser)
		if err := r.nextGroup(); err != nil || r.left == 0 {
			return err
		}
		return r.decode(s)
	})
	return s.Err == nil && s.rows > 0
}

// nextGroup moves on to a row group that has rows left, if there is one.
func (r *reader) nextGroup() error {
	for ; r.left == 0 && r.groups < r.file.Groups(); r.groups++ {
		last := r.cursors
		r.closeGroup()
		rows, cursors, err := r.file.Group(r.groups, r.wants)
		if err != nil {
			return r.fault(err)
		}
		for i := range min(len(last), len(cursors)) {
			cursors[i].Reuse(last[i])
		}
		r.left, r.cursors = rows, cursors
		if err := r.reserve(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) batchRows() int { return max(64, batchCells/max(8, len(r.layout.Used))) }

// reserve counts the footer and the row group before they are decoded. A fault names the largest column.
func (r *reader) reserve() error {
	total, largest := r.footerBytes, 0
	fault := objects.InputError{Source: r.in.Name, Problem: "write smaller pages, and fewer row groups in a file"}
	for i, c := range r.cursors {
		bytes := c.Bytes(r.batchRows(), maxBatches)
		if total += bytes; bytes > largest {
			largest, fault.Row, fault.Column = bytes, r.decoded+1, r.file.Columns[r.wants[i].Column].Name
		}
	}
	return table.Reserve(r.held, total, fault)
}

func (r *reader) decode(s *batch) error {
	s.firstLine, s.rows = r.decoded+1, int(min(r.left, int64(r.batchRows())))
	r.decoded, r.left = r.decoded+int64(s.rows), r.left-int64(s.rows)
	if s.vectors == nil {
		s.vectors = make([]format.Vector, len(r.layout.Names))
	}
	var decoding errgroup.Group
	decoding.SetLimit(r.in.Workers)
	// Which fault is told must not depend on which goroutine is first.
	faults := make([]error, 1+len(r.cursors))
	decoding.Go(func() error {
		faults[0] = objects.Guard(r.in.Name, r.skipDecoded)
		return nil
	})
	for i, c := range r.cursors {
		decoding.Go(func() error {
			var vectors []*columnar.Vector
			for _, place := range r.places[i] {
				vectors = append(vectors, (*columnar.Vector)(&s.vectors[place]))
			}
			faults[1+i] = objects.Guard(r.in.Name, func() error { return r.fault(c.Read(s.rows, r.left == 0, vectors...)) })
			return nil
		})
	}
	_ = decoding.Wait()
	return cmp.Or(faults...)
}

// skipDecoded passes over as great a share of the content as is decoded of the rows.
func (r *reader) skipDecoded() error {
	from := r.passed
	r.passed = int64(float64(r.size) * float64(r.decoded-r.skipped) / float64(r.file.Rows()-r.toSkip))
	return r.in.Skip(r.passed - from)
}

func (r *reader) parse(s *batch) {
	if s.Err == nil && s.rows > 0 {
		s.Err = objects.Guard(r.in.Name, func() error { return s.ParseColumns(s.firstLine, s.rows, s.vectors) })
	}
}

func (r *reader) closeGroup() {
	for _, c := range r.cursors {
		c.Close()
	}
	r.cursors = nil
}

// fault classes an error of the file, which may be the source's own.
func (r *reader) fault(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*objects.UnavailableError](err); ok {
		return failure
	}
	if column, ok := errors.AsType[*columnar.ColumnError](err); ok {
		return &objects.InputError{Source: r.in.Name, Column: column.Column, Problem: column.Err.Error()}
	}
	if errors.Is(err, columnar.ErrUnfinished) && r.in.Growing() {
		return &objects.UnavailableError{Source: r.in.Name, Err: errors.New("it " + err.Error())}
	}
	return &objects.InputError{Source: r.in.Name, Problem: err.Error()}
}
