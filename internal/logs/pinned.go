package logs

import (
	"bytes"
	"context"
	"errors"
	"hash"
	"io"
	"io/fs"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	pageBytes = 64 << 10
	// restAfter is how long a file must be left alone before its writer seems to be done.
	restAfter = 5 * time.Second
	// flushBytes divides the length of a file whose writer has a part of a line in its buffer.
	flushBytes = 4096
)

var errChanged = errors.New("it changed while it was being read; try again once it is written")

// A pinned object is held to the bytes first seen in it. What is appended after a reading has
// met the end is left out; any other change fails the reading before a changed byte is handed on.
type pinned struct {
	Object
	pages []page
	bytes int64
	sum   hash.Hash
	// readings counts those that reached the end of the origin.
	readings int
	// local says that it is a file, and growing that its writer may be at work.
	local, growing bool
	// kept is the start of a remote object, as far as there was room.
	kept []byte
	room *atomic.Int64
}

// A page is the fingerprint of pageBytes of an object. A shorter one is the last.
type page struct {
	size int
	sum  uint64
}

// read calls use with the object's bytes.
func (o *pinned) read(ctx context.Context, use func(io.Reader) error) error {
	if o.readings == 0 || int64(len(o.kept)) < o.bytes {
		return o.fetch(ctx, use)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return use(bytes.NewReader(o.kept))
}

// fetch calls use with the bytes of the object's origin.
func (o *pinned) fetch(ctx context.Context, use func(io.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	raw, err := o.Open(ctx)
	if err != nil {
		return unavailable(o.Name, err)
	}
	defer func() { _ = raw.Close() }()
	// Only the first opening counts: later changes are not in the snapshot.
	if file, ok := raw.(fs.File); ok && len(o.pages) == 0 {
		info, err := file.Stat()
		if err != nil {
			return unavailable(o.Name, err)
		}
		o.local, o.Modified, o.Size = true, info.ModTime(), info.Size()
		o.growing = time.Since(o.Modified) < restAfter || o.Size%flushBytes == 0
	}
	return use(&reading{pinned: o, cancelled: ctx.Err, raw: raw})
}

// pin records a page that is seen for the first time.
func (o *pinned) pin(content []byte, seen page) error {
	switch end := o.bytes + int64(len(content)); {
	case end > maxLogBytes:
		return tooLarge(o.Name)
	case len(content) < pageBytes && end < o.Size:
		return unavailable(o.Name, errCutShort)
	}
	if !o.local && int64(len(o.kept)) == o.bytes && o.room.Add(-int64(len(content))) >= 0 {
		o.kept = append(o.kept, content...)
	}
	o.pages, o.bytes = append(o.pages, seen), o.bytes+int64(len(content))
	o.sum.Write(content)
	return nil
}

// A reading is one pass over an object's origin.
type reading struct {
	*pinned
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
func (r *reading) turnPage() (_ []byte, err error) {
	if err := r.cancelled(); err != nil {
		return nil, err
	}
	known, size := r.next < len(r.pages), pageBytes
	if known {
		size = r.pages[r.next].size
	}
	// A wrapped io.EOF is a failure of the connection, not the end.
	if r.buffer, err = fill(r.raw, r.buffer[:0], size); err != nil && err != io.EOF { //nolint:errorlint // As above.
		return nil, unavailable(r.Name, err)
	}
	seen := page{size: len(r.buffer), sum: xxhash.Sum64(r.buffer)}
	if !known {
		if err := r.pin(r.buffer, seen); err != nil {
			return nil, err
		}
	}
	if seen != r.pages[r.next] {
		return nil, unavailable(r.Name, errChanged)
	}
	r.next++
	if seen.size < pageBytes {
		r.readings++
		return r.buffer, io.EOF
	}
	return r.buffer, nil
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

func discard(r io.Reader) error {
	_, err := io.Copy(io.Discard, r)
	return err
}
