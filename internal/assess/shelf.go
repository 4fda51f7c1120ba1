package assess

import (
	"container/list"
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/scheduler"
)

// Short logs, which are soon read again, take at most one part in cheapShare of a shelf.
const cheapShare = 4

// A Shelf keeps the heads and the sums of the logs that were last read, up to so many bytes. It is
// safe for concurrent use.
type Shelf struct {
	room int

	mutex sync.Mutex
	// used counts the bytes of all slots, and usedCheaply those of the cheap ones.
	used, usedCheaply int
	// recent has every slot, the last one used in front.
	recent list.List
	slots  map[string]*list.Element
}

// NewShelf returns an empty shelf.
func NewShelf(bytes int) *Shelf {
	return &Shelf{room: bytes, slots: map[string]*list.Element{}}
}

// A slot has what is kept under one key.
type slot struct {
	key  string
	turn *semaphore.Weighted
	// bytes, cheap and users, who hold the turn or wait for it, are guarded by the shelf's mutex.
	bytes, users int
	cheap        bool
	kept         kept
}

// kept is either a log's start, or sums and the id of the start that they were made by.
type kept struct {
	start *start
	by    string
	// cheap says that the log is short, so that it gives way to the others.
	cheap bool
	// whole is for the objects as they were last listed, and base for some that are less likely to change.
	base, whole *account
	// last is that of whole, and outlasts it.
	last logs.Stock
}

func (k kept) bytes() int {
	bytes := k.start.bytes() + k.whole.bytes()
	if k.base != k.whole {
		bytes += k.base.bytes()
	}
	return bytes
}

// lock lets one caller at a time change what is kept under a key, so that the others find its work done.
// A nil shelf keeps nothing. unlock may be called more than once.
func (s *Shelf) lock(ctx context.Context, key string) (_ *kept, unlock func(), err error) {
	if s == nil {
		return &kept{}, func() {}, nil
	}
	taken := s.take(key)
	held := taken.turn.TryAcquire(1)
	if !held {
		err = scheduler.WaitForTask(ctx, func() error {
			held = taken.turn.Acquire(ctx, 1) == nil
			return ctx.Err()
		})
	}
	unlock = sync.OnceFunc(func() {
		if held {
			s.weigh(taken)
			taken.turn.Release(1)
		}
		s.put(taken)
	})
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return &taken.kept, unlock, nil
}

// update makes a change under the key's lock.
func (s *Shelf) update(ctx context.Context, key string, change func(*kept) error) error {
	k, unlock, err := s.lock(ctx, key)
	if err != nil {
		return err
	}
	defer unlock()
	return change(k)
}

// weigh is for the holder of the slot's turn.
func (s *Shelf) weigh(taken *slot) {
	bytes := len(taken.key) + taken.kept.bytes()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.count(taken, -1)
	taken.bytes, taken.cheap = bytes, taken.kept.cheap
	s.count(taken, 1)
}

func (s *Shelf) count(of *slot, times int) {
	if s.used += times * of.bytes; of.cheap {
		s.usedCheaply += times * of.bytes
	}
}

func (s *Shelf) take(key string) *slot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.slots[key] == nil {
		s.slots[key] = s.recent.PushFront(&slot{key: key, turn: semaphore.NewWeighted(1)})
	}
	s.recent.MoveToFront(s.slots[key])
	taken := slotIn(s.slots[key])
	taken.users++
	return taken
}

// put hands a slot back, and makes room.
func (s *Shelf) put(taken *slot) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if taken.users--; taken.bytes > s.room {
		s.drop(s.slots[taken.key]) // It must not push out all the others first.
	}
	for _, cheap := range []bool{true, false} {
		for oldest := s.recent.Back(); oldest != nil && (s.used > s.room || cheap && s.usedCheaply > s.room/cheapShare); {
			next := oldest.Prev()
			if slotIn(oldest).cheap == cheap {
				s.drop(oldest)
			}
			oldest = next
		}
	}
}

// drop forgets a slot, unless it is in use.
func (s *Shelf) drop(place *list.Element) {
	if old := slotIn(place); old.users == 0 {
		s.count(old, -1)
		s.recent.Remove(place)
		delete(s.slots, old.key)
	}
}

func slotIn(place *list.Element) *slot { return place.Value.(*slot) } //nolint:forcetypeassert // The list has nothing else.

// Bytes is about the memory that the shelf takes.
func (s *Shelf) Bytes() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.used
}
