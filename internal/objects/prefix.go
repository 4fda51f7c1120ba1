package objects

import (
	"context"
	"encoding"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// keptDigests is how many of an object's earlier lengths a Prefix has the digest of, for readers that lag.
const keptDigests = 64

// errOtherStart says that an object does not begin with a prefix.
var errOtherStart = errors.New("it no longer begins as it did")

// A Prefix is what one snapshot has read of an object. By it, a later snapshot can tell that the object
// has only grown, and need digest only the rest. Nothing changes one, so it may be shared.
type Prefix struct {
	// pages are the full ones, state is the digest's after them, and last has the bytes that follow.
	pages []page
	state []byte
	last  page
	// digests has that of the object at each length at which it was read to its end.
	digests []digestAt
}

type digestAt struct {
	length int64
	digest string
}

// Length is the bytes that it stands for.
func (p *Prefix) Length() int64 { return int64(len(p.pages))*pageBytes + int64(p.last.size) }

// Bytes is about the memory that it takes. A nil Prefix takes none.
func (p *Prefix) Bytes() int {
	if p == nil {
		return 0
	}
	return 256 + 16*cap(p.pages) + 100*len(p.digests)
}

// prefix must not be called while pages are being recorded.
func (o *snapshotObject) prefix() *Prefix {
	if o.wholeReads == 0 {
		return &Prefix{pages: slices.Clip(o.pages), state: o.digestState(), last: pageOf(nil)}
	}
	full := len(o.pages) - 1
	return &Prefix{pages: o.pages[:full:full], state: o.beforeLast, last: o.pages[full]}
}

func (o *snapshotObject) digestState() []byte {
	state, _ := o.sum.(encoding.BinaryMarshaler).MarshalBinary() //nolint:forcetypeassert // SHA-256 has it, and never fails.
	return state
}

// Prefix is what has been read of a listed object. It is nil unless that was read from front to back.
func (s *Snapshot) Prefix(name string) *Prefix {
	if o := s.object(name); o != nil && !o.random {
		return o.prefix()
	}
	return nil
}

// BeginsWith reports whether a listed object is sure to begin with a prefix, which may be nil.
func (s *Snapshot) BeginsWith(ctx context.Context, name string, p *Prefix) bool {
	o := s.object(name)
	if o == nil || p == nil {
		return false
	}
	return p.Length() == 0 || Guard(name, func() error {
		return o.read(ctx, func(stored io.Reader) error { return o.skipPrefix(stored, p) })
	}) == nil
}

// Prefix is all of a content that was read to its end.
func (c *Content) Prefix() *Prefix {
	p := c.object.prefix()
	if c.skipped != nil {
		p.digests = c.skipped.digests[max(0, len(c.skipped.digests)+1-keptDigests):]
	}
	p.digests = append(slices.Clip(p.digests), digestAt{c.object.bytes, digestOf(c.object.sum)})
	return p
}

// SkipPrefix moves on to the end of a prefix, and fails unless the object begins with that. The content
// must not be compressed, and must have been read no further than some pages before that end.
func (c *Content) SkipPrefix(p *Prefix) error {
	if err := c.object.skipPrefix(c.stored, p); err != nil {
		return Unavailable(c.Name, err)
	}
	c.skipped = p
	c.Reset(c.stored)
	return nil
}

// skipPrefix moves a reader that read has given.
func (o *snapshotObject) skipPrefix(stored io.Reader, p *Prefix) (err error) {
	if known := min(len(o.pages), len(p.pages)); !slices.Equal(o.pages[:known], p.pages[:known]) {
		return errOtherStart
	}
	switch r := stored.(type) {
	case *io.SectionReader:
		_, err = r.Seek(int64(len(p.pages))*pageBytes, io.SeekStart)
	case *originReader:
		err = r.adopt(p)
	}
	if err != nil {
		return err
	}
	last, err := Fill(stored, nil, p.last.size)
	if err = IgnoreEOF(err); err == nil && pageOf(last) != p.last {
		return errOtherStart
	}
	return err
}

// adopt passes over a prefix's full pages, and then records them as if it had digested them.
func (r *originReader) adopt(p *Prefix) error {
	if err := r.skipPages(p.pages); err != nil {
		return err
	}
	if r.confirmed = max(r.confirmed, len(p.pages)); len(r.pages) >= len(p.pages) {
		return nil
	}
	r.finishDigest()
	r.pages, r.bytes = append(r.pages, p.pages[len(r.pages):]...), int64(len(p.pages))*pageBytes
	return r.sum.(encoding.BinaryUnmarshaler).UnmarshalBinary(p.state) //nolint:forcetypeassert // SHA-256 has it.
}

// skipPages moves on to the end of the object's first pages, and checks those that the snapshot has not seen.
func (r *originReader) skipPages(pages []page) error {
	if r.next > len(pages) {
		return errOtherStart
	}
	from := r.next
	r.next, r.unread = len(pages), nil
	file, local := r.raw.(localFile)
	if !local {
		return r.checkPages(r.raw, pages[from:])
	}
	fromPage := func(index int) io.Reader { return io.NewSectionReader(file, int64(index)*pageBytes, math.MaxInt64) }
	r.raw = fromPage(len(pages))
	var checks errgroup.Group
	share := len(pages)/runtime.GOMAXPROCS(0) + 1
	for at := len(r.pages); at < len(pages); at += share {
		checks.Go(func() error { return r.checkPages(fromPage(at), pages[at:min(at+share, len(pages))]) })
	}
	return checks.Wait()
}

// checkPages reads so many full pages, and fails unless they are these.
func (r *originReader) checkPages(from io.Reader, pages []page) error {
	buffer := make([]byte, 0, pageBytes)
	for _, want := range pages {
		if err := r.cancelled(); err != nil {
			return err
		}
		content, err := Fill(from, buffer, pageBytes)
		if IgnoreEOF(err) != nil {
			return err
		}
		if pageOf(content) != want {
			return errOtherStart
		}
	}
	return nil
}

// Recall gives the entries the starts that the extent needs, where the prefixes that they were read to have those.
func (e Extent) Recall(entries []Entry, prefixOf func(name string) *Prefix) []Entry {
	entries, lengthOf := slices.Clone(entries), e.lengths()
	for _, i := range e.Unmeasured(entries) {
		entry := &entries[i]
		length, _ := lengthOf(entry.Name)
		if p := prefixOf(entry.Name); p != nil {
			if at := slices.IndexFunc(p.digests, func(d digestAt) bool { return d.length == length }); at >= 0 {
				entry.StartBytes, entry.Start = length, p.digests[at].digest
			}
		}
	}
	return entries
}
