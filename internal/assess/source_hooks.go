package assess

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/scheduler"
)

// A Watcher is told of each pass over one of a log's files, whose size is -1 if unknown. What
// it returns is written the bytes as they are read. Passes may overlap.
type Watcher func(name string, size int64) io.Writer

type watcherKey struct{}

// Watching returns a context under which the reading of logs is reported to watch.
func Watching(ctx context.Context, watch Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

// Watched returns the source, reporting to the context's watcher if it has one.
func Watched(ctx context.Context, source objects.Source) objects.Source {
	watch, ok := ctx.Value(watcherKey{}).(Watcher)
	if !ok {
		return source
	}
	return openedBy(source, watch.open)
}

// openedBy returns the source whose objects are opened through open.
func openedBy(source objects.Source, open func(context.Context, objects.Object) (io.ReadCloser, error)) objects.Source {
	return objects.Source{Name: source.Name, List: func(ctx context.Context) ([]objects.Object, error) {
		listing, err := source.List(ctx)
		listing = slices.Clone(listing)
		for i, object := range listing {
			listing[i].Open = func(ctx context.Context) (io.ReadCloser, error) { return open(ctx, object) }
		}
		return listing, err
	}}
}

func (watch Watcher) open(ctx context.Context, object objects.Object) (io.ReadCloser, error) {
	reader, err := object.Open(ctx)
	if err != nil {
		return nil, err
	}
	file, ok := reader.(*os.File)
	if !ok {
		return watchedStream{io.TeeReader(reader, watch(object.Name, object.Size)), reader}, nil
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		object.Size = info.Size()
	}
	return watchedFile{file, io.TeeReader(file, watch(object.Name, object.Size))}, nil
}

type watchedStream struct {
	io.Reader
	io.Closer
}

// A watchedFile is still a file, which a log reads otherwise than a stream.
type watchedFile struct {
	*os.File
	tee io.Reader
}

func (f watchedFile) Read(p []byte) (int, error) { return f.tee.Read(p) }

// yielding returns the source that lets other runs compute while it waits for a listing or for bytes.
func yielding(source objects.Source) objects.Source {
	listed := objects.Source{Name: source.Name, List: func(ctx context.Context) (listing []objects.Object, err error) {
		err = scheduler.WaitForIO(ctx, func() error {
			listing, err = source.List(ctx)
			return err
		})
		return listing, err
	}}
	return openedBy(listed, openYielding)
}

func openYielding(ctx context.Context, object objects.Object) (reader io.ReadCloser, err error) {
	err = scheduler.WaitForIO(ctx, func() error {
		reader, err = object.Open(ctx)
		return err
	})
	if _, local := reader.(fs.File); err != nil || local {
		return reader, err
	}
	return yieldingStream{reader, ctx}, nil
}

type yieldingStream struct {
	io.ReadCloser
	ctx context.Context
}

// Read fills p in one wait, so that a server cannot keep a slot by sending single bytes often enough.
func (s yieldingStream) Read(p []byte) (n int, err error) {
	err = scheduler.WaitForIO(s.ctx, func() (err error) {
		for n < len(p) && err == nil {
			var more int
			more, err = s.ReadCloser.Read(p[n:])
			n += more
		}
		return err
	})
	return n, err
}
