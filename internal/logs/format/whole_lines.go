package format

import (
	"bytes"
	"io"

	"github.com/plangate/plangate/internal/objects"
)

// A wholeLines reads a text up to its last line end. The rest may be cut short: 0.12 could be the start of 0.125e-3.
type wholeLines struct {
	r   io.Reader
	err error
	// buffer has whole lines from next up to end, and then the start of another.
	buffer    []byte
	next, end int
}

func (l *wholeLines) Read(p []byte) (int, error) {
	for l.next == l.end {
		if l.err != nil {
			return 0, l.err
		}
		rest := copy(l.buffer, l.buffer[l.end:])
		l.buffer, l.err = objects.Fill(l.r, l.buffer[:rest], rest+objects.PeekBytes)
		l.next, l.end = 0, bytes.LastIndexAny(l.buffer, "\r\n")+1
		if len(l.buffer)-l.end > MaxRowBytes {
			l.end = len(l.buffer) // The format refuses a line so long, and says where it is.
		}
	}
	n := copy(p, l.buffer[l.next:l.end])
	l.next += n
	return n, nil
}

// waiting reports whether the text, once it is read, had more than spaces after its last line end.
func (l *wholeLines) waiting() bool { return len(bytes.TrimSpace(l.buffer[l.end:])) > 0 }
