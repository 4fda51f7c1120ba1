package sums

import (
	"context"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// Rows is a stretch of a log in memory, by column and in scaled units, for what sums cannot show.
type Rows struct {
	Layout  model.Layout
	Scaler  model.Scaler
	Columns [][]float64
	Places  []Place
}

// A Place says where a row lies in its log.
type Place struct {
	Tick int64
	// Depth counts the earlier rows of its run.
	Depth int32
	// Step is the row's step in an episode or window that reaches the horizon, and otherwise −1.
	Step int32
	Unit int32
	// Acted is false for a run's last row if that has no action.
	Acted bool
}

// HeadRows is the log's head, with its steps over a horizon. The log's summing must have vouched for it.
func (s Source) HeadRows(horizon int) *Rows {
	count := 0
	for _, b := range s.head {
		count += len(b.Values) / s.Layout.Width()
	}
	rows, segmenter := &Rows{Layout: s.Layout, Scaler: s.Scaler, Places: make([]Place, 0, count)}, Segmenter{Horizon: horizon}
	for range s.Layout.Width() {
		rows.Columns = append(rows.Columns, make([]float64, count))
	}
	_ = s.HeadOnly().Each(context.Background(), func(r *Row) { // Blocks in memory cannot fail.
		at := len(rows.Places)
		for column, v := range r.Values {
			rows.Columns[column][at] = v
		}
		rows.Places = append(rows.Places, Place{Tick: r.Tick, Depth: int32(r.Depth), Step: -1, Unit: int32(r.Unit), Acted: r.acted})
		if step, ok := segmenter.Next(r); ok && step == horizon-1 {
			for ; step >= 0; step, at = step-1, at-1 {
				rows.Places[at].Step = int32(step)
			}
		}
	})
	return rows
}

// Len counts the rows.
func (r *Rows) Len() int { return len(r.Places) }

// Followed reports whether a row has a next one in its run.
func (r *Rows) Followed(row int) bool { return row+1 < r.Len() && r.Places[row+1].Depth > 0 }

// Row writes one row's values.
func (r *Rows) Row(values []float64, row int) {
	for column := range values {
		values[column] = r.Columns[column][row]
	}
}

// Action is the column of an action.
func (r *Rows) Action(action int) []float64 { return r.Columns[r.Layout.Observed()+action] }

// Whole reports whether the head is the whole log.
func (s Source) Whole() bool { return s.short }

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

// MeanOfUnit writes the mean of a unit's first rows that have actions, at most so many from the given one on.
// It returns how many rows the unit has from there, up to a limit.
func (r *Rows) MeanOfUnit(mean []float64, first, most, limit int) (length int) {
	clear(mean)
	taken := 0.0
	for ; length < limit && first+length < r.Len() && r.Places[first+length].Unit == r.Places[first].Unit; length++ {
		if length < most && r.Places[first+length].Acted {
			taken++
			for column := range mean {
				mean[column] += (r.Columns[column][first+length] - mean[column]) / taken
			}
		}
	}
	return length
}
