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
	// copied is all of a remote object that needed a temporary file, and prints is set for a file that is read in place.
	copied spool
	prints prints
}

// A page is the fingerprint of pageBytes of an object. A shorter one is the last.
type page struct {
	size int
	sum  uint64
}

func pageOf(content []byte) page { return page{size: len(content), sum: xxhash.Sum64(content)} }

// read calls use with the object's bytes.
func (o *pinned) read(ctx context.Context, use func(io.Reader) error) error {
	if o.readings == 0 || int64(len(o.kept)) < o.bytes && o.copied.file == nil {
		return o.fetch(ctx, use)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	var held io.ReaderAt = bytes.NewReader(o.kept)
	if o.copied.file != nil {
		held = o.copied.file
	}
	return use(io.NewSectionReader(held, 0, o.bytes))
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
	r := &reading{pinned: o, cancelled: ctx.Err, raw: raw, digest: digester{sum: o.sum}}
	defer r.digest.finish()
	return use(r)
}

// pin records a page that is seen for the first time.
func (r *reading) pin(content []byte, seen page) error {
	o := r.pinned
	switch end := o.bytes + int64(len(content)); {
	case end > maxLogBytes:
		return tooLarge(o.Name)
	case len(content) < pageBytes && end < o.Size:
		return unavailable(o.Name, errCutShort)
	case o.prints != nil && !o.prints.agree(len(o.pages), seen):
		return unavailable(o.Name, errChanged)
	}
	if !o.local && int64(len(o.kept)) == o.bytes && o.room.Add(-int64(len(content))) >= 0 {
		o.kept = append(o.kept, content...)
	}
	o.pages, o.bytes = append(o.pages, seen), o.bytes+int64(len(content))
	r.digest.add(content)
	return nil
}

// A reading is one pass over an object's origin.
type reading struct {
	*pinned
	cancelled      func() error
	raw            io.Reader
	digest         digester
	next           int
	buffer, unread []byte
	err            error
}

func (r *reading) Read(p []byte) (int, error) {
	if len(r.unread) == 0 && r.err == nil {
		if len(p) >= pageBytes {
			p, r.err = r.turnPage(p)
			return len(p), r.err
		}
		r.buffer, r.err = r.turnPage(r.buffer)
		r.unread = r.buffer
	}
	if len(r.unread) == 0 {
		return 0, r.err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// turnPage overwrites buffer with the next page's bytes, the last of them with io.EOF.
func (r *reading) turnPage(buffer []byte) (_ []byte, err error) {
	if err := r.cancelled(); err != nil {
		return nil, err
	}
	known, size := r.next < len(r.pages), pageBytes
	if known {
		size = r.pages[r.next].size
	}
	// A wrapped io.EOF is a failure of the connection, not the end.
	if buffer, err = fill(r.raw, buffer[:0], size); err != nil && err != io.EOF { //nolint:errorlint // As above.
		return nil, unavailable(r.Name, err)
	}
	seen := pageOf(buffer)
	if !known {
		if err := r.pin(buffer, seen); err != nil {
			return nil, err
		}
	}
	if seen != r.pages[r.next] {
		return nil, unavailable(r.Name, errChanged)
	}
	r.next++
	if seen.size < pageBytes {
		r.digest.finish() // An object that counts as read has its digest.
		r.readings++
		return buffer, io.EOF
	}
	return buffer, nil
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
