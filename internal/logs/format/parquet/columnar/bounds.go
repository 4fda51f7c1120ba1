package columnar

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
)

// GroupRows counts the rows of a row group.
func (f *File) GroupRows(group int) int64 { return f.file.Metadata().RowGroups[group].NumRows }

// Bounds gives the least and the greatest value of a column in a row group, by the footer's statistics, as a vector of two.
// It reports false unless every row has a value, and the two are equal or else are signed integers, timestamps or dates.
// Floats have no bounds, since those leave out NaN, and nor has INT96, whose order writers disagree on.
func (f *File) Bounds(group int, want Want) (Vector, bool) {
	c := f.Columns[want.Column]
	chunk := &f.file.Metadata().RowGroups[group].Columns[c.leaf.Index()].MetaData
	if c.Kind == Other || c.Kind == List || c.form.null || chunk.NumValues != f.GroupRows(group) || !f.hasNoNulls(group, c) {
		return Vector{}, false
	}
	data, ok := c.bounds(&chunk.Statistics)
	if !ok {
		return Vector{}, false
	}
	var v values
	v.load(c.form, data, 2, want)
	both := Vector{Numbers: v.numbers, Null: make([]bool, 2)}
	if want.Texts {
		both.Texts = []string{v.text(0), v.text(1)}
	}
	return both, true
}

// bounds decodes the statistics' two values. It leaves alone the older fields min and max, whose order may not be the type's.
func (c Column) bounds(s *format.Statistics) (_ encoding.Values, ok bool) {
	least, greatest, size := s.MinValue, s.MaxValue, len(s.MinValue)
	ordered := !c.form.unsigned && !c.form.decimal && !c.TimeOfDay()
	if size == 0 || len(greatest) != size || !ordered && !bytes.Equal(least, greatest) {
		return encoding.Values{}, false
	}
	switch kind := c.leaf.Type().Kind(); {
	case kind == parquet.Int32 && size == 4:
		both := []int32{int32(binary.LittleEndian.Uint32(least)), int32(binary.LittleEndian.Uint32(greatest))}
		return encoding.Int32Values(both), slices.IsSorted(both)
	case kind == parquet.Int64 && size == 8:
		both := []int64{int64(binary.LittleEndian.Uint64(least)), int64(binary.LittleEndian.Uint64(greatest))}
		return encoding.Int64Values(both), slices.IsSorted(both)
	case kind == parquet.ByteArray && c.Kind == Text:
		truncated := s.IsMinValueExact.Valid && !s.IsMinValueExact.V || s.IsMaxValueExact.Valid && !s.IsMaxValueExact.V
		return encoding.ByteArrayValues(slices.Concat(least, greatest), []uint32{0, uint32(size), uint32(2 * size)}), !truncated && bytes.Equal(least, greatest)
	default:
		return encoding.Values{}, false
	}
}

// hasNoNulls reports whether the schema or the statistics say so of a column in a row group.
func (f *File) hasNoNulls(group int, c Column) bool {
	nulls := f.outline.RowGroups[group].Columns[c.leaf.Index()].Chunk.Statistics.Nulls
	return c.leaf.MaxDefinitionLevel() == 0 || nulls.Valid && nulls.V == 0
}
