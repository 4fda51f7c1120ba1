package assess

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/plangate/plangate/internal/logs"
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
func Watched(ctx context.Context, source logs.Source) logs.Source {
	watch, ok := ctx.Value(watcherKey{}).(Watcher)
	if !ok {
		return source
	}
	return openedBy(source, watch.open)
}

// openedBy returns the source whose objects are opened through open.
func openedBy(source logs.Source, open func(context.Context, logs.Object) (io.ReadCloser, error)) logs.Source {
	return logs.Source{Name: source.Name, List: func(ctx context.Context) ([]logs.Object, error) {
		objects, err := source.List(ctx)
		objects = slices.Clone(objects)
		for i, object := range objects {
			objects[i].Open = func(ctx context.Context) (io.ReadCloser, error) { return open(ctx, object) }
		}
		return objects, err
	}}
}

func (watch Watcher) open(ctx context.Context, object logs.Object) (io.ReadCloser, error) {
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
func yielding(source logs.Source) logs.Source {
	listed := logs.Source{Name: source.Name, List: func(ctx context.Context) (objects []logs.Object, err error) {
		err = scheduler.WaitForIO(ctx, func() error {
			objects, err = source.List(ctx)
			return err
		})
		return objects, err
	}}
	return openedBy(listed, openYielding)
}

func openYielding(ctx context.Context, object logs.Object) (reader io.ReadCloser, err error) {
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
