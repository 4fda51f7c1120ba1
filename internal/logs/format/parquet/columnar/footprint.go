package columnar

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// FooterBytes is about the memory that opening a file takes.
func FooterBytes(content *io.SectionReader) int {
	const growth = 12
	var size [4]byte
	if _, err := content.ReadAt(size[:], content.Size()-int64(len(size)+len(Magic))); err != nil {
		return 0
	}
	if stated := binary.LittleEndian.Uint32(size[:]); stated <= maxFooterBytes && int64(stated) < content.Size() {
		return growth * int(stated)
	}
	return 0 // Open refuses the file.
}

// A footprint is what the pages of a column take once they are decoded.
type footprint struct {
	// dictionary and page, the largest, are in bytes and in values.
	dictionary, page struct{ bytes, values int64 }
	// plainBytes sums the pages that need no dictionary, and densest is their most bytes for a value.
	plainBytes, densest int64
}

func (f *footprint) add(h *format.PageHeader, shared int64) {
	count, encoding := contents(h)
	size := int64(h.UncompressedPageSize) + shared
	switch {
	case h.Type == format.DictionaryPage:
		f.dictionary.bytes, f.dictionary.values = f.dictionary.bytes+size, f.dictionary.values+count
	case encoding == format.RLEDictionary || encoding == oldDictionary:
		f.page.bytes = max(f.page.bytes, size+3*count)
	default:
		f.page.bytes, f.page.values = max(f.page.bytes, size), max(f.page.values, count)
		f.plainBytes, f.densest = f.plainBytes+size, max(f.densest, size/max(1, count))
	}
}

// Bytes is about the most memory that the cursor holds, with so many vectors of so many rows.
func (c *Cursor) Bytes(rows, vectors int) int {
	f := c.footprint
	bytes, values := f.dictionary.bytes+f.page.bytes, f.dictionary.values+f.page.values
	if !c.want.Texts {
		return int(2*bytes + 8*values)
	}
	// A vector keeps the texts of every page that it has a row of.
	letters := min(f.densest*int64(rows), maxTextBytes) + f.page.bytes
	return int(3*bytes + 32*values + min(f.plainBytes, int64(vectors)*letters))
}
