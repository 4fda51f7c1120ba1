package looplog

import (
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
)

// A Clock is the time of a log's first row, and its step.
type Clock struct{ Origin, Step float64 }

// ReadHead calls use with the named objects, in order, and returns their clock. Unlike Read it does
// not vouch for what use leaves unread. The log must be closed afterwards.
func (l *Log) ReadHead(ctx context.Context, names []string, use func(evaluation.Log) error) (Clock, error) {
	var blocks *segmenter
	err := l.findingDither(func() error {
		return l.ReadUnchecked(ctx, names, func(r *logs.Reader) error {
			return use(l.scanning(r, func(s *filter, _ *deduplicator, c *segmenter) logs.Stage {
				blocks = c
				return s
			}))
		})
	})
	if err != nil || blocks == nil || blocks.clock == nil {
		return Clock{}, err
	}
	return Clock{blocks.clock.origin, blocks.clock.step}, nil
}
