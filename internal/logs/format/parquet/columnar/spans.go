package columnar

import (
	"cmp"
	"iter"

	"github.com/parquet-go/parquet-go/format"
)

// FooterSpan gives the offsets between which lie the footer, its length and the last Magic.
func (f *File) FooterSpan() (from, to int64) {
	return f.footerAt, f.content.Size()
}

// GroupSpans yields the offsets between which each column of a row group lies, as the footer has them.
func (f *File) GroupSpans(group int) iter.Seq2[int64, int64] {
	return func(yield func(from, to int64) bool) {
		columns := f.file.Metadata().RowGroups[group].Columns
		for i := range columns {
			chunk := &columns[i].MetaData
			if from := chunkStart(chunk); !yield(from, from+chunk.TotalCompressedSize) {
				return
			}
		}
	}
}

func chunkStart(chunk *format.ColumnMetaData) int64 {
	return cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
}
