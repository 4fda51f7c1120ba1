package objects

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

// fingerprints has one for each page of a file that is read in place, or 0 for one that nobody has
// seen. Whoever sees a page first sets it, so the bytes that are decoded are those that the digest is of.
type fingerprints []atomic.Uint64

func (p fingerprints) agree(index int, seen page) bool {
	mark := (seen.sum ^ uint64(seen.size)) | 1
	return index < len(p) && (p[index].CompareAndSwap(0, mark) || p[index].Load() == mark)
}

// A localFile can be read in place.
type localFile interface {
	fs.File
	io.ReaderAt
}

// A fileView reads a snapshot's file in any order, and from several goroutines.
type fileView struct {
	object *snapshotObject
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
func (o *snapshotObject) view(file localFile) (*fileView, error) {
	v := &fileView{object: o, file: file, size: o.Size}
	if o.wholeReads > 0 {
		v.size = o.bytes
	}
	if v.size > MaxTempBytes {
		return nil, tooLargeToCopy(o.Name)
	}
	if o.fingerprints != nil {
		return v, nil
	}
	o.fingerprints = make(fingerprints, v.size/pageBytes+1)
	for i, seen := range o.pages {
		if !o.fingerprints.agree(i, seen) {
			return nil, Unavailable(o.Name, errChanged)
		}
	}
	// The last page says where the file ends, even if it is empty.
	return v, v.loadPart(nil, v.size/pageBytes, 0)
}

// ReadAt must not be asked for bytes past the view's size.
func (v *fileView) ReadAt(p []byte, at int64) (n int, err error) {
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

func (v *fileView) loadPart(part []byte, index int64, skip int) error {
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
func (v *fileView) load(content []byte, index int64) error {
	n, err := v.file.ReadAt(content, index*pageBytes)
	if err = IgnoreEOF(err); err == nil && (n < len(content) || !v.object.fingerprints.agree(int(index), pageOf(content))) {
		err = errChanged
	}
	if err != nil {
		v.failure.CompareAndSwap(nil, new(Unavailable(v.object.Name, err)))
		return *v.failure.Load()
	}
	return nil
}

// reload reads again each page that was seen.
func (v *fileView) reload() error {
	content := make([]byte, pageBytes)
	for index := range int64(len(v.object.fingerprints)) {
		if v.object.fingerprints[index].Load() == 0 {
			continue
		}
		if err := v.load(content[:min(pageBytes, v.size-index*pageBytes)], index); err != nil {
			return err
		}
	}
	return nil
}

// explain puts a fault in the content down to the file's writer, if that was at work meanwhile.
func (v *fileView) explain(err error) error {
	if _, ok := errors.AsType[*InputError](err); !ok {
		return err
	}
	if failure := v.failure.Load(); failure != nil {
		return *failure
	}
	if now, failed := v.file.Stat(); failed == nil && !now.ModTime().Equal(v.object.Modified) {
		return Unavailable(v.object.Name, errChanged)
	}
	return err
}
