package partition

import (
	"context"
	"time"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// A head is the first rows of a log, which fix how each of its partitions is summed.
type head struct {
	Blocks evaluation.Blocks
	Clock  looplog.Clock
	// Dither names the column with each action's dither, as the blocks have them.
	Dither []string
	// NoPropensities is the fault of a log of decisions that has no column of them.
	NoPropensities *objects.InputError
	Origin         origin
	// encoded is the head as a worker sent it.
	encoded []byte
	// prefixes has what was read of each of the origin's objects, if those may grow.
	prefixes []*objects.Prefix
}

// An origin is the objects that a head was read from. Whole says that it has all of their rows.
type origin struct {
	Entries []objects.Entry
	Whole   bool
}

// holds reports whether the head would still do for a log of the listed objects.
func (o *origin) holds(listed []objects.Entry) bool {
	return o != nil && allAmong(o.Entries, listed) && (!o.Whole || len(o.Entries) == len(listed))
}

// A cachedHead is a head with what runs have learnt from it.
type cachedHead struct {
	head
	// id marks the sums that were made by this head.
	id    string
	cache loop.Cache
	// seen is the log's objects as they were last listed.
	seen []objects.Entry
}

func (h *cachedHead) bytes() int {
	if h == nil {
		return 0
	}
	bytes := len(h.encoded) + 200*(len(h.seen)+len(h.Origin.Entries))
	for _, p := range h.prefixes {
		bytes += p.Bytes()
	}
	for _, b := range h.Blocks {
		bytes += 2 * (64 + 8*len(b.Values) + 8*len(b.Lines)) // The cache has a copy.
	}
	if len(h.Blocks) > 0 {
		bytes += 256 << 10 // It also has the head's own sums.
	}
	return bytes
}

// listWithHead lists a log and, unless the known head still holds, reads its head: from the first
// of the choices of objects that fills it, or else from all.
func listWithHead(ctx context.Context, log Log, holds func(listed []objects.Entry) bool, choices func(listed []objects.Entry) [][]objects.Entry) (l listing, h *head, err error) {
	l = listing{Source: log.sourceName(), Taken: time.Now()}
	if l.Objects, err = log.List(ctx); err != nil || holds(l.Objects) {
		return l, nil, err
	}
	for _, some := range choices(l.Objects) {
		if len(some) == 0 || len(some) == len(l.Objects) {
			continue
		}
		// What is wrong with some objects alone need not be wrong with all.
		if h, err := log.readHead(ctx, some); err == nil && !h.Origin.Whole {
			return l, h, nil
		}
	}
	h, err = log.readHead(ctx, l.Objects)
	return l, h, err
}

// prefixes returns ever more of the first objects.
func prefixes(listed []objects.Entry) (choices [][]objects.Entry) {
	for count := 1; count < len(listed); count *= 4 {
		choices = append(choices, listed[:count])
	}
	return choices
}
