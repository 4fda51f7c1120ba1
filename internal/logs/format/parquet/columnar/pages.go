package columnar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// oldDictionary is what Spark and version 1.0 of the format call a dictionary's encoding.
const oldDictionary = format.PlainDictionary //nolint:staticcheck // Files still have it.

// A pageValidator checks what the pages of one column in one row group claim, before any is decoded.
type pageValidator struct {
	column *parquet.Column
	chunk  *format.ColumnMetaData
	pages  *io.SectionReader
	buffer []byte

	footprint
}

// run returns about the most memory that reading the pages holds at once.
func (s *pageValidator) run() (held int64, err error) {
	if codecOf(s.chunk.Codec) == nil {
		return 0, fmt.Errorf("is compressed with %s; write it with snappy, zstd or gzip", s.chunk.Codec)
	}
	var dictionary, values int64
	for at := int64(0); at < s.pages.Size(); {
		header, length, err := s.header(at)
		if err != nil {
			return 0, damaged(err)
		}
		stored, size := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
		count, encoding := contents(&header)
		switch at += int64(length); {
		case max(stored, size) > maxPageBytes || count > maxPageValues:
			return 0, fmt.Errorf("has a page of %d bytes and %d values, and the limits are %d and %d; if the file is sound, write smaller pages or row groups",
				max(stored, size), count, maxPageBytes, maxPageValues)
		case min(stored, size, count) < 0 || stored > s.pages.Size()-at:
			return 0, damaged(errors.New("a page does not fit its column"))
		}
		cost, shared := stored+2*size+40*count, int64(0)
		switch encoding {
		case format.RLEDictionary, oldDictionary:
			cost = stored + size + 6*count
		case format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray:
			if shared, err = s.checkDeltas(&header, at); err != nil {
				return 0, damaged(err)
			}
			cost += 2 * shared
		case format.Plain, format.RLE, format.ByteStreamSplit:
		default:
			return 0, fmt.Errorf("has the encoding %s; write it plain or with a dictionary", encoding)
		}
		if s.add(&header, shared); header.Type == format.DictionaryPage {
			dictionary += cost
		} else {
			held, values = max(held, cost), values+count
		}
		at += stored
	}
	if values != s.chunk.NumValues {
		return 0, damaged(fmt.Errorf("a column claims %d values, and its pages %d", s.chunk.NumValues, values))
	}
	return dictionary + held, nil
}

// header reads a page's header, whose length is not known before.
func (s *pageValidator) header(at int64) (header format.PageHeader, length int, err error) {
	for size := int64(256); size <= maxHeaderBytes; size *= 16 {
		b, failed := s.read(at, min(size, s.pages.Size()-at))
		if failed != nil {
			return header, 0, failed
		}
		if length, err = decodeThrift(b, &header); err == nil {
			break
		}
	}
	return header, length, err
}

func (s *pageValidator) read(at, size int64) ([]byte, error) {
	if int64(cap(s.buffer)) < size {
		s.buffer = make([]byte, size)
	}
	_, err := io.ReadFull(io.NewSectionReader(s.pages, at, size), s.buffer[:size])
	return s.buffer[:size], err
}

// contents is how many values a page has, and how they are encoded.
func contents(h *format.PageHeader) (int64, format.Encoding) {
	switch h.Type {
	case format.DictionaryPage:
		dictionary := h.DictionaryPageHeader.V
		if dictionary.Encoding == oldDictionary {
			dictionary.Encoding = format.Plain // Its old name.
		}
		return int64(dictionary.NumValues), dictionary.Encoding
	case format.DataPageV2:
		return int64(h.DataPageHeaderV2.V.NumValues), h.DataPageHeaderV2.V.Encoding
	default:
		return int64(h.DataPageHeader.V.NumValues), h.DataPageHeader.V.Encoding
	}
}

// checkDeltas checks the sizes that the delta encodings state inside a page, and returns
// the bytes that its texts repeat of one another.
func (s *pageValidator) checkDeltas(h *format.PageHeader, at int64) (shared int64, err error) {
	if h.Type == format.DictionaryPage {
		return 0, errors.New("a dictionary is not plain")
	}
	data, err := s.values(h, at)
	if err != nil || len(data) == 0 {
		return 0, err
	}
	count, encoding := contents(h)
	rest, err := skipDeltas(data, count)
	if err != nil || encoding != format.DeltaByteArray {
		return 0, err
	}
	if _, err := skipDeltas(rest, count); err != nil {
		return 0, err
	}
	prefixes, err := parquet.DeltaBinaryPacked.DecodeInt32(nil, data[:len(data)-len(rest)])
	for _, prefix := range prefixes {
		shared += int64(uint32(prefix))
	}
	if shared > maxPageBytes {
		return 0, fmt.Errorf("a page's texts are longer than the limit of %d bytes", maxPageBytes)
	}
	return shared, err
}

// values is a data page without its compression and its levels.
func (s *pageValidator) values(h *format.PageHeader, at int64) ([]byte, error) {
	data, err := s.read(at, int64(h.CompressedPageSize))
	if err != nil {
		return nil, err
	}
	codec, out := codecOf(s.chunk.Codec), make([]byte, h.UncompressedPageSize)
	if v2 := h.DataPageHeaderV2.V; h.Type == format.DataPageV2 {
		data = data[max(0, v2.RepetitionLevelsByteLength):][max(0, v2.DefinitionLevelsByteLength):]
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			return data, nil
		}
		return codec.Decode(out, data)
	}
	data, err = codec.Decode(out, data)
	for _, level := range []int{s.column.MaxRepetitionLevel(), s.column.MaxDefinitionLevel()} {
		if level > 0 && err == nil {
			data = data[4:][binary.LittleEndian.Uint32(data):]
		}
	}
	return data, err
}

// skipDeltas returns what follows a run of delta-packed integers, of which there may be most.
func skipDeltas(data []byte, most int64) ([]byte, error) {
	next := func() uint64 {
		value, length := binary.Uvarint(data)
		data = data[max(0, length):]
		return value
	}
	block, parts, count, _ := next(), next(), next(), next()
	if count > uint64(most) || parts == 0 || block < parts || block > maxPageValues {
		return nil, errors.New("a page has more deltas than values")
	}
	for left := int64(count) - 1; left > 0; {
		next()
		widths := data[:parts]
		data = data[parts:]
		for i := 0; i < len(widths) && left > 0; i++ {
			data = data[min(uint64(len(data)), block/parts*uint64(widths[i])/8):]
			left -= int64(block / parts)
		}
	}
	return data, nil
}
