package objects

import (
	"bytes"
	"context"
	"io"
	"time"
)

// A Source is where a log's bytes come from. Errors of List, of an Object's Open and of
// its reader become an UnavailableError unless they are an InputError.
type Source struct {
	// Name stands for the source in messages, and so holds no secret.
	Name string
	// List is called once for an evaluation, and may give the objects in any order. It
	// should stop once it has more than MaxObjects.
	List func(context.Context) ([]Object, error)
}

// An Object is one file of a log, with a header and a format of its own.
type Object struct {
	// Name holds no secret. It stands for the object in messages, sets its place among
	// the others, and ends in the extensions that say its format and compression.
	Name string
	// Size is in bytes, or -1 if unknown. An object that ends before it was cut short.
	Size int64
	// Version, such as an ETag, is set if Open gives that content or fails, which saves
	// a reading to confirm it.
	Version string
	// Stamp, if set, is another whenever the content is, so that what was read of the object can be
	// kept. A Version serves as one.
	Stamp string
	// Untouched, if set, reports whether the content is sure to be as it was when it was listed.
	Untouched func() bool
	// Modified is when the content last changed, or zero if that is unknown. Where Open
	// returns an fs.File, the file says.
	Modified time.Time
	// Open starts at the first byte, and may be called for each scan. A reader that is not
	// an fs.File is taken for an object written all at once, and is kept for later scans.
	Open func(context.Context) (io.ReadCloser, error)
}

// Single is a source of one object, of which only the name is known.
func Single(name string, open func(context.Context) (io.ReadCloser, error)) Source {
	return Of(name, Object{Name: name, Size: -1, Open: open})
}

// Of is a source whose objects are known.
func Of(name string, objects ...Object) Source {
	return Source{Name: name, List: func(context.Context) ([]Object, error) { return objects, nil }}
}

// Held is an object in memory.
func Held(name string, content []byte, modified time.Time) Object {
	return Object{Name: name, Size: int64(len(content)), Modified: modified, Open: func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(content)), nil
	}}
}

// Bytes is a source held in memory.
func Bytes(name string, content []byte) Source { return Of(name, Held(name, content, time.Time{})) }

// MaxObjects is the most objects that make one log.
const MaxObjects = 100_000
