package objects

import (
	"errors"
	"io"
	"slices"
)

// IgnoreEOF is nil for io.EOF, and any other error as it is.
func IgnoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Fill appends to b until it has size bytes. Unlike io.ReadFull it passes on the
// reader's own error, so that a cut connection is not taken for the end.
func Fill(r io.Reader, b []byte, size int) ([]byte, error) {
	for len(b) < size {
		if len(b) == cap(b) {
			b = slices.Grow(b, max(len(b), 16<<10))
		}
		n, err := r.Read(b[len(b):min(size, cap(b))])
		b = b[:len(b)+n]
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

func discard(r io.Reader) error {
	_, err := io.Copy(io.Discard, r)
	return err
}
