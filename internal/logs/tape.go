package logs

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const (
	// maxTapeBytes bounds a tape. A longer log is parsed for each scan.
	maxTapeBytes = 1 << 30
	// tapeWords is how many numbers come before a block's values.
	tapeWords = 5
)

// A tape is a log whose first whole scan leaves its blocks in a temporary file, for the later ones.
type tape struct {
	log   evaluation.Log
	spool spool
	whole bool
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
	out, size := bufio.NewWriterSize(&t.spool, 1<<20), 0
	var encoded []byte
	err := t.log.Scan(ctx, func(b evaluation.Block) error {
		if size += 8 * (tapeWords + len(b.Values)); size <= maxTapeBytes {
			encoded, _ = binary.Append(encoded[:0], binary.LittleEndian, []int64{int64(len(b.Values)), int64(b.Link), int64(b.Unit), int64(b.Episode), b.Tick})
			encoded, _ = binary.Append(encoded, binary.LittleEndian, b.Values)
			_, _ = out.Write(encoded) // Flush repeats an error.
		}
		return visit(b)
	})
	if t.whole = err == nil && size <= maxTapeBytes && out.Flush() == nil; !t.whole {
		t.spool.close()
	}
	return err
}

func (t *tape) replay(ctx context.Context, visit func(evaluation.Block) error) error {
	in := bufio.NewReaderSize(io.NewSectionReader(t.spool.file, 0, t.spool.size), 256<<10)
	var encoded []byte
	read := func(numbers int) error {
		encoded = slices.Grow(encoded[:0], 8*numbers)[:8*numbers]
		_, err := io.ReadFull(in, encoded)
		return err
	}
	var values []float64
	words := make([]int64, tapeWords)
	for left := t.spool.size; left > 0; left -= 8 * (tapeWords + words[0]) {
		err := read(tapeWords)
		if err == nil {
			_, _ = binary.Decode(encoded, binary.LittleEndian, words)
			err = read(int(words[0]))
		}
		if err != nil {
			return unavailable("a temporary file", err)
		}
		values = slices.Grow(values[:0], int(words[0]))[:words[0]]
		_, _ = binary.Decode(encoded, binary.LittleEndian, values)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := visit(evaluation.Block{Values: values, Link: evaluation.Link(words[1]), Unit: int(words[2]), Episode: int(words[3]), Tick: words[4]}); err != nil {
			return err
		}
	}
	return nil
}
