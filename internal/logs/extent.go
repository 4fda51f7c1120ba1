package logs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
)

// An Extent identifies a log's content at one time. Every log begins with the zero Extent.
type Extent struct {
	Bytes int64
	// Digest is as in a Summary.
	Digest string
	// Objects says which objects the bytes were in, in at most 4,096 characters of base64. It must be
	// kept in status with the others and handed back. It is empty for a source of one fixed object.
	Objects string
}

// A RewrittenError says that a log no longer begins with what was read of it before.
type RewrittenError struct {
	Source string
	// Was and Now are the log's lengths in bytes.
	Was, Now int64
}

func (e *RewrittenError) Error() string {
	return fmt.Sprintf("%s no longer begins with the %d bytes that were evaluated (it now has %d): it was rotated, truncated or rewritten",
		e.Source, e.Was, e.Now)
}

// Extend reads the source to its end, which fixes what every later scan sees, and returns
// its extent. It fails with a *RewrittenError unless that begins with the earlier one.
func (l *reader) Extend(ctx context.Context, earlier Extent) (Extent, error) {
	var head, rest int64
	start := sha256.New()
	err := l.snapshot.read(ctx, func(r io.Reader) (err error) {
		if head, err = io.CopyN(start, r, earlier.Bytes); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		rest, err = io.Copy(io.Discard, r)
		return err
	})
	switch {
	case err != nil:
		return Extent{}, err
	case earlier.Bytes > 0 && digestOf(start) != earlier.Digest:
		return Extent{}, &RewrittenError{Source: l.snapshot.source.Name, Was: earlier.Bytes, Now: head + rest}
	default:
		return Extent{Bytes: head + rest, Digest: l.snapshot.digest()}, nil
	}
}
