package sums

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// Rows is a stretch of a log in memory, by column and in scaled units, for what sums cannot show.
type Rows struct {
	Layout  model.Layout
	Scaler  model.Scaler
	Columns [][]float64
	Places  []Place
	// Last is true for the rows that end the scan.
	Last bool
}

// A Place says where a row lies in its log.
type Place struct {
	Tick, Line    int64
	Unit, Episode int
	// Depth counts the earlier rows of its run, up to a large number.
	Depth int16
	// Step is the row's step in an episode or a window of the horizon, and otherwise −1.
	Step int16
	// Acted is false for a run's last row if that has no action.
	Acted bool
}

// EachRows shows the log so many rows at a time, which visit may keep or free. The log's summing must have vouched for its values.
func (s Source) EachRows(ctx context.Context, size, horizon int, visit func(*Rows) error) error {
	width, segmenter := s.Layout.Width(), Segmenter{Horizon: horizon}
	var rows *Rows
	var r Row
	err := s.log.Scan(ctx, func(b evaluation.Block) error {
		for r.enter(&b); len(b.Values) >= width; {
			if rows != nil && rows.Len() == size {
				if err := visit(rows); err != nil {
					return err
				}
				rows = nil
			}
			if rows == nil {
				rows = s.newRows(size)
			}
			count := min(len(b.Values)/width, size-rows.Len(), rowsAtOnce)
			rows.add(b.Values[:count*width], b.Lines, &r, &segmenter)
			b.Values, b.Lines = b.Values[count*width:], b.Lines[min(count, len(b.Lines)):]
		}
		return nil
	})
	if err != nil || rows == nil {
		return err
	}
	for column, values := range rows.Columns {
		rows.Columns[column] = values[:rows.Len()]
	}
	rows.Last = true
	return visit(rows)
}

// rowsAtOnce is few enough rows to stay in the processor's cache while their columns are taken apart.
const rowsAtOnce = 256

// add takes some stated rows, and moves the next row and the segmenter past them. Their lines may be nil.
func (r *Rows) add(stated []float64, lines []int64, next *Row, segmenter *Segmenter) {
	width, observed, first := len(r.Columns), r.Layout.Observed(), r.Len()
	count := len(stated) / width
	for column, values := range r.Columns {
		values, from, centre, scale := values[first:][:count], stated[column:], r.Scaler.Centre[column], r.Scaler.Scale[column]
		for i := range values {
			values[i] = (from[i*width] - centre) / scale
		}
	}
	r.Places = r.Places[:first+count]
	for i := range count {
		if next.acted = !math.IsNaN(stated[i*width+observed]); !next.acted {
			for _, values := range r.Columns[observed:] {
				values[first+i] = 0
			}
		}
		place := &r.Places[first+i]
		place.Tick, place.Line, place.Unit, place.Episode = next.Tick, 0, next.Unit, next.episode
		place.Depth, place.Step, place.Acted = int16(min(next.Depth, math.MaxInt16)), -1, next.acted
		if segmenter.Horizon > 0 {
			if step, ok := segmenter.Next(next); ok {
				place.Step = int16(step)
			}
		}
		if len(lines) > 0 {
			place.Line = lines[i]
		}
		next.advance(1)
	}
}

// freedRows spares a pass over a long log an allocation for each of its bytes.
var freedRows sync.Pool

// Free gives up the rows, whose memory a later visit may be shown.
func (r *Rows) Free() { freedRows.Put(r) }

func (s Source) newRows(size int) *Rows {
	rows, _ := freedRows.Get().(*Rows)
	if rows == nil || rows.Last || cap(rows.Places) != size || len(rows.Columns) != s.Layout.Width() {
		// Columns that lay a power of two apart would evict each other from the processor's cache.
		stride := size + 8
		rows = &Rows{Places: make([]Place, size)}
		for column := range slices.Chunk(make([]float64, stride*s.Layout.Width()), stride) {
			rows.Columns = append(rows.Columns, column[:size])
		}
	}
	rows.Layout, rows.Scaler, rows.Places = s.Layout, s.Scaler, rows.Places[:0]
	return rows
}

// HeadRows is the log's head, with its steps over a horizon.
func (s Source) HeadRows(horizon int) (head *Rows) {
	_ = s.HeadOnly().EachRows(context.Background(), s.HeadLength(), horizon, func(rows *Rows) error { // Blocks in memory cannot fail.
		head = rows
		return nil
	})
	return head
}

// Len counts the rows.
func (r *Rows) Len() int { return len(r.Places) }

// Followed reports whether a row has a next one in its run.
func (r *Rows) Followed(row int) bool { return row+1 < r.Len() && r.Places[row+1].Depth > 0 }

// Row writes one row's first values.
func (r *Rows) Row(values []float64, row int) {
	for column := range values {
		values[column] = r.Columns[column][row]
	}
}

// Action is the column of an action.
func (r *Rows) Action(action int) []float64 { return r.Columns[r.Layout.Observed()+action] }

// Moved reports whether any state differs from the row before.
func (r *Rows) Moved(row int) bool {
	for _, column := range r.Columns[:r.Layout.States] {
		if column[row] != column[row-1] {
			return true
		}
	}
	return false
}

// Dither is the value of one of the last so many observed columns, in the scaled units of the action that it was added to.
func (r *Rows) Dither(dither, dithers, row, action int) float64 {
	column := r.Layout.Observed() - dithers + dither
	return (r.Scaler.Centre[column] + r.Scaler.Scale[column]*r.Columns[column][row]) / r.Scaler.Scale[r.Layout.Observed()+action]
}
