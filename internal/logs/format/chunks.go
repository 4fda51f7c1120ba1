package format

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/plangate/plangate/internal/objects"
)

// A Chunk is whole rows of text. Only an object's last may lack its line end.
type Chunk struct {
	Text      []byte
	FirstLine int64
}

// A Chunker cuts text between rows, so that the pieces can be parsed at once.
type Chunker struct {
	source  string
	r       io.Reader
	size    int
	rowsEnd func(text []byte) int
	rest    []byte
	line    int64
	// lines is nil unless the object may be growing.
	lines *wholeLines
	// torn says that a chunk has ended elsewhere than after a row's line feed.
	torn bool
}

// Chunks cuts a text that starts at a line of the object. rowsEnd gives the offset after the last whole row of some text, or 0.
func (in *Input) Chunks(text io.Reader, line int64, rowsEnd func(text []byte) int) *Chunker {
	return &Chunker{source: in.Name, r: text, size: in.scan.ChunkBytes, rowsEnd: rowsEnd, line: line, lines: in.lines}
}

// Next overwrites a chunk with the next, and returns io.EOF with the last.
func (c *Chunker) Next(to *Chunk) error {
	return objects.Guard(c.source, func() (err error) {
		*to, err = c.cut(to.Text)
		return err
	})
}

func (c *Chunker) cut(text []byte) (Chunk, error) {
	text = append(text[:0], c.rest...)
	var err error
	end := 0
	for size := len(text) + c.size; end == 0; size *= 2 {
		if text, err = objects.Fill(c.r, text, size); err != nil && !errors.Is(err, io.EOF) {
			return Chunk{}, err
		}
		end = c.rowsEnd(text)
		if err != nil && c.lines != nil && c.lines.waiting() {
			// A row of several lines waits whole, if the line that waits would end it.
			if ended := slices.Concat(text[end:], c.lines.buffer[c.lines.end:], []byte{'\n'}); len(ended) <= MaxRowBytes && c.rowsEnd(ended) == len(ended) {
				break
			}
		}
		if err != nil || end == 0 && len(text) > MaxRowBytes {
			c.torn = c.torn || end < len(text)
			end = len(text) // The parser names an overlong row, or the stray quote that made it seem so.
			break
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	next := Chunk{Text: text[:end], FirstLine: c.line}
	c.line += CountLines(next.Text)
	return next, err
}

// CountLines counts the line ends in a text.
func CountLines(text []byte) int64 { return int64(bytes.Count(text, []byte{'\n'})) }
