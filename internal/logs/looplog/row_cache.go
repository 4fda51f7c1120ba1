package looplog

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/objects"
)

const (
	// chunkWords is about how many numbers are written or read at a time.
	chunkWords = 1 << 15
	// headerWords is how many come before a block's values, which its lines follow.
	headerWords = 6
)

// A rowCache is a log whose first whole scan leaves its blocks in a temporary file, for the later ones. A
// log that does not fit there is parsed for each scan.
type rowCache struct {
	log  evaluation.Log
	file objects.TempFile
	// chunks has the length of each write, which is of whole blocks.
	chunks   []int
	complete bool
	failed   bool
}

// WithRowCache calls use with the log, for several scans at the price of one parsing.
func WithRowCache(log evaluation.Log, use func(evaluation.Log) error) error {
	c := &rowCache{log: log}
	defer c.file.Close()
	return use(c)
}

func (c *rowCache) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	if c.complete {
		return c.replay(ctx, visit)
	}
	c.file.Close()
	c.chunks = nil
	var chunk []float64
	word := func(n int64) float64 { return math.Float64frombits(uint64(n)) }
	err := c.log.Scan(ctx, func(b evaluation.Block) error {
		chunk = append(chunk, word(int64(len(b.Values))), word(int64(b.Link)), word(int64(b.Unit)), word(int64(b.Episode)), word(b.Tick), word(int64(len(b.Lines))))
		if chunk = append(append(chunk, b.Values...), recast[float64](b.Lines)...); len(chunk) >= chunkWords {
			c.write(chunk)
			chunk = chunk[:0]
		}
		return visit(b)
	})
	if err == nil {
		c.write(chunk)
		c.complete = !c.failed
	}
	return err
}

// recast is the numbers' own memory, as another type. Only this process reads the file.
func recast[To byte | int64 | float64, From int64 | float64](numbers []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(numbers))), 8*len(numbers)/int(unsafe.Sizeof(To(0))))
}

func (c *rowCache) write(chunk []float64) {
	if c.failed {
		return
	}
	c.chunks = append(c.chunks, len(chunk))
	if _, err := c.file.Write(recast[byte](chunk)); err != nil || c.file.Size() > objects.MaxTempBytes {
		c.failed = true
		c.file.Close()
	}
}

func (c *rowCache) replay(ctx context.Context, visit func(evaluation.Block) error) error {
	var chunk []float64
	var at int64
	for _, length := range c.chunks {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk = slices.Grow(chunk[:0], length)[:length]
		if _, err := c.file.ReadAt(recast[byte](chunk), at); err != nil {
			return objects.Unavailable("a temporary file", err)
		}
		at += 8 * int64(length)
		for rest := chunk; len(rest) > 0; {
			header := func(i int) int64 { return int64(math.Float64bits(rest[i])) }
			end := headerWords + int(header(0))
			b := evaluation.Block{Values: rest[headerWords:end:end], Link: evaluation.Link(header(1)), Unit: int(header(2)), Episode: int(header(3)), Tick: header(4)}
			b.Lines = recast[int64](rest[end:][:header(5)])
			if err := visit(b); err != nil {
				return err
			}
			rest = rest[end+len(b.Lines):]
		}
	}
	return nil
}
