package logs

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// heldBytes is the most of an object that is given random access in memory.
const heldBytes = 8 << 20

// A spool is a temporary file, made when it is first written.
type spool struct {
	file *os.File
	size int64
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "plangate-"); err != nil {
			return 0, err
		}
		// Where an open file can be removed, not even a killed process leaves it behind.
		_ = os.Remove(s.file.Name())
	}
	n, err = s.file.Write(p)
	s.size += int64(n)
	return n, err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
		*s = spool{}
	}
}

// hold copies content for access in any order.
func (s *spool) hold(name string, content io.Reader) (*io.SectionReader, error) {
	top, err := fill(content, nil, heldBytes)
	if errors.Is(err, io.EOF) {
		return io.NewSectionReader(bytes.NewReader(top), 0, int64(len(top))), nil
	} else if err != nil {
		return nil, err
	}
	if _, err := io.Copy(s, io.LimitReader(io.MultiReader(bytes.NewReader(top), content), maxSpoolBytes+1)); err != nil {
		return nil, unavailable(name, err)
	}
	if s.size > maxSpoolBytes {
		return nil, tooLargeToHold(name)
	}
	return io.NewSectionReader(s.file, 0, s.size), nil
}
