package columnar

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// A Want says which column to read, by its place in File.Columns, and how.
type Want struct {
	Column         int
	Numbers, Texts bool
	// Items, if set, are the indexes of the items to read of a List, in ascending order.
	Items []int
	// FirstRows, if set, is the most rows that will be read of a column that is no List. The values of later ones are not converted.
	FirstRows int
}

// A Vector is some rows of a column. A null is "" among the texts, and 0 among the numbers.
type Vector struct {
	Numbers []float64
	Texts   []string
	Null    []bool
	// Nulls counts the nulls.
	Nulls int
}

// A ColumnError is a fault in one column.
type ColumnError struct {
	Column string
	Err    error
}

func (e *ColumnError) Error() string { return fmt.Sprintf("column %q %v", e.Column, e.Err) }

func (e *ColumnError) Unwrap() error { return e.Err }

var errLongTexts = fmt.Errorf("has texts past the limit of %d bytes for neighbouring rows; write shorter labels", maxTextBytes)

// A Cursor reads one column of one row group. Different cursors may be used at once.
type Cursor struct {
	column Column
	want   Want
	pages  parquet.Pages
	// unread counts the values that the pages still have, nulls too.
	unread    int64
	footprint footprint

	dictionary, plain values
	// loaded counts the dictionary's values that are converted.
	loaded int

	// The page has size entries, of which at are read. Those that are not null have a value
	// in from, by way of indexes if there are any, and taken of these are read.
	page                    parquet.Page
	definitions, repetition []byte
	from                    *values
	indexes                 []int32
	size, at, taken         int
	hasNulls                bool
	// letters counts the bytes of the pages' texts that this Read keeps in memory.
	letters int

	list  []byte
	lists map[string]string
}

// Group returns the number of rows in a row group, and a cursor for each want. The caller closes them.
func (f *File) Group(group int, wants []Want) (rows int64, cursors []*Cursor, err error) {
	defer contain(&err)
	metadata := &f.file.Metadata().RowGroups[group]
	if metadata.NumRows == 0 {
		return 0, nil, nil
	}
	var held int64
	for _, want := range wants {
		c := f.Columns[want.Column]
		chunk := &metadata.Columns[c.leaf.Index()].MetaData
		start := chunkStart(chunk)
		if start < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > f.content.Size()-start ||
			chunk.Codec != f.file.Metadata().RowGroups[0].Columns[c.leaf.Index()].MetaData.Codec {
			return 0, nil, &ColumnError{c.Name, damaged(errors.New("a column does not fit the file"))}
		}
		s := pageValidator{column: c.leaf, chunk: chunk, pages: io.NewSectionReader(f.content, start, chunk.TotalCompressedSize)}
		cost, err := s.run()
		if held += cost; err == nil && held > maxHeldBytes {
			err = fmt.Errorf("needs, with the other columns, more than the limit of %d bytes for its pages; write smaller pages or row groups", maxHeldBytes)
		}
		if err != nil {
			return 0, nil, &ColumnError{c.Name, err}
		}
		cursors = append(cursors, &Cursor{column: c, want: want, unread: chunk.NumValues, footprint: s.footprint})
	}
	for _, c := range cursors {
		c.pages = f.file.RowGroups()[group].ColumnChunks()[c.column.leaf.Index()].Pages()
	}
	return metadata.NumRows, cursors, nil
}

// Reuse takes over the storage of a cursor that is closed, such as its column's in the last row group.
func (c *Cursor) Reuse(closed *Cursor) {
	c.dictionary, c.plain = closed.dictionary.storage(c.footprint.dictionary.values), closed.plain.storage(c.footprint.page.values)
}

// Close gives back the cursor's buffers.
func (c *Cursor) Close() {
	parquet.Release(c.page)
	_ = c.pages.Close() // It reads and writes nothing.
}

// Read overwrites vectors with the next rows: one for each of the want's items, or else one for the
// column. last says that they should be the row group's last.
func (c *Cursor) Read(rows int, last bool, vectors ...*Vector) error {
	if err := c.read(vectors, rows, last); err != nil {
		return &ColumnError{c.column.Name, err}
	}
	return nil
}

