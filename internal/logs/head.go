package logs

import (
	"context"

	"github.com/plangate/plangate/evaluation"
)

// A Clock is the time of a log's first row, and its step.
type Clock struct{ Origin, Step float64 }

// ReadHead calls use with the named objects, in order, and returns their clock. Unlike Read it does
// not vouch for what use leaves unread. The log must be closed afterwards.
func (l *Log) ReadHead(ctx context.Context, names []string, use func(evaluation.Log) error) (Clock, error) {
	r, err := l.only(ctx, names)
	if err != nil {
		return Clock{}, err
	}
	if r != &l.reader {
		defer r.unsort()
	}
	var blocks *cutter
	err = r.inOrder(ctx, func() error {
		return use(l.scanning(r, func(s *sieve, _ *deduplicator, c *cutter) drain {
			blocks = c
			return s
		}))
	})
	if err != nil || blocks == nil || blocks.clock == nil {
		return Clock{}, err
	}
	return Clock{blocks.clock.origin, blocks.clock.step}, nil
}
