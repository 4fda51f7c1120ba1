// Package shards shares a round of work among processes that may run late, twice
// or not at all, and collects their answers. What the work is it does not know.
package shards

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// The limits of a round.
const (
	// MaxShards is the most shards of an order.
	MaxShards = 64
	// MaxContent is the most bytes of an order's content.
	MaxContent = 64 << 20
	// MaxPayload is the most bytes of a shard's payload.
	MaxPayload = 128 << 20
)

// An Order is one round of work.
type Order struct {
	// Content is opaque, and the same bytes when the same work is asked again.
	Content []byte
	// Shards is the number of shards, which count from 0.
	Shards int
	// Survey marks the short round that finds out what there is to share.
	Survey bool
}

// ID returns the order's digest, as 64 hexadecimal digits.
func (o Order) ID() string {
	digest := sha256.New()
	digest.Write(fmt.Appendf(nil, "%d %t\n", o.Shards, o.Survey))
	digest.Write(o.Content)
	return hex.EncodeToString(digest.Sum(nil))
}

// A Crew works orders.
type Crew interface {
	// Do has every shard of the order worked and, only once all are there, calls
	// take with each payload once, in shard order.
	Do(ctx context.Context, order Order, take func(shard int, payload []byte) error) error
}

// IndexVariable is the environment variable in which an Indexed Job gives a pod its shard.
const IndexVariable = "JOB_COMPLETION_INDEX"
