package sums

import (
	"context"
	"math"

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

// EachRows shows the log so many rows at a time, which visit may keep. The log's summing must have vouched for its values.
func (s Source) EachRows(ctx context.Context, size, horizon int, visit func(*Rows) error) error {
	width, observed, segmenter := s.Layout.Width(), s.Layout.Observed(), Segmenter{Horizon: horizon}
	var rows *Rows
	var r Row
	err := s.log.Scan(ctx, func(b evaluation.Block) error {
		r.enter(&b)
		for i := range len(b.Values) / width {
			if rows != nil && rows.Len() == size {
				if err := visit(rows); err != nil {
					return err
				}
				rows = nil
			}
			if rows == nil {
				rows = s.newRows(size)
			}
			values := b.Values[i*width:][:width]
			if r.acted = !math.IsNaN(values[observed]); !r.acted {
				values = values[:observed]
			}
			for column, v := range values {
				rows.Columns[column][rows.Len()] = (v - s.Scaler.Centre[column]) / s.Scaler.Scale[column]
			}
			place := Place{Tick: r.Tick, Unit: r.Unit, Episode: r.episode, Depth: int16(min(r.Depth, math.MaxInt16)), Step: -1, Acted: r.acted}
			if step, ok := segmenter.Next(&r); ok && horizon > 0 {
				place.Step = int16(step)
			}
			if b.Lines != nil {
				place.Line = b.Lines[i]
			}
			rows.Places = append(rows.Places, place)
			r.advance(1)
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

func (s Source) newRows(size int) *Rows {
	rows := &Rows{Layout: s.Layout, Scaler: s.Scaler, Places: make([]Place, 0, size)}
	for range s.Layout.Width() {
		rows.Columns = append(rows.Columns, make([]float64, size))
	}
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
