package logs

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"
)

// A Source is where a log's bytes come from.
type Source struct {
	// Name stands for the source in messages, and so holds no secret.
	Name string
	// Open starts at the first byte, once for each scan. Its errors, and those of
	// its reader, become an UnavailableError unless they are an InputError.
	Open func(context.Context) (io.ReadCloser, error)
	// Modified is when the content last changed, or zero if that is unknown. Where Open
	// returns an fs.File, the file says.
	Modified time.Time
}

// Bytes is a source held in memory.
func Bytes(name string, content []byte) Source {
	return Source{Name: name, Open: func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(content)), nil
	}}
}

// File is the regular file at path, which may lead anywhere.
func File(path string) Source {
	return Source{Name: path, Open: func(context.Context) (io.ReadCloser, error) {
		// Opening a pipe would block, and it could not be read twice.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, &InputError{Source: path, Problem: "is not a regular file; name one CSV file"}
		}
		return os.Open(path)
	}}
}
