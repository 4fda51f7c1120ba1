package assess

import (
	"context"
	"io"
	"io/fs"

	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/scheduler"
)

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
