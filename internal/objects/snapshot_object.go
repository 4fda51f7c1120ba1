package objects

import (
	"bytes"
	"context"
	"hash"
	"io"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/internal/background"
)

const (
	// pageBytes is how much of an object has one fingerprint.
	pageBytes = 64 << 10
	// digestBytes is how much is hashed at a time, so that handing it to another goroutine costs little.
	digestBytes = 256 << 10
)

// A snapshotObject is held to the bytes first seen in it. What is appended after a reading has
// met the end is left out; any other change fails the reading before a changed byte is handed on.
type snapshotObject struct {
	Object
	pages []page
	bytes int64
	sum   hash.Hash
	// beforeLast is the state of sum before the last page.
	beforeLast []byte
	// confirmed counts the first pages that an earlier snapshot has seen too.
	confirmed int
	// wholeReads counts those that reached the end of the origin.
	wholeReads int
	// local says that it is a file, and random that a format has read it in an order of its own.
	local, random bool
	// kept is the start of a remote object, as far as there was room.
	kept []byte
	room *atomic.Int64
	// copied is all of a remote object that needed a temporary file, and fingerprints is set for a file that is read in place.
	copied       TempFile
	fingerprints fingerprints
	// excerpt is set if the last scan to finish the object has used only some of it.
	excerpt *excerpt
}

// A page is the fingerprint of pageBytes of an object. A shorter one is the last.
type page struct {
	size int
	sum  uint64
}

func pageOf(content []byte) page { return page{size: len(content), sum: xxhash.Sum64(content)} }

// read calls use with the object's bytes.
func (o *snapshotObject) read(ctx context.Context, use func(io.Reader) error) error {
	if o.wholeReads == 0 || int64(len(o.kept)) < o.bytes && o.copied.file == nil {
		return o.fetch(ctx, func(r *originReader) error { return use(r) })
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
func (o *snapshotObject) fetch(ctx context.Context, use func(*originReader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	raw, err := o.Open(ctx)
	if err != nil {
		return Unavailable(o.Name, err)
	}
	defer func() { _ = raw.Close() }()
	// Only the first opening counts: later changes are not in the snapshot.
	if file, ok := raw.(fs.File); ok && len(o.pages) == 0 {
		info, err := file.Stat()
		if err != nil {
			return Unavailable(o.Name, err)
		}
		o.local, o.Modified, o.Size = true, info.ModTime(), info.Size()
	}
	r := &originReader{snapshotObject: o, cancelled: ctx.Err, raw: raw, digest: newDigestPipeline(o.sum)}
	defer r.digest.Close()
	defer r.finishDigest()
	return use(r)
}

// recordPage records a page that is seen for the first time.
func (r *originReader) recordPage(content []byte, seen page) error {
	o := r.snapshotObject
	switch end := o.bytes + int64(len(content)); {
	case end > maxLogBytes:
		return tooLarge(o.Name)
	case len(content) < pageBytes && end < o.Size:
		return Unavailable(o.Name, errCutShort)
	case o.fingerprints != nil && !o.fingerprints.agree(len(o.pages), seen):
		return Unavailable(o.Name, errChanged)
	}
	if !o.local && int64(len(o.kept)) == o.bytes && o.room.Add(-int64(len(content))) >= 0 {
		o.kept = append(o.kept, content...)
	}
	if len(content) < pageBytes {
		r.finishDigest()
		o.beforeLast = o.digestState()
	}
	o.pages, o.bytes = append(o.pages, seen), o.bytes+int64(len(content))
	unhashed := r.digest.Job()
	if *unhashed = append(*unhashed, content...); len(*unhashed) < digestBytes {
		return nil
	}
	return r.digest.Submit()
}

// newDigestPipeline feeds a hash in the background. Nothing cancels it, since each page is recorded only once.
func newDigestPipeline(sum hash.Hash) *background.Pipeline[[]byte] {
	return background.NewPipeline(context.Background(), 2, background.Stages[[]byte]{Serial: func(content *[]byte) error {
		sum.Write(*content)
		*content = (*content)[:0]
		return nil
	}})
}

// finishDigest returns once the hash has every page that was recorded.
func (r *originReader) finishDigest() {
	_ = r.digest.Flush() // Its only stage never fails.
	rest := r.digest.Job()
	r.sum.Write(*rest)
	*rest = nil
}

// An originReader is one pass over an object's origin.
type originReader struct {
	*snapshotObject
	cancelled      func() error
	raw            io.Reader
	digest         *background.Pipeline[[]byte]
	next           int
	buffer, unread []byte
	err            error
}

func (r *originReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 && r.err == nil {
		if len(p) >= pageBytes {
			p, r.err = r.readPage(p)
			return len(p), r.err
		}
		r.buffer, r.err = r.readPage(r.buffer)
		r.unread = r.buffer
	}
	if len(r.unread) == 0 {
		return 0, r.err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// readPage overwrites buffer with the next page's bytes, the last of them with io.EOF.
func (r *originReader) readPage(buffer []byte) (_ []byte, err error) {
	if err := r.cancelled(); err != nil {
		return nil, err
	}
	known, size := r.next < len(r.pages), pageBytes
	if known {
		size = r.pages[r.next].size
	}
	if r.Size >= pageBytes {
		buffer = slices.Grow(buffer[:0], size)
	}
	// A wrapped io.EOF is a failure of the connection, not the end.
	if buffer, err = Fill(r.raw, buffer[:0], size); err != nil && err != io.EOF { //nolint:errorlint // As above.
		return nil, Unavailable(r.Name, err)
	}
	seen := pageOf(buffer)
	if !known {
		if err := r.recordPage(buffer, seen); err != nil {
			return nil, err
		}
	}
	if seen != r.pages[r.next] {
		return nil, Unavailable(r.Name, errChanged)
	}
	r.next++
	if seen.size < pageBytes {
		r.finishDigest() // An object that counts as read has its digest.
		r.wholeReads++
		return buffer, io.EOF
	}
	return buffer, nil
}
