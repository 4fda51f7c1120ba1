package memory

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// A Reserve is memory that evaluations share, beyond their allowances. It is safe for concurrent use.
type Reserve struct {
	size int

	mutex sync.Mutex
	lent  int
}

// NewReserve returns a reserve of so many bytes.
func NewReserve(bytes int) *Reserve { return &Reserve{size: bytes} }

// Lent is the number of bytes in use.
func (r *Reserve) Lent() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.lent
}

type reserveKey struct{}

// WithReserve returns the context of one evaluation that draws on r. When it ends, which it must, r gets
// back all that the evaluation borrowed.
func WithReserve(ctx context.Context, r *Reserve) context.Context {
	b := &borrower{reserve: r, held: map[Allowance]int{}}
	context.AfterFunc(ctx, func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.lent, b.ended = r.lent-b.borrowed, true
	})
	return context.WithValue(ctx, reserveKey{}, b)
}

// A borrower is one evaluation. Its reserve's mutex guards it and its items.
type borrower struct {
	reserve  *Reserve
	held     map[Allowance]int
	borrowed int
	ended    bool
}

// ErrBusy says that an evaluation would fit, but for what others have borrowed.
var ErrBusy = errors.New("it needs memory that other evaluations are using")

// An Allowance is how many bytes one part of an evaluation may hold in all before it borrows.
type Allowance struct {
	For   string
	Bytes int
}

// An Item is one thing whose size changes. A nil one counts nothing.
type Item struct {
	borrower  *borrower
	allowance Allowance
	bytes     int
}

// Item returns an empty item, which counts until it is released or the evaluation ends. It is nil if
// the context has no reserve.
func (a Allowance) Item(ctx context.Context) *Item {
	b, ok := ctx.Value(reserveKey{}).(*borrower)
	if !ok {
		return nil
	}
	return &Item{borrower: b, allowance: a}
}

// Resize sets the item's size. It never waits, since two evaluations that each hold some of the reserve
// would wait for each other. An error is [ErrBusy], or else says of the log that it can never fit.
func (i *Item) Resize(bytes int) error {
	if i == nil {
		return nil
	}
	a, b, r := i.allowance, i.borrower, i.borrower.reserve
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if b.ended {
		return nil
	}
	held := b.held[a] + bytes - i.bytes
	more := max(0, held-a.Bytes) - max(0, b.held[a]-a.Bytes)
	switch {
	case b.borrowed+more > r.size:
		return fmt.Errorf("passes the limit of %d MiB of memory that an evaluation may borrow", r.size>>20)
	case r.lent+more > r.size:
		return ErrBusy
	}
	i.bytes, b.held[a], b.borrowed, r.lent = bytes, held, b.borrowed+more, r.lent+more
	return nil
}

// Release empties the item.
func (i *Item) Release() { _ = i.Resize(0) } // Shrinking cannot fail.
