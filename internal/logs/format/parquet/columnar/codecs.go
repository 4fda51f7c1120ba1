package columnar

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A boundedCodec decodes no more than fits the buffer, which has the size in the page's header.
type boundedCodec struct {
	compress.Codec
	decode func(dst, src []byte) ([]byte, error)
}

func (c boundedCodec) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		return dst[:0], nil
	}
	return c.decode(dst[:len(dst):len(dst)], src)
}

var codecs = []compress.Codec{
	&parquet.Uncompressed,
	boundedCodec{&parquet.Snappy, decodeSnappy},
	boundedCodec{&parquet.Zstd, decodeZstd},
	boundedCodec{&parquet.Gzip, decodeGzip},
	boundedCodec{&parquet.Brotli, decodeBrotli},
	boundedCodec{&parquet.Lz4Raw, decodeLZ4},
}

func codecOf(code format.CompressionCodec) compress.Codec {
	for _, codec := range codecs {
		if codec.CompressionCodec() == code {
			return codec
		}
	}
	return nil
}

var errOverlong = errors.New("a page holds more than its header says")

func decodeSnappy(dst, src []byte) ([]byte, error) {
	if size, err := snappy.DecodedLen(src); err == nil && size > len(dst) {
		return nil, errOverlong
	}
	return snappy.Decode(dst, src)
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

func decodeZstd(dst, src []byte) ([]byte, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(src, dst[:0])
}

func decodeGzip(dst, src []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(src))
	if err != nil {
		return nil, err
	}
	return drain(dst, r)
}

func decodeBrotli(dst, src []byte) ([]byte, error) {
	return drain(dst, brotli.NewReader(bytes.NewReader(src)))
}

func decodeLZ4(dst, src []byte) ([]byte, error) {
	size, err := lz4.UncompressBlock(src, dst)
	return dst[:size], err
}

// drain reads r to its end, where its checksum is.
func drain(dst []byte, r io.Reader) ([]byte, error) {
	out := bytes.NewBuffer(dst[:0])
	size, err := out.ReadFrom(io.LimitReader(r, int64(len(dst))+1))
	if size > int64(len(dst)) {
		return nil, errOverlong
	}
	return dst[:copy(dst, out.Bytes())], err
}
