package logs

import (
	"io"
	"runtime"
)

// An access gives one object's content in any order, by the cheapest way that is safe.
type access struct {
	object *pinned
	// stored is what the object's read gave, and content is that decompressed.
	stored, content io.Reader
	compressed      bool

	view   *view
	copied spool
}

// open reads a local file or a kept object in place, and copies any other.
func (a *access) open() (_ *io.SectionReader, err error) {
	if a.compressed {
		return a.copied.hold(a.object.Name, a.content)
	}
	switch stored := a.stored.(type) {
	case *io.SectionReader:
		return stored, nil
	case *reading:
		if file, ok := stored.raw.(localFile); ok {
			if a.view, err = a.object.view(file); err != nil {
				return nil, err
			}
			return io.NewSectionReader(a.view, 0, a.view.size), nil
		}
	}
	return a.download()
}

// download leaves its copy with the object, for later scans.
func (a *access) download() (*io.SectionReader, error) {
	o := a.object
	all, err := a.copied.hold(o.Name, a.content)
	if err == nil && a.copied.file != nil && int64(len(o.kept)) < o.bytes {
		o.room.Add(int64(len(o.kept)))
		o.kept, o.copied, a.copied = nil, a.copied, spool{}
		runtime.AddCleanup(o, func(copied spool) { copied.close() }, o.copied)
	}
	return all, err
}

// explain is the error of a format that has read the object.
func (a *access) explain(err error) error {
	if a.view == nil {
		return err
	}
	return a.view.explain(err)
}
