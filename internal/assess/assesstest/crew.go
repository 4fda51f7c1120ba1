package assesstest

import (
	"context"

	"github.com/plangate/plangate/internal/shards"
)

// A Crew works one shard after another, in this process.
type Crew func(ctx context.Context, content []byte, shard int) (payload []byte, err error)

// Do implements shards.Crew.
func (work Crew) Do(ctx context.Context, order shards.Order, take func(int, []byte) error) error {
	for shard := range order.Shards {
		payload, err := work(ctx, order.Content, shard)
		if err == nil {
			err = take(shard, payload)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
