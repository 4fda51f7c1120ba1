package objects

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// inMemoryBytes is the most of an object that is given random access in memory.
const inMemoryBytes = 8 << 20

// A TempFile is a temporary file, made when it is first written.
type TempFile struct {
	file *os.File
	size int64
}

// Write appends to the file.
func (f *TempFile) Write(p []byte) (n int, err error) {
	if f.file == nil {
		if f.file, err = os.CreateTemp("", "plangate-"); err != nil {
			return 0, err
		}
		// Where an open file can be removed, not even a killed process leaves it behind.
		_ = os.Remove(f.file.Name())
	}
	n, err = f.file.Write(p)
	f.size += int64(n)
	return n, err
}

// ReadAt reads what was written.
func (f *TempFile) ReadAt(p []byte, at int64) (int, error) { return f.file.ReadAt(p, at) }

// Size counts the bytes that were written.
func (f *TempFile) Size() int64 { return f.size }

// Close removes the file. A later write starts another.
func (f *TempFile) Close() {
	if f.file != nil {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
		*f = TempFile{}
	}
}

// Copy copies an object's content for access in any order. It writes the file only if the content is large.
func (f *TempFile) Copy(name string, content io.Reader) (*io.SectionReader, error) {
	top, err := Fill(content, nil, inMemoryBytes)
	if errors.Is(err, io.EOF) {
		return io.NewSectionReader(bytes.NewReader(top), 0, int64(len(top))), nil
	} else if err != nil {
		return nil, err
	}
	if _, err := io.Copy(f, io.LimitReader(io.MultiReader(bytes.NewReader(top), content), MaxTempBytes+1)); err != nil {
		return nil, Unavailable(name, err)
	}
	if f.size > MaxTempBytes {
		return nil, tooLargeToCopy(name)
	}
	return io.NewSectionReader(f.file, 0, f.size), nil
}
