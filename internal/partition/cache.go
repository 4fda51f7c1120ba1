package partition

import (
	"container/list"
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/scheduler"
)

// Short logs, which are soon read again, take at most one part in cheapShare of a cache.
const cheapShare = 4

// A SumsCache keeps the heads and the sums of the logs that were last read, up to so many bytes. It is
// safe for concurrent use.
type SumsCache struct {
	capacity int

	mutex sync.Mutex
	// used counts the bytes of all slots, and usedCheaply those of the cheap ones.
	used, usedCheaply int
	// recent has every slot, the last one used in front.
	recent list.List
	slots  map[string]*list.Element
}

// NewSumsCache returns an empty cache.
func NewSumsCache(bytes int) *SumsCache {
	return &SumsCache{capacity: bytes, slots: map[string]*list.Element{}}
}

// A slot has the entry under one key, and its lock.
type slot struct {
	key  string
	lock *semaphore.Weighted
	// bytes, cheap and users, who hold the lock or wait for it, are guarded by the cache's mutex.
	bytes, users int
	cheap        bool
	entry        entry
}

// An entry is either a log's head, or sums and the id of the head that they were made by.
type entry struct {
	head   *cachedHead
	headID string
	// cheap says that the log is short, so that it gives way to the others.
	cheap bool
	// whole is for the objects as they were last listed, and base for some that are less likely to change.
	base, whole *aggregate
	// last is the stats of whole, and outlasts it.
	last logs.PartitionStats
}

func (e entry) bytes() int {
	bytes := e.head.bytes() + e.whole.bytes()
	if e.base != e.whole {
		bytes += e.base.bytes()
	}
	return bytes
}

// lock lets one caller at a time change the entry under a key, so that the others find its work done.
// A nil cache keeps nothing. unlock may be called more than once.
func (c *SumsCache) lock(ctx context.Context, key string) (_ *entry, unlock func(), err error) {
	if c == nil {
		return &entry{}, func() {}, nil
	}
	taken := c.acquire(key)
	held := taken.lock.TryAcquire(1)
	if !held {
		err = scheduler.WaitForTask(ctx, func() error {
			held = taken.lock.Acquire(ctx, 1) == nil
			return ctx.Err()
		})
	}
	unlock = sync.OnceFunc(func() {
		if held {
			c.resize(taken)
			taken.lock.Release(1)
		}
		c.release(taken)
	})
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return &taken.entry, unlock, nil
}

// update makes a change under the key's lock.
func (c *SumsCache) update(ctx context.Context, key string, change func(*entry) error) error {
	e, unlock, err := c.lock(ctx, key)
	if err != nil {
		return err
	}
	defer unlock()
	return change(e)
}

// resize records the size of a slot, whose lock the caller holds.
func (c *SumsCache) resize(taken *slot) {
	bytes := len(taken.key) + taken.entry.bytes()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.count(taken, -1)
	taken.bytes, taken.cheap = bytes, taken.entry.cheap
	c.count(taken, 1)
}

func (c *SumsCache) count(of *slot, times int) {
	if c.used += times * of.bytes; of.cheap {
		c.usedCheaply += times * of.bytes
	}
}

func (c *SumsCache) acquire(key string) *slot {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.slots[key] == nil {
		c.slots[key] = c.recent.PushFront(&slot{key: key, lock: semaphore.NewWeighted(1)})
	}
	c.recent.MoveToFront(c.slots[key])
	taken := slotIn(c.slots[key])
	taken.users++
	return taken
}

// release hands a slot back, and makes room.
func (c *SumsCache) release(taken *slot) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if taken.users--; taken.bytes > c.capacity {
		c.drop(c.slots[taken.key]) // It must not push out all the others first.
	}
	for _, cheap := range []bool{true, false} {
		for oldest := c.recent.Back(); oldest != nil && (c.used > c.capacity || cheap && c.usedCheaply > c.capacity/cheapShare); {
			next := oldest.Prev()
			if slotIn(oldest).cheap == cheap {
				c.drop(oldest)
			}
			oldest = next
		}
	}
}

// drop forgets a slot, unless it is in use.
func (c *SumsCache) drop(place *list.Element) {
	if old := slotIn(place); old.users == 0 {
		c.count(old, -1)
		c.recent.Remove(place)
		delete(c.slots, old.key)
	}
}

func slotIn(place *list.Element) *slot { return place.Value.(*slot) } //nolint:forcetypeassert // The list has nothing else.

// Bytes is about the memory that the cache takes.
func (c *SumsCache) Bytes() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.used
}
