// Package memory keeps evaluations that run side by side within the memory of one process.
//
// Each has an allowance that is known before any row is read. An unusual log needs more, and takes
// that from the [Reserve] of its context, or fails with an [*Error]. Where the context has no
// reserve, only the limits on a log's size apply.
package memory

import (
	"context"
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

// WithReserve returns the context of one evaluation that draws on r.
func WithReserve(ctx context.Context, r *Reserve) context.Context {
	return context.WithValue(ctx, reserveKey{}, &borrower{reserve: r})
}

// A borrower is one evaluation. Its reserve's mutex guards it, and its accounts and their items.
type borrower struct {
	reserve  *Reserve
	borrowed int
}

// An Error says that the reserve lacks what an evaluation needs. It completes a sentence about the log.
type Error struct {
	// Busy says that it would fit, but for what others have borrowed.
	Busy bool
	// Reserve is the size of the reserve in bytes.
	Reserve int
}

func (e *Error) Error() string {
	if e.Busy {
		return "needs memory that other evaluations are using"
	}
	return fmt.Sprintf("passes the limit of %d MiB of memory that an evaluation may borrow", e.Reserve>>20)
}

// An Account counts some items against one allowance, in bytes.
type Account struct {
	Allowance int
	held      int
}

// An Item is one thing whose size changes. A nil one counts nothing.
type Item struct {
	borrower *borrower
	account  *Account
	bytes    int
}

// Item returns an empty item, which the caller must release. It is nil if the context has no reserve.
func (a *Account) Item(ctx context.Context) *Item {
	b, ok := ctx.Value(reserveKey{}).(*borrower)
	if !ok {
		return nil
	}
	return &Item{borrower: b, account: a}
}

// Resize sets the item's size, or returns an [*Error]. It never waits, since two evaluations that
// each hold some of the reserve would wait for each other.
func (i *Item) Resize(bytes int) error {
	if i == nil {
		return nil
	}
	a, b, r := i.account, i.borrower, i.borrower.reserve
	r.mutex.Lock()
	defer r.mutex.Unlock()
	held := a.held + bytes - i.bytes
	more := max(0, held-a.Allowance) - max(0, a.held-a.Allowance)
	if r.lent+more > r.size {
		return &Error{Busy: b.borrowed+more <= r.size, Reserve: r.size}
	}
	i.bytes, a.held, b.borrowed, r.lent = bytes, held, b.borrowed+more, r.lent+more
	return nil
}

// Release empties the item.
func (i *Item) Release() { _ = i.Resize(0) } // Shrinking cannot fail.
