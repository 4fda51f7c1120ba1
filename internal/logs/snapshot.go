package logs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// downloads is how many objects are fetched at once.
const downloads = 8

// A snapshot holds a source to the objects first listed in it, and to the bytes first seen in each.
type snapshot struct {
	source  Source
	objects []*pinned
	// room is how many more bytes of remote objects may be kept in memory.
	room *atomic.Int64
	// listed says that the objects are ready to be read.
	listed bool
}

func newSnapshot(source Source, keepBytes int64) *snapshot {
	s := &snapshot{source: source, room: &atomic.Int64{}}
	s.room.Store(keepBytes)
	return s
}

// find lists the objects, once.
func (s *snapshot) find(ctx context.Context) error {
	if s.objects != nil {
		return nil
	}
	listed, err := s.source.List(ctx)
	switch {
	case err != nil:
		return unavailable(s.source.Name, err)
	case len(listed) == 0:
		return unavailable(s.source.Name, errNoObjects)
	case len(listed) > MaxObjects:
		return &InputError{Source: s.source.Name, Problem: fmt.Sprintf("passes the limit of %d files; name fewer, or join them", MaxObjects)}
	}
	for _, o := range listed {
		s.objects = append(s.objects, &pinned{Object: o, room: s.room, sum: sha256.New()})
	}
	slices.SortStableFunc(s.objects, func(a, b *pinned) int { return compareNames(a.Name, b.Name) })
	return nil
}

// list finds the objects, and gets ready to read them all.
func (s *snapshot) list(ctx context.Context) error {
	if err := s.find(ctx); err != nil || s.listed {
		return err
	}
	var bytes int64
	for _, o := range s.objects {
		if bytes += max(0, min(o.Size, maxLogBytes+1)); bytes > maxLogBytes {
			return tooLarge(s.source.Name)
		}
	}
	s.listed = true
	return s.prefetch(ctx)
}

// only is the snapshot of the named objects, which it shares with this one.
func (s *snapshot) only(ctx context.Context, names []string) (*snapshot, error) {
	if err := s.find(ctx); err != nil {
		return nil, err
	}
	some := &snapshot{source: s.source, room: s.room}
	for _, name := range names {
		at, found := slices.BinarySearchFunc(s.objects, name, func(o *pinned, name string) int { return compareNames(o.Name, name) })
		if !found {
			return nil, unavailable(name, errors.New("it is gone since the log was listed"))
		}
		some.objects = append(some.objects, s.objects[at])
	}
	return some, nil
}

// prefetch downloads the first of many objects side by side, as far as there is room to keep them.
func (s *snapshot) prefetch(ctx context.Context) error {
	if len(s.objects) == 1 {
		return nil
	}
	room := s.room.Load()
	return s.each(ctx, func(o *pinned) bool {
		room -= max(0, o.Size)
		return o.readings == 0 && o.Version != "" && o.Size >= 0 && room >= 0
	})
}

// confirm fails if an object was rewritten under its only whole reading.
func (s *snapshot) confirm(ctx context.Context) error {
	return s.each(ctx, func(o *pinned) bool {
		return o.readings < 2 && (o.local || o.Version == "") && (o.Untouched == nil || !o.Untouched())
	})
}

// each reads the chosen objects from their origin to their end.
func (s *snapshot) each(ctx context.Context, chosen func(*pinned) bool) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloads)
	for _, o := range s.objects {
		if chosen(o) {
			group.Go(func() error { return guarded(o.Name, func() error { return o.fetch(ctx, discard) }) })
		}
	}
	return group.Wait()
}

// entries describes the objects, as far as they are read.
func (s *snapshot) entries() []Entry {
	entries := make([]Entry, len(s.objects))
	for i, o := range s.objects {
		entries[i] = Entry{Name: o.Name, Stamp: o.stamp(), Version: o.Version, Size: o.Size, Modified: o.Modified}
		if o.readings > 0 {
			entries[i].Bytes, entries[i].Digest = o.bytes, digestOf(o.sum)
		}
		if o.readings > 0 && o.Size >= 0 && o.bytes != o.Size {
			entries[i].Stamp = "" // It grew after it was stamped.
		}
	}
	return entries
}

// stamp is empty unless the source vouches for the content. A server may keep its ETag through a change,
// so the length and the time of the last change are part of it.
func (o *Object) stamp() string {
	if tag := cmp.Or(o.Stamp, o.Version); tag != "" {
		return fmt.Sprintf("%s %d %d", tag, o.Size, o.Modified.Unix())
	}
	return ""
}

func digestOf(sum hash.Hash) string { return fmt.Sprintf("sha256:%x", sum.Sum(nil)) }

// joinDigests passes over empty objects, and leaves one object's digest as it is, so that sha256sum can check it.
func joinDigests(digests []string) string {
	empty := digestOf(sha256.New())
	digests = slices.DeleteFunc(digests, func(digest string) bool { return digest == empty })
	if len(digests) == 1 {
		return digests[0]
	}
	sum := sha256.New()
	for _, digest := range digests {
		sum.Write([]byte(digest))
	}
	return digestOf(sum)
}
