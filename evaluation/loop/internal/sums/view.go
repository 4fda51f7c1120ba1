package sums

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A RowSet weighs classes to choose the rows that a fit sees.
type RowSet [rowClasses]float64

// The usual sets of rows.
var (
	AllRows   = RowSet{EveryRow: 1}
	StartRows = RowSet{startRow: 1}
)

// Costed is the rows whose cost is the baseline: all of them, less any that are taken out.
func (r RowSet) Costed() RowSet { return RowSet{EveryRow: 1, OutlyingRow: r[OutlyingRow]} }

// A View reads tables that were summed in one layout as a fit in another needs them.
type View struct {
	Stored, Seen model.Layout
}

// Column is the stored column of a seen one. The seen layout may lack the last
// observed columns.
func (v View) Column(seen int) int {
	if seen < v.Seen.Observed() {
		return seen
	}
	return seen + v.Stored.Observed() - v.Seen.Observed()
}

// Columns lists the stored column of each seen one.
func (v View) Columns() []int {
	columns := linalg.Span(0, v.Seen.Width())
	for i := range columns {
		columns[i] = v.Column(i)
	}
	return columns
}

// indices lists where the seen (y, x', dithers) lie in the stored (x', y).
func (v View) indices() []int {
	indices := append(make([]int, 0, v.Seen.Size()+v.Seen.Observed()+(v.Seen.History+1)*v.Seen.Instruments.Dithers), v.Stored.Observed())
	for lag := range v.Seen.History + 1 {
		for column := range v.Seen.Width() {
			indices = append(indices, v.Stored.Observed()+v.Stored.At(lag, v.Column(column)))
		}
	}
	for column := range v.Seen.Observed() {
		indices = append(indices, column)
	}
	for lag := range v.Seen.History + 1 {
		for column := v.Stored.Observed() - v.Seen.Instruments.Dithers; column < v.Stored.Observed(); column++ {
			indices = append(indices, v.Stored.Observed()+v.Stored.At(lag, column))
		}
	}
	return indices
}

// Gram is Σ (y, x') (y, x')ᵀ over the rows whose depth is from the seen history up to deepest.
func (v View) Gram(s evaluation.Sums, rows RowSet, deepest int) linalg.Matrix {
	return v.Unpack(v.AddTo(make([]float64, TableWords(v.Stored, v.Seen.History)), s, rows, deepest))
}

// Unpack is the gram in a table as it is stored.
func (v View) Unpack(triangle []float64) linalg.Matrix { return linalg.Unpack(triangle, v.indices()) }

// AddTo adds the rows of [View.Gram] to a table as it is stored, and returns that.
func (v View) AddTo(triangle []float64, s evaluation.Sums, rows RowSet, deepest int) []float64 {
	for f, weight := range rows {
		for depth := v.Seen.History; weight != 0 && depth <= deepest; depth++ {
			if table := s.At(rowClass(f).table(depth)); len(table) > 0 {
				floats.AddScaled(triangle, weight, table[:len(triangle)])
			}
		}
	}
	return triangle
}

// AppendRead appends a group's tables of the classes, cut to what the view reads of the rows and perhaps of the starts. It copies no numbers.
func (v View) AppendRead(to, group evaluation.Sums, rows RowSet, starts bool) evaluation.Sums {
	size := TableWords(v.Stored, v.Seen.History)
	for class, weight := range rows {
		for depth := range MaxLags + 1 {
			var table []float64
			if weight != 0 || starts && rowClass(class) == startRow {
				table = group.At(rowClass(class).table(depth))
			}
			to = append(to, table[:min(len(table), size):min(len(table), size)])
		}
	}
	return to
}

// Count is the number of a class's rows whose depth is from shallowest to deepest.
func (v View) Count(s evaluation.Sums, class rowClass, shallowest, deepest int) float64 {
	count := 0.0
	for depth := shallowest; depth <= deepest; depth++ {
		if table := s.At(class.table(depth)); len(table) > 0 {
			count += v.rowsIn(table)
		}
	}
	return count
}

func (v View) rowsIn(table []float64) float64 { return table[linalg.Packed(v.Stored.Observed()+1)-1] }

// WithHistory is the view for a fit with another history.
func (v View) WithHistory(history int) View {
	v.Seen.History = history
	return v
}

// Present writes a row's (1, z_t) over y.
func (v View) Present(y, values []float64) []float64 {
	y = append(append(y[:0], 1), values[:v.Seen.Observed()]...)
	return append(y, values[v.Stored.Observed():]...)
}
