package objects

import (
	"bufio"
	"context"
	"io"
	"math"
	"runtime"
)

// PeekBytes is how much of a Content can be seen without reading it.
const PeekBytes = 64 << 10

// A Content is the bytes of one object, decompressed. A caller that reads them through Random should skip
// these at the same rate, since they are what is digested and what shows as progress.
type Content struct {
	*bufio.Reader
	// Name is the object's.
	Name string
	// Compressed says that the object is stored compressed, and WindowBytes is about the memory that this costs.
	Compressed  bool
	WindowBytes int

	object *snapshotObject
	// stored is the object's bytes before decompression.
	stored io.Reader
	// SkipPrefix sets skipped, and Excerpt sets excerpt.
	skipped *Prefix
	excerpt *excerpt
	// Random sets one of these, unless the object is in memory.
	view   *fileView
	copied TempFile
}

// ReadAll calls use with each object in order. The content is valid during the call. An object has its
// digest, and its checksums are verified, only once it is read or skipped to its end.
func (s *Snapshot) ReadAll(ctx context.Context, use func(index int, c *Content) error) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	var total byteCounts
	buffer := bufio.NewReaderSize(nil, PeekBytes)
	for i, o := range s.objects {
		read := func(stored io.Reader) error {
			expanded, err := total.decompress(o.Name, stored)
			if err != nil {
				return err
			}
			defer func() { _ = expanded.Close() }()
			buffer.Reset(expanded)
			top, _ := buffer.Peek(packingBytes) // The decompressor repeats any error.
			if err := refusePacked(o.Name, top); err != nil {
				return err
			}
			c := &Content{Reader: buffer, Name: o.Name, Compressed: expanded.compression != "", WindowBytes: expanded.window, object: o, stored: stored}
			defer c.copied.Close()
			if err = use(i, c); err == nil {
				o.excerpt = c.excerpt
			}
			if c.view != nil {
				return c.view.explain(err)
			}
			return err
		}
		if err := Guard(o.Name, func() error { return o.read(ctx, read) }); err != nil {
			return err
		}
		if o.Name != s.source.Name {
			o.copied.Close() // Only a log's one file may stay on disk, or that in which a scan stopped.
		}
	}
	return nil
}

// Skip passes over n bytes, or as many as there are.
func (c *Content) Skip(n int64) (err error) {
	for ; n > 0 && err == nil; n -= math.MaxInt32 {
		_, err = c.Discard(int(min(n, math.MaxInt32)))
	}
	return IgnoreEOF(err)
}

// Random gives the content for access in any order. It reads a local file or a kept object in place, and copies any other.
func (c *Content) Random() (_ *io.SectionReader, err error) {
	if c.object.random = true; c.Compressed {
		return c.copied.Copy(c.Name, c)
	}
	switch stored := c.stored.(type) {
	case *io.SectionReader:
		return stored, nil
	case *originReader:
		if file, ok := stored.raw.(localFile); ok {
			if c.view, err = c.object.view(file); err != nil {
				return nil, err
			}
			return io.NewSectionReader(c.view, 0, c.view.size), nil
		}
	}
	return c.download()
}

// download leaves its copy with the object, for later scans.
func (c *Content) download() (*io.SectionReader, error) {
	o := c.object
	all, err := c.copied.Copy(o.Name, c)
	if err == nil && c.copied.file != nil && int64(len(o.kept)) < o.bytes {
		o.room.Add(int64(len(o.kept)))
		o.kept, o.copied, c.copied = nil, c.copied, TempFile{}
		runtime.AddCleanup(o, func(copied TempFile) { copied.Close() }, o.copied)
	}
	return all, err
}
