package objects

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// downloads is how many objects are fetched at once.
const downloads = 8

// A Snapshot holds a source to the objects first listed in it, and to the bytes first seen in each.
type Snapshot struct {
	source  Source
	objects []*snapshotObject
	// keepBytes is how much of remote objects may be kept in memory, and room how much of that is left.
	keepBytes int64
	room      *atomic.Int64
	// listed says that the objects are ready to be read.
	listed bool
}

// NewSnapshot reads nothing yet. It will keep up to keepBytes of remote objects in memory, for later reads.
func NewSnapshot(source Source, keepBytes int64) *Snapshot {
	s := &Snapshot{source: source, keepBytes: keepBytes, room: &atomic.Int64{}}
	s.room.Store(keepBytes)
	return s
}

// Name is the source's.
func (s *Snapshot) Name() string { return s.source.Name }

// Names are those of the objects in order, once they are listed.
func (s *Snapshot) Names() []string {
	names := make([]string, len(s.objects))
	for i, o := range s.objects {
		names[i] = o.Name
	}
	return names
}

// Bytes is about the memory that the snapshot takes.
func (s *Snapshot) Bytes() int {
	const objectBytes = 1024
	return objectBytes*len(s.objects) + int(s.keepBytes-max(0, s.room.Load()))*5/4
}

// Close removes what is kept on disk for later reads.
func (s *Snapshot) Close() {
	for _, o := range s.objects {
		o.copied.Close()
	}
}

// find lists the objects, once.
func (s *Snapshot) find(ctx context.Context) error {
	if s.objects != nil {
		return nil
	}
	listed, err := s.source.List(ctx)
	switch {
	case err != nil:
		return Unavailable(s.source.Name, err)
	case len(listed) == 0:
		return Unavailable(s.source.Name, errNoObjects)
	case len(listed) > MaxObjects:
		return &InputError{Source: s.source.Name, Problem: fmt.Sprintf("passes the limit of %d files; name fewer, or join them", MaxObjects)}
	}
	for _, o := range listed {
		s.objects = append(s.objects, &snapshotObject{Object: o, room: s.room, sum: sha256.New()})
	}
	slices.SortStableFunc(s.objects, func(a, b *snapshotObject) int { return compareNames(a.Name, b.Name) })
	return nil
}

// prepare finds the objects, and gets ready to read them all.
func (s *Snapshot) prepare(ctx context.Context) error {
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

// object is nil unless one of that name is listed.
func (s *Snapshot) object(name string) *snapshotObject {
	at, found := slices.BinarySearchFunc(s.objects, name, func(o *snapshotObject, name string) int { return compareNames(o.Name, name) })
	if !found {
		return nil
	}
	return s.objects[at]
}

// Only is the snapshot of the named objects, which it shares with this one. For all of them, it is this one.
func (s *Snapshot) Only(ctx context.Context, names []string) (*Snapshot, error) {
	if err := s.find(ctx); err != nil {
		return nil, err
	}
	some := &Snapshot{source: s.source, keepBytes: s.keepBytes, room: s.room}
	for _, name := range names {
		o := s.object(name)
		if o == nil {
			return nil, Unavailable(name, errors.New("it is gone since the log was listed"))
		}
		some.objects = append(some.objects, o)
	}
	if len(some.objects) == len(s.objects) {
		return s, nil
	}
	return some, nil
}

// prefetch downloads the first of many objects side by side, as far as there is room to keep them.
func (s *Snapshot) prefetch(ctx context.Context) error {
	if len(s.objects) == 1 {
		return nil
	}
	room := s.room.Load()
	return s.fetchAll(ctx, func(o *snapshotObject) bool {
		room -= max(0, o.Size)
		return o.wholeReads == 0 && o.Version != "" && o.Size >= 0 && room >= 0
	})
}

// Confirm fails if an object was rewritten under its only whole reading.
func (s *Snapshot) Confirm(ctx context.Context) error {
	return s.fetchAll(ctx, func(o *snapshotObject) bool {
		return o.wholeReads < 2 && (o.local || o.Version == "") && (o.Untouched == nil || !o.Untouched())
	})
}

// fetchAll reads the chosen objects from their origin to their end.
func (s *Snapshot) fetchAll(ctx context.Context, chosen func(*snapshotObject) bool) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloads)
	for _, o := range s.objects {
		if chosen(o) {
			group.Go(func() error { return Guard(o.Name, func() error { return o.fetch(ctx, (*originReader).drain) }) })
		}
	}
	return group.Wait()
}

// drain reads all that is used and not confirmed.
func (r *originReader) drain() error {
	if file, ok := r.raw.(localFile); ok && r.excerpt != nil {
		return (&fileView{object: r.snapshotObject, file: file, size: r.excerpt.size}).reload()
	}
	if r.confirmed > 0 {
		if err := r.skipPages(r.pages[:r.confirmed]); err != nil {
			return Unavailable(r.Name, err)
		}
	}
	return discard(r)
}

// Entries describes the objects, as far as they are read.
func (s *Snapshot) Entries() []Entry {
	entries := make([]Entry, len(s.objects))
	for i, o := range s.objects {
		entries[i] = Entry{Name: o.Name, Stamp: o.stamp(), Version: o.Version, Size: o.Size, Modified: o.Modified}
		switch {
		case o.excerpt != nil:
			entries[i].Bytes, entries[i].Digest = o.excerpt.size, digestOf(o.excerpt.sum)
		case o.wholeReads > 0:
			entries[i].Bytes, entries[i].Digest = o.bytes, digestOf(o.sum)
		default:
			continue
		}
		if o.Size >= 0 && entries[i].Bytes != o.Size {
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
