package format

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/objects"
)

// MinBookmarkBytes is the least that lies before a bookmark. All that a format infers from an object's
// start lies well within it, and so stays as it is while the object grows.
const MinBookmarkBytes = 2 * MaxRowBytes

var errNotResumed = errors.New("it is no longer written as it was")

// A Bookmark is the end of the last whole row that a scan found in a growing object, with what a later
// scan must know to go on from there. Nothing changes one, so it may be shared.
type Bookmark struct {
	Prefix *objects.Prefix
	// Unfinished says that the scan counted a last line as waiting for its end.
	Unfinished bool

	// rest is the prefix's bytes after that row, which begin this line.
	rest     []byte
	line     int64
	marks    cells.DecimalMarks
	booleans *booleanCheck
}

// Bookmarks are by the names of their objects.
type Bookmarks map[string]*Bookmark

// Prefix is nil for an object without a bookmark.
func (b Bookmarks) Prefix(name string) *objects.Prefix {
	if b[name] == nil {
		return nil
	}
	return b[name].Prefix
}

// Bytes is about the memory that they take.
func (b Bookmarks) Bytes() (bytes int) {
	for _, one := range b {
		bytes += 256 + len(one.rest) + one.Prefix.Bytes()
	}
	return bytes
}

// Resume moves a chunker of the object's Text, which has given no chunk yet, on to the bookmark that the
// table has for the object, if any. The scan will then leave a new one. A format may call it if the meaning
// of a row depends on no more than the text's first MaxRowBytes.
func (in *Input) Resume(c *Chunker) error {
	in.rows = c
	from := in.scan.From[in.Name]
	if from == nil {
		return nil
	}
	if err := in.SkipPrefix(from.Prefix); err != nil {
		return err
	}
	in.lines = &wholeLines{r: io.MultiReader(bytes.NewReader(from.rest), in.Content)}
	c.r, c.lines, c.line = in.lines, in.lines, from.line
	in.scan.marks, in.scan.resumed = from.marks, in.Name
	in.scan.booleans.merge(from.booleans)
	return nil
}

// isPlainText reports whether an object that starts so is parsed as it is stored: it is not UTF-16, and its lines end in line feeds.
func isPlainText(top []byte) bool {
	return !bytes.HasPrefix(top, []byte("\xff\xfe")) && !bytes.HasPrefix(top, []byte("\xfe\xff")) && bytes.IndexByte(top, '\n') >= 0
}

// leaveBookmark notes where an object that was read to its end can be resumed, if it can.
func (s *scan) leaveBookmark(in *Input) {
	if in.rows == nil || in.lines == nil || in.rows.torn {
		return
	}
	b := &Bookmark{
		Prefix: in.Prefix(), Unfinished: in.lines.waiting(), rest: slices.Concat(in.rows.rest, in.lines.buffer[in.lines.end:]),
		line: in.rows.line, marks: s.marks, booleans: s.booleans,
	}
	if b.Prefix.Length()-int64(len(b.rest)) >= MinBookmarkBytes {
		s.all.Bookmarks[in.Name] = b
	}
}

// merge takes in what an earlier scan has seen.
func (c *booleanCheck) merge(earlier *booleanCheck) {
	c.addBooleans(earlier.booleans)
	maps.Copy(c.numbers, earlier.numbers)
}
