package logs

import (
	"hash"

	"github.com/plangate/plangate/internal/background"
)

// digestBytes is how much is hashed at a time, so that handing it over costs little.
const digestBytes = 256 << 10

// A digester feeds a hash on another goroutine, beside its caller's work.
type digester struct {
	sum              hash.Hash
	pending, hashing []byte
	busy             background.Group
}

func (d *digester) add(content []byte) {
	if d.pending = append(d.pending, content...); len(d.pending) >= digestBytes {
		d.busy.Wait()
		d.pending, d.hashing = d.hashing[:0], d.pending
		d.busy.Go(func() { d.sum.Write(d.hashing) })
	}
}

// finish returns once the hash has every byte.
func (d *digester) finish() {
	d.busy.Wait()
	d.sum.Write(d.pending)
	d.pending = d.pending[:0]
}
