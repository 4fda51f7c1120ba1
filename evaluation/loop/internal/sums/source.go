package sums

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/memory"
)

const (
	// headRows is how much of a log's start is held in memory, to choose its scaler.
	headRows = 1 << 15
	// farthestValue is the most scales from its column's centre that a value may
	// lie. Its fourth power must not overflow.
	farthestValue = 1e50
)

// A Source is a log with the scaler to read it in.
type Source struct {
	log  evaluation.Log
	head evaluation.Blocks
	// short is true if the head is the whole log.
	short   bool
	Columns []string
	// Sample is rows spread over the head, in scaled units.
	Sample [][]float64
	// clamp, if positive, is the most scales that a value is let lie from its centre.
	clamp float64
	// Layout has every column of the log.
	Layout model.Layout
	Scaler model.Scaler
	// allowance is for the log's sums.
	allowance memory.Allowance
}

var errHeadRead = errors.New("the head is read")

// ReadHead returns a log's first rows, their values in one piece, and whether they are the whole log.
func ReadHead(ctx context.Context, width int, log evaluation.Log) (head evaluation.Blocks, values []float64, whole bool, err error) {
	err = log.Scan(ctx, func(b evaluation.Block) error {
		if len(b.Values)%width != 0 {
			return ragged(b, width)
		}
		room := headRows*width - len(values)
		if len(values)+len(b.Values) > cap(values) {
			values = slices.Grow(values, min(room, len(b.Values)+3*len(values)))
		}
		values = append(values, b.Values[:min(room, len(b.Values))]...)
		b.Lines = slices.Clone(b.Lines[:min(len(b.Lines), room/width)])
		if head = append(head, b); len(b.Values) > room {
			head[len(head)-1].Values = b.Values[:room]
			return errHeadRead
		}
		return nil
	})
	rest := values
	for i, b := range head {
		head[i].Values, rest = rest[:len(b.Values):len(b.Values)], rest[len(b.Values):]
	}
	if errors.Is(err, errHeadRead) {
		return head, values, false, nil
	}
	return head, values, true, err
}

// Open reads the head of the log. A log that ends within it is not read again.
func Open(ctx context.Context, log evaluation.Log, columns []string, l model.Layout) (Source, error) {
	return open(ctx, log, columns, l, model.ScalerOf)
}

func open(ctx context.Context, log evaluation.Log, columns []string, l model.Layout, scalerOf func(rows []float64, width int) model.Scaler) (Source, error) {
	width := l.Width()
	head, values, whole, err := ReadHead(ctx, width, log)
	if err != nil {
		return Source{}, err
	}
	if len(values) == 0 {
		return Source{}, evaluation.NoRows("has no rows")
	}
	s := Source{log: log, Columns: columns, Layout: l, head: head, short: whole}
	s.Scaler = scalerOf(values, width)
	for _, i := range model.SpreadSample(len(values) / width) {
		row := make([]float64, width)
		if s.Scaler.Standardise(row, values[i*width:(i+1)*width]); linalg.AllFinite(row) {
			s.Sample = append(s.Sample, row)
		}
	}
	return s, nil
}

// HeadOnly is the source cut to its head.
func (s Source) HeadOnly() Source {
	s.log, s.short = s.head, true
	return s
}

// Whole reports whether the head is the whole log.
func (s Source) Whole() bool { return s.short }

// HeadLength counts the head's rows.
func (s Source) HeadLength() (rows int) {
	for _, b := range s.head {
		rows += len(b.Values) / s.Layout.Width()
	}
	return rows
}

// Reopened is the source for another problem on the same log, whose layout may differ in its targets.
func (s Source) Reopened(log evaluation.Log, l model.Layout, allowance memory.Allowance) Source {
	if s.log, s.Layout, s.allowance = log, l, allowance; s.short {
		return s.HeadOnly()
	}
	return s
}

// SourceKey is the same for two sources of one log if they read it alike.
func SourceKey(columns []string, l model.Layout) string {
	l.Targets, l.Instruments = 0, model.Instruments{}
	return fmt.Sprintf("%q %v", columns, l)
}

// Reserve lets stretches of time grow to the length that the head calls for before any row
// is summed, which saves summing its rows one by one.
func (s Source) Reserve(stretches *evaluation.Groups) {
	for _, b := range s.head {
		stretches.Reserve(b.Tick, b.Tick+int64(len(b.Values)/s.Layout.Width())-1)
	}
}

func ragged(b evaluation.Block, width int) error {
	return evaluation.Fault("logs", fmt.Sprintf("has a block of %d values, which is no whole number of rows of %d", len(b.Values), width))
}

// push adds rows to a chunk, in scaled units. Unless acted is set, the last has no action.
func (s *Source) push(c *Chunk, stated []float64, acted bool) error {
	width := len(c.columns)
	rows := len(stated) / width
	for column, values := range c.columns {
		values, from := values[c.rows:][:rows], stated[column:]
		if !acted && column >= width-s.Layout.Actions {
			values[rows-1], values = 0, values[:rows-1]
		}
		centre, scale, limit := s.Scaler.Centre[column], s.Scaler.Scale[column], cmp.Or(s.clamp, farthestValue)
		for i := range values {
			v := (from[i*width] - centre) / scale
			if far := math.Abs(v); !(far < limit) {
				if !(far < farthestValue) {
					return evaluation.Fault("logs", fmt.Sprintf(`has the value "%g" in column %q, where the others lie near "%g"`, from[i*width], s.Columns[column], centre))
				}
				v = math.Copysign(limit, v)
			}
			values[i] = v
		}
	}
	c.rows += rows
	return nil
}
