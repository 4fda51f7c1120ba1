package logs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

const pageBytes = 64 << 10

var errChanged = errors.New("it changed while it was being read; try again once it is written")

// A snapshot holds a source to the bytes first seen in it. What is appended after
// a reading has met the end is left out; any other change fails the reading before
// a changed byte is handed on.
type snapshot struct {
	source   Source
	modified time.Time
	pages    []page
	sum      hash.Hash
	// readings counts those that reached the end.
	readings int
}

// A page is the fingerprint of pageBytes of the source. A shorter one is the last.
type page struct {
	size int
	sum  uint64
}

func newSnapshot(source Source) *snapshot { return &snapshot{source: source, sum: sha256.New()} }

func (s *snapshot) digest() string { return digestOf(s.sum) }

func digestOf(sum hash.Hash) string { return fmt.Sprintf("sha256:%x", sum.Sum(nil)) }

// read calls use with the source's bytes.
func (s *snapshot) read(ctx context.Context, use func(io.Reader) error) error {
	objects, err := s.source.List(ctx)
	if err != nil {
		return err
	}
	raw, err := objects[0].Open(ctx)
	if err != nil {
		return unavailable(s.source.Name, err)
	}
	defer func() { _ = raw.Close() }()
	// Only the first opening counts: later changes are not in the snapshot.
	if file, ok := raw.(fs.File); ok && len(s.pages) == 0 {
		info, err := file.Stat()
		if err != nil {
			return unavailable(s.source.Name, err)
		}
		s.modified = info.ModTime()
	}
	return use(&reading{snapshot: s, cancelled: ctx.Err, raw: raw, buffer: make([]byte, pageBytes)})
}

// confirm fails if the source was rewritten under its only whole reading.
func (s *snapshot) confirm(ctx context.Context) error {
	if s.readings > 1 {
		return nil
	}
	return s.read(ctx, func(r io.Reader) error {
		_, err := io.Copy(io.Discard, r)
		return err
	})
}

// A reading is one pass over a snapshot.
type reading struct {
	*snapshot
	cancelled      func() error
	raw            io.Reader
	next           int
	buffer, unread []byte
	err            error
}

func (r *reading) Read(p []byte) (int, error) {
	if len(r.unread) == 0 && r.err == nil {
		r.unread, r.err = r.turnPage()
	}
	if len(r.unread) == 0 {
		return 0, r.err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// turnPage returns the next page's bytes, the last of them with io.EOF.
func (r *reading) turnPage() ([]byte, error) {
	if err := r.cancelled(); err != nil {
		return nil, err
	}
	known := r.next < len(r.pages)
	content := r.buffer
	if known {
		content = content[:r.pages[r.next].size]
	}
	content, err := fill(r.raw, content[:0], len(content))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unavailable(r.source.Name, err)
	}
	seen := page{size: len(content), sum: xxhash.Sum64(content)}
	if !known {
		r.pages = append(r.pages, seen)
		r.sum.Write(content)
	}
	if seen != r.pages[r.next] {
		return nil, unavailable(r.source.Name, errChanged)
	}
	r.next++
	if seen.size < pageBytes {
		r.readings++
		return content, io.EOF
	}
	return content, nil
}

// fill appends to b until it has size bytes. Unlike io.ReadFull it passes on the
// reader's own error, so that a cut connection is not taken for the end.
func fill(r io.Reader, b []byte, size int) ([]byte, error) {
	for len(b) < size {
		if len(b) == cap(b) {
			b = slices.Grow(b, max(len(b), 16<<10))
		}
		n, err := r.Read(b[len(b):min(size, cap(b))])
		b = b[:len(b)+n]
		if err != nil {
			return b, err
		}
	}
	return b, nil
}
