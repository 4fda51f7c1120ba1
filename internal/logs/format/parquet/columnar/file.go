package columnar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The largest file that this package takes.
const (
	maxFooterBytes = 16 << 20
	// maxFooterParts bounds the items of the footer's lists, of which a column has about 8 in each row group.
	maxFooterParts = 1 << 20
	maxFields      = 20_000
	maxDepth       = 32
	maxNameBytes   = 1024
	maxHeaderBytes = 1 << 20
	maxPageBytes   = 64 << 20
	maxPageValues  = 4 << 20
	// maxHeldBytes bounds the memory for one page and the dictionary of every column that is read.
	maxHeldBytes = 512 << 20
	// maxTextBytes bounds the texts, or the distinct lists, of one Read.
	maxTextBytes = 32 << 20
)

// Magic begins and ends a Parquet file.
const Magic = "PAR1"

// ErrUnfinished says that a file lacks the footer, which its writer adds last.
var ErrUnfinished = errors.New("has no Parquet footer, so it is cut short or still being written")

// A File is an open Parquet file.
type File struct {
	// Columns has the leaves of the schema.
	Columns []Column
	file    *parquet.File
	content *io.SectionReader
	outline *outline
	// footerAt is the offset at which the footer begins.
	footerAt int64
}

// An outline is the part of a footer that is checked before the library decodes it all. It also has
// the counts of nulls, since the library's own gives 0 for a count that the writer left out.
type outline struct {
	Schema    []format.SchemaElement `thrift:"2,required"`
	NumRows   int64                  `thrift:"3,required"`
	RowGroups []struct {
		Columns []struct {
			Chunk struct {
				Statistics struct {
					Nulls thrift.Null[int64] `thrift:"3,optional"`
				} `thrift:"12,optional"`
			} `thrift:"3,optional"`
		} `thrift:"1,required"`
		NumRows int64 `thrift:"3,required"`
	} `thrift:"4,required"`
}

// Open reads a file's footer.
func Open(content *io.SectionReader) (f *File, err error) {
	defer contain(&err)
	footer, err := readFooter(content)
	if err != nil {
		return nil, err
	}
	var o outline
	if _, err := decodeThrift(footer, &o); err != nil {
		return nil, damaged(err)
	}
	if err := checkSchema(&o); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(content, content.Size(),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(codecs...))
	if err != nil {
		return nil, damaged(err)
	}
	f = &File{file: file, content: content, outline: &o, footerAt: content.Size() - int64(len(footer)+4+len(Magic))}
	for _, field := range file.Root().Columns() {
		f.addLeaves(field, []string{field.Name()}, "", 0)
	}
	return f, nil
}

// addLeaves names the columns below a field, which may be in the named list. The next wrappers levels are that list's, and no part of a name.
func (f *File) addLeaves(field *parquet.Column, path []string, list string, wrappers int) {
	if field.Leaf() {
		f.Columns = append(f.Columns, newColumn(strings.Join(path, "."), list, field))
		return
	}
	if logical := field.Type().LogicalType(); logical != nil {
		if _, ok := logical.Value.(*format.ListType); ok {
			list, wrappers = strings.Join(path, "."), 2
		}
	}
	for _, child := range field.Columns() {
		if wrappers > 0 && len(field.Columns()) == 1 {
			f.addLeaves(child, path, list, wrappers-1)
		} else {
			f.addLeaves(child, append(path, child.Name()), list, 0)
		}
	}
}

// Groups counts the row groups.
func (f *File) Groups() int { return len(f.file.RowGroups()) }

// Rows counts the rows of all groups.
func (f *File) Rows() int64 { return f.file.NumRows() }

// readFooter returns the footer, unless it is too long.
func readFooter(content *io.SectionReader) ([]byte, error) {
	var tail [8]byte
	end := content.Size() - int64(len(tail))
	if end < int64(len(Magic)) {
		return nil, ErrUnfinished
	}
	if _, err := io.ReadFull(io.NewSectionReader(content, end, int64(len(tail))), tail[:]); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	switch {
	case string(tail[4:]) == "PARE":
		return nil, errors.New("is encrypted; write it without Parquet's encryption")
	case string(tail[4:]) != Magic:
		return nil, ErrUnfinished
	case size > end:
		return nil, damaged(errors.New("the footer is longer than the file"))
	case size > maxFooterBytes:
		return nil, fmt.Errorf("has a footer of %d bytes, and the limit is %d; write larger row groups, or several files", size, maxFooterBytes)
	}
	footer := make([]byte, size)
	if _, err := content.ReadAt(footer, end-size); err != nil {
		return nil, err
	}
	return footer, nil
}

func checkSchema(metadata *outline) error {
	if len(metadata.Schema) > maxFields {
		return fmt.Errorf("has %d fields, and the limit is %d", len(metadata.Schema), maxFields)
	}
	var unseen []int32 // For each open group, its children yet to come.
	var nameBytes []int
	leaves := 0
	for _, field := range metadata.Schema {
		length := len(field.Name)
		if n := len(unseen); n > 0 {
			unseen[n-1]--
			length += nameBytes[n-1]
		}
		if field.Type.Valid {
			leaves++
		}
		if field.NumChildren.V > 0 {
			unseen, nameBytes = append(unseen, field.NumChildren.V), append(nameBytes, length)
		}
		if len(unseen) > maxDepth || length > maxNameBytes {
			return fmt.Errorf("has a field past the limit of %d levels or %d bytes of name", maxDepth, maxNameBytes)
		}
		for n := len(unseen); n > 0 && unseen[n-1] == 0; n-- {
			unseen, nameBytes = unseen[:n-1], nameBytes[:n-1]
		}
	}
	var rows int64
	for _, group := range metadata.RowGroups {
		if rows += group.NumRows; len(group.Columns) != leaves || group.NumRows < 0 || rows < 0 {
			return damaged(errors.New("a row group does not fit the schema"))
		}
	}
	if rows != metadata.NumRows {
		return damaged(fmt.Errorf("it claims %d rows, and its row groups %d", metadata.NumRows, rows))
	}
	return nil
}

// damaged keeps the cause short and printable, since it may repeat the file's bytes.
func damaged(cause error) error { return damage{cause} }

type damage struct{ cause error }

func (d damage) Error() string {
	return fmt.Sprintf("is damaged Parquet (%.120q); write or copy the file again", d.cause.Error())
}

func (d damage) Unwrap() error { return d.cause }

func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}
