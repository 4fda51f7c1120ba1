package logs

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/plangate/plangate/internal/logs/columnar"
)

// stripeCells is about how many cells of a Parquet file are decoded at a time.
const stripeCells = 1 << 17

func isParquet(top []byte) bool { return bytes.HasPrefix(top, []byte(columnar.Magic)) }

// A parquetReader gives the rows of one Parquet file.
type parquetReader struct {
	in    *input
	file  *columnar.File
	wants []columnar.Want
	cells []cell
	line  int64
}

// A stripe is some rows, with a vector for each column that is read.
type stripe struct {
	rows    int
	vectors []columnar.Vector
	err     error
}

func readParquet(ctx context.Context, in *input) error {
	content, err := in.random()
	if err != nil {
		return err
	}
	r := parquetReader{in: in}
	if r.file, err = columnar.Open(content); err != nil {
		return r.fault(err)
	}
	if err := r.choose(); err != nil {
		return err
	}
	for group := range r.file.Groups() {
		if err := r.readGroup(ctx, group); err != nil {
			return err
		}
	}
	return nil
}

// choose finds the columns to read, and whether as numbers or as texts.
func (r *parquetReader) choose() error {
	var names []string
	for _, c := range r.file.Columns {
		names = append(names, c.Name)
	}
	used, err := r.in.begin(names)
	if err != nil {
		return err
	}
	for _, place := range used {
		kind := r.file.Columns[place].Kind
		if kind == columnar.Other {
			return &InputError{Source: r.in.name, Column: names[place],
				Problem: "has a type that cannot be read; write it as a number, a string, a boolean, a timestamp or a list of strings"}
		}
		asText := kind == columnar.Text || kind == columnar.List || r.in.parser.isLabel(place)
		r.wants = append(r.wants, columnar.Want{Column: place, Numbers: !asText, Texts: asText})
	}
	r.cells = make([]cell, len(names))
	return nil
}

// readGroup decodes the columns at once, while the rows of the stripe before are handed on.
func (r *parquetReader) readGroup(ctx context.Context, group int) error {
	left, cursors, err := r.file.Group(group, r.wants)
	if err != nil || left == 0 {
		return r.fault(err)
	}
	for _, c := range cursors {
		defer c.Close()
	}
	workers := r.in.rows.tuning.workers
	decode := func(s *stripe) bool {
		s.rows = int(min(left, int64(max(64, stripeCells/max(8, len(cursors))))))
		s.vectors = slices.Grow(s.vectors[:0], len(cursors))[:len(cursors)]
		left -= int64(s.rows)
		var decoding errgroup.Group
		decoding.SetLimit(workers)
		for i, c := range cursors {
			decoding.Go(func() error { return c.Read(&s.vectors[i], s.rows, left == 0) })
		}
		s.err = decoding.Wait()
		return s.err == nil && left > 0
	}
	for s := range ahead(2, decode, nil) {
		if s.err != nil {
			return r.fault(s.err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.add(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetReader) add(s *stripe) error {
	for row := range s.rows {
		for i, want := range r.wants {
			switch v, c := &s.vectors[i], &r.cells[want.Column]; {
			case v.Null[row]:
				*c = cell{}
			case want.Texts:
				*c = textCell(v.Texts[row])
			case math.IsNaN(v.Numbers[row]):
				*c = textCell("NaN") // Unlike a null, it is the result of a fault.
			case r.file.Columns[want.Column].Kind == columnar.Time:
				*c = cell{kind: timeKind, number: v.Numbers[row]}
			default:
				*c = numberCell(v.Numbers[row])
			}
		}
		r.line++
		if err := r.in.add(r.line, r.cells); err != nil {
			return err
		}
	}
	return nil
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
