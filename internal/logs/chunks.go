package logs

import (
	"bytes"
	"errors"
	"io"
)

// A chunk is whole rows of CSV text. Only the file's last may lack its line's end.
type chunk struct {
	text      []byte
	firstLine int64
}

// A chunker cuts CSV text between rows, so that the pieces can be parsed at once.
type chunker struct {
	r    io.Reader
	size int
	rest []byte
	line int64
}

// next overwrites text with the next chunk, and returns io.EOF with the last.
func (c *chunker) next(text []byte) (chunk, error) {
	text = append(text[:0], c.rest...)
	var err error
	end := 0
	for size := len(text) + c.size; end == 0; size *= 2 {
		if text, err = fill(c.r, text, size); err != nil && !errors.Is(err, io.EOF) {
			return chunk{}, err
		}
		end = rowsEnd(text)
		if err != nil || end == 0 && len(text) > maxRowBytes {
			end = len(text) // The parser names an overlong row, or the stray quote that made it seem so.
			break
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	next := chunk{text: text[:end], firstLine: c.line}
	c.line += countLines(next.text)
	return next, err
}

// rowsEnd is the offset after the last line's end that is outside quotes, or 0.
func rowsEnd(text []byte) int {
	quotes := bytes.Count(text, []byte{'"'})
	for end := len(text); ; {
		newline := bytes.LastIndexByte(text[:end], '\n')
		quotes -= bytes.Count(text[newline+1:end], []byte{'"'})
		if quotes%2 == 0 {
			return newline + 1
		}
		end = newline
	}
}

func countLines(text []byte) int64 { return int64(bytes.Count(text, []byte{'\n'})) }
