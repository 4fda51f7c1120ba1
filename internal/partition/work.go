package partition

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/plangate/plangate/internal/wire"
)

// An Opener makes a log from [Options.Resources]. Its connections last as long as the context.
type Opener func(ctx context.Context, resources []byte) (Log, error)

// Work does one index of a task, given its content. What is wrong with the log is in the payload,
// for the evaluation to report.
func Work(ctx context.Context, content []byte, index int, open Opener) (payload []byte, err error) {
	var t taskContent
	if err := json.Unmarshal(content, &t); err != nil {
		return nil, fmt.Errorf("the order cannot be read: %w", err)
	}
	if t.Resources == nil || index < 0 || index >= max(1, len(t.Partitions)) {
		return nil, fmt.Errorf("the order has no work for shard %d", index)
	}
	r, err := t.work(ctx, index, open)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		r = taskResult{Fault: faultOf(err)}
	}
	return wire.Encode(&r)
}

func (t *taskContent) work(ctx context.Context, index int, open Opener) (r taskResult, err error) {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	log, err := open(ctx, t.Resources)
	if err != nil {
		return r, err
	}
	defer log.Close()
	var h *head
	if t.Partitions == nil {
		if r.Listing, h, err = listWithHead(ctx, log, t.Known.holds, prefixes); err == nil && h != nil {
			r.Head, err = wire.Encode(h)
		}
		return r, err
	}
	h = &head{}
	if err := wire.Decode(t.Head, h); err != nil {
		return r, fmt.Errorf("the order's head cannot be read: %w", err)
	}
	by, err := log.summer(ctx, h, t.Params)
	if err != nil {
		return r, err
	}
	if r.Partial, err = by.sum(ctx, nil, &t.assignment, index); err != nil {
		return r, err
	}
	read := r.Partial.stats()
	read.Entries, err = log.Measure(ctx, t.Earlier, read.Entries)
	return r, err
}
