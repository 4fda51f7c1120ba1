package columnar

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// decodeThrift reads the structure at the start of b, and returns its length. It walks it
// first, because the decoder recurses without end, and makes hundreds of bytes of one.
func decodeThrift[T outline | format.PageHeader](b []byte, into *T) (int, error) {
	var protocol thrift.CompactProtocol
	walk := thriftWalk{r: protocol.NewReaderFromBytes(b)}
	if err := walk.value(thrift.STRUCT, 0); err != nil {
		return 0, err
	}
	return walk.r.BytesRead(), thrift.Unmarshal(&protocol, b[:walk.r.BytesRead()], into)
}

type thriftWalk struct {
	r     thrift.BytesReader
	parts int
}

func (w *thriftWalk) value(kind thrift.Type, depth int) (err error) {
	if depth > maxDepth {
		return errors.New("its metadata is nested too deeply")
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = w.r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = w.r.ReadInt64()
	case thrift.DOUBLE:
		_, err = w.r.ReadFloat64()
	case thrift.BINARY:
		_, err = w.r.ReadBytes()
	case thrift.LIST:
		err = w.list(depth)
	case thrift.STRUCT:
		err = w.fields(depth)
	default:
		err = fmt.Errorf("its metadata has a value of type %d", kind)
	}
	return err
}

func (w *thriftWalk) list(depth int) error {
	list, err := w.r.ReadList()
	if w.parts += int(list.Size); w.parts > maxFooterParts {
		return fmt.Errorf("its metadata lists more than the limit of %d items", maxFooterParts)
	}
	for i := int32(0); i < list.Size && err == nil; i++ {
		err = w.value(list.Type, depth+1)
	}
	return err
}

func (w *thriftWalk) fields(depth int) error {
	for {
		field, err := w.r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE {
			continue // The type is the value.
		}
		if err := w.value(field.Type, depth+1); err != nil {
			return err
		}
	}
}
