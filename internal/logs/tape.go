package logs

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/plangate/plangate/evaluation"
)

const (
	// reelWords is about how many numbers are written or read at a time.
	reelWords = 1 << 15
	// labelWords is how many come before a block's values.
	labelWords = 5
)

// A tape is a log whose first whole scan leaves its blocks in a temporary file, for the later ones. A
// log that does not fit there is parsed for each scan.
type tape struct {
	log   evaluation.Log
	spool spool
	// reels has the length of each write, which is of whole blocks.
	reels  []int
	whole  bool
	spoilt bool
}

// Taped calls use with the log, for several scans at the price of one parsing.
func Taped(log evaluation.Log, use func(evaluation.Log) error) error {
	t := &tape{log: log}
	defer t.spool.close()
	return use(t)
}

func (t *tape) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	if t.whole {
		return t.replay(ctx, visit)
	}
	t.spool.close()
	t.reels = nil
	var reel []float64
	word := func(n int64) float64 { return math.Float64frombits(uint64(n)) }
	err := t.log.Scan(ctx, func(b evaluation.Block) error {
		reel = append(reel, word(int64(len(b.Values))), word(int64(b.Link)), word(int64(b.Unit)), word(int64(b.Episode)), word(b.Tick))
		if reel = append(reel, b.Values...); len(reel) >= reelWords {
			t.write(reel)
			reel = reel[:0]
		}
		return visit(b)
	})
	if err == nil {
		t.write(reel)
		t.whole = !t.spoilt
	}
	return err
}

// bytesOf is the numbers' own memory. Only this process reads the tape.
func bytesOf(numbers []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), 8*len(numbers))
}

func (t *tape) write(reel []float64) {
	if t.spoilt {
		return
	}
	t.reels = append(t.reels, len(reel))
	if _, err := t.spool.Write(bytesOf(reel)); err != nil || t.spool.size > maxSpoolBytes {
		t.spoilt = true
		t.spool.close()
	}
}

func (t *tape) replay(ctx context.Context, visit func(evaluation.Block) error) error {
	var reel []float64
	var at int64
	for _, length := range t.reels {
		if err := ctx.Err(); err != nil {
			return err
		}
		reel = slices.Grow(reel[:0], length)[:length]
		if _, err := t.spool.file.ReadAt(bytesOf(reel), at); err != nil {
			return unavailable("a temporary file", err)
		}
		at += 8 * int64(length)
		for rest := reel; len(rest) > 0; {
			label := func(i int) int64 { return int64(math.Float64bits(rest[i])) }
			end := labelWords + int(label(0))
			b := evaluation.Block{Values: rest[labelWords:end:end], Link: evaluation.Link(label(1)), Unit: int(label(2)), Episode: int(label(3)), Tick: label(4)}
			if err := visit(b); err != nil {
				return err
			}
			rest = rest[end:]
		}
	}
	return nil
}