func (c *Cursor) read(vectors []*Vector, rows int, last bool) (err error) {
	defer contain(&err)
	c.letters = 0
	for _, v := range vectors {
		v.reset(c.want, rows, c.column.form.null || c.want.Items != nil)
	}
	switch {
	case c.column.form.null:
		return nil
	case c.want.Items != nil:
		err = c.readItems(vectors, rows)
	case c.column.Kind == List:
		err = c.readLists(vectors[0])
	default:
		err = c.readScalars(vectors[0])
	}
	if err == nil && last && (c.at < c.size || c.unread > 0) {
		return damaged(errors.New("a column has more rows than its row group"))
	}
	return err
}

// reset leaves so many rows without values, which are all null or all not.
func (v *Vector) reset(want Want, rows int, null bool) {
	v.Null, v.Nulls = zeroed(v.Null, rows), 0
	if want.Numbers {
		v.Numbers = zeroed(v.Numbers, rows)
	}
	if want.Texts {
		v.Texts = zeroed(v.Texts, rows)
	}
	for ; null && v.Nulls < rows; v.Nulls++ {
		v.Null[v.Nulls] = true
	}
}

func zeroed[T bool | float64 | string](s []T, size int) []T {
	s = slices.Grow(s[:0], size)[:size]
	clear(s)
	return s
}

// turn moves to the next page with entries, if this one is read.
func (c *Cursor) turn() error {
	for c.at == c.size {
		if c.letters > maxTextBytes {
			return errLongTexts
		}
		parquet.Release(c.page)
		c.page = nil
		page, err := c.pages.ReadPage()
		if err != nil {
			return damaged(err)
		}
		c.page, c.definitions, c.repetition = page, page.DefinitionLevels(), page.RepetitionLevels()
		c.size, c.at, c.taken = int(page.NumValues()), 0, 0
		c.unread -= page.NumValues()
		nulls := int(page.NumNulls())
		c.hasNulls = nulls > 0
		data, dictionary := page.Data(), page.Dictionary()
		count := min(c.size-nulls, cmp.Or(c.want.FirstRows, c.size))
		if dictionary == nil {
			c.from, c.indexes = &c.plain, nil
			c.plain.load(c.column.form, data, count, c.want)
			c.letters += len(c.plain.letters)
			continue
		}
		c.from, c.indexes = &c.dictionary, data.Int32()
		needed := dictionary.Len()
		if c.want.FirstRows > 0 && count > 0 {
			needed = min(needed, int(slices.Max(c.indexes[:count]))+1)
		}
		if needed > c.loaded {
			c.dictionary.load(c.column.form, dictionary.Page().Data(), needed, c.want)
			c.loaded = needed
		}
	}
	return nil
}

// take is the place in from of the next value.
func (c *Cursor) take() int {
	c.taken++
	if c.from == &c.dictionary {
		return int(c.indexes[c.taken-1])
	}
	return c.taken - 1
}

// set gives a row the value at a place in from.
func (c *Cursor) set(v *Vector, row, place int) {
	if c.want.Numbers {
		v.Numbers[row] = c.from.numbers[place]
	}
	if c.want.Texts {
		v.Texts[row] = c.from.text(place)
	}
}

func (c *Cursor) readScalars(v *Vector) error {
	present := byte(c.column.leaf.MaxDefinitionLevel())
	for row := 0; row < len(v.Null); {
		if err := c.turn(); err != nil {
			return err
		}
		count := min(len(v.Null)-row, c.size-c.at)
		if !c.hasNulls {
			c.gather(v, row, count)
			row, c.at = row+count, c.at+count
			continue
		}
		for end := row + count; row < end; row, c.at = row+1, c.at+1 {
			if present > 0 && c.definitions[c.at] != present {
				v.Null[row] = true
				v.Nulls++
				continue
			}
			c.set(v, row, c.take())
		}
	}
	return nil
}

// gather copies the next values of a page without nulls to some rows.
func (c *Cursor) gather(v *Vector, row, count int) {
	if c.from == &c.plain {
		if c.want.Numbers {
			copy(v.Numbers[row:], c.plain.numbers[c.at:c.at+count:len(c.plain.numbers)])
		}
		if c.want.Texts {
			for i := range count {
				v.Texts[row+i] = c.plain.text(c.at + i)
			}
		}
		return
	}
	indexes := c.indexes[c.at : c.at+count : len(c.indexes)]
	if c.want.Numbers {
		to, from := v.Numbers[row:][:count], c.dictionary.numbers
		for i, index := range indexes {
			to[i] = from[index]
		}
	}
	if c.want.Texts {
		to := v.Texts[row:][:count]
		for i, index := range indexes {
			to[i] = c.dictionary.text(int(index))
		}
	}
}
