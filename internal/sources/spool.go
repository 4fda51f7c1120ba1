package sources

import (
	"context"
	"io"
	"sync"

	"github.com/plangate/plangate/internal/objects"
)

// A spool gives every scan of an object the bytes of the first whole reading of its origin.
type spool struct {
	name   string
	origin func(context.Context) (io.Reader, error)
	// filled, if set, is given that reading.
	filled func(*io.SectionReader) error

	mutex   sync.Mutex
	content *io.SectionReader
}

func (s *spool) open(ctx context.Context) (io.ReadCloser, error) {
	return io.NopCloser(&spoolReader{spool: s, ctx: ctx}), nil
}

func (s *spool) fill(ctx context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.content != nil {
		return nil
	}
	origin, err := s.origin(ctx)
	if err != nil {
		return err
	}
	var file objects.TempFile // Only large content needs it, and it is closed when that is collected.
	if s.content, err = file.Copy(s.name, origin); err != nil {
		file.Close()
	} else if s.filled != nil {
		return s.filled(s.content)
	}
	return err
}

type spoolReader struct {
	*spool
	ctx    context.Context
	offset int64
}

func (r *spoolReader) Read(p []byte) (int, error) {
	if err := r.fill(r.ctx); err != nil {
		return 0, err
	}
	n, err := r.content.ReadAt(p, r.offset)
	r.offset += int64(n)
	return n, err
}
