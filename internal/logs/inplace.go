package logs

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
)

// nearPages is how many pages a view remembers, since a read mostly starts in the one where another ended.
const nearPages = 31

// prints has a fingerprint for each page of a file that is read in place, or 0 for one that nobody has
// seen. Whoever sees a page first sets it, so the bytes that are decoded are those that the digest is of.
type prints []atomic.Uint64

func (p prints) agree(index int, seen page) bool {
	mark := (seen.sum ^ uint64(seen.size)) | 1
	return index < len(p) && (p[index].CompareAndSwap(0, mark) || p[index].Load() == mark)
}

// A localFile can be read in place.
type localFile interface {
	fs.File
	io.ReaderAt
}

// A view reads a pinned file in any order, and from several goroutines.
type view struct {
	object *pinned
	file   localFile
	size   int64
	near   [nearPages]struct {
		sync.Mutex
		index   int64
		content []byte
	}
	// failure is the first, which a format's library may have taken for damage.
	failure atomic.Pointer[error]
}

// view holds the file to its length, and each of its pages to the bytes first seen there.
func (o *pinned) view(file localFile) (*view, error) {
	v := &view{object: o, file: file, size: o.Size}
	if o.readings > 0 {
		v.size = o.bytes
	}
	if v.size > maxSpoolBytes {
		return nil, tooLargeToHold(o.Name)
	}
	if o.prints != nil {
		return v, nil
	}
	o.prints = make(prints, v.size/pageBytes+1)
	for i, seen := range o.pages {
		if !o.prints.agree(i, seen) {
			return nil, unavailable(o.Name, errChanged)
		}
	}
	// The last page says where the file ends, even if it is empty.
	return v, v.load(make([]byte, v.size%pageBytes), v.size/pageBytes)
}

// ReadAt must not be asked for bytes past the view's size.
func (v *view) ReadAt(p []byte, at int64) (n int, err error) {
	for n < len(p) && err == nil {
		index, skip := (at+int64(n))/pageBytes, int((at+int64(n))%pageBytes)
		part := p[n:min(len(p), n+pageBytes-skip)]
		if len(part) == pageBytes {
			err = v.load(part, index)
		} else {
			err = v.loadPart(part, index, skip)
		}
		if err == nil {
			n += len(part)
		}
	}
	return n, err
}

func (v *view) loadPart(part []byte, index int64, skip int) error {
	near := &v.near[index%nearPages]
	near.Lock()
	defer near.Unlock()
	if near.content == nil || near.index != index {
		size := int(min(pageBytes, v.size-index*pageBytes))
		near.index, near.content = index, slices.Grow(near.content[:0], size)[:size]
		if err := v.load(near.content, index); err != nil {
			near.content = nil
			return err
		}
	}
	copy(part, near.content[skip:])
	return nil
}

// load reads one whole page.
func (v *view) load(content []byte, index int64) error {
	n, err := v.file.ReadAt(content, index*pageBytes)
	if err = unlessEOF(err); err == nil && (n < len(content) || !v.object.prints.agree(int(index), pageOf(content))) {
		err = errChanged
	}
	if err != nil {
		v.failure.CompareAndSwap(nil, new(unavailable(v.object.Name, err)))
		return *v.failure.Load()
	}
	return nil
}

// explain puts a fault in the content down to the file's writer, if that was at work meanwhile.
func (v *view) explain(err error) error {
	if _, ok := errors.AsType[*InputError](err); !ok {
		return err
	}
	if failure := v.failure.Load(); failure != nil {
		return *failure
	}
	if now, failed := v.file.Stat(); failed == nil && !now.ModTime().Equal(v.object.Modified) {
		return unavailable(v.object.Name, errChanged)
	}
	return err
}
