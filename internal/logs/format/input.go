package format

import (
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plangate/plangate/internal/objects"
)

// An Input is one object as a format sees it, and takes the rows that the format finds.
type Input struct {
	*objects.Content
	// Wanted is the columns to read. Before Begin, a format may replace its fields for this object.
	Wanted Selection
	// Workers is how many goroutines may parse at once.
	Workers int

	// Preview tells of a column by its name in the header. It must be set before Begin.
	Preview func(column string) (Preview, error)
	// Timestamps, if set, tells of a column of timestamps or dates without its cells. Begin then leaves those to CheckTime.
	Timestamps func(column string) (Preview, bool)

	scan   *scan
	random *io.SectionReader
	// lines is set once the text of an object that may be growing is asked for.
	lines *wholeLines
	// rows is set by Resume.
	rows *Chunker
}

// Growing reports whether a writer may be midway through the object. Decompression would fail on one that is.
func (in *Input) Growing() bool { return in.Wanted.Followed && !in.Compressed }

// Text is the content as UTF-8, without a byte order mark. If the object may be growing, it ends with the last line end.
func (in *Input) Text() io.Reader {
	text := transform.NewReader(in.Content, unicode.BOMOverride(transform.Nop))
	if in.Growing() {
		in.lines = &wholeLines{r: text}
		return in.lines
	}
	return text
}

// Random gives the content for access in any order, and may be called again.
func (in *Input) Random() (_ *io.SectionReader, err error) {
	if in.random == nil {
		in.random, err = in.Content.Random()
	}
	return in.random, err
}

// Header is the object's header, if its columns have these names.
func (in *Input) Header(names []string) Header {
	return Header{source: in.Name, Names: names, rename: in.Wanted.Rename, folders: foldersOf(in.scan.Snapshot.Name(), in.Name)}
}

// Begin finds the wanted columns in a header. The first of a log gives it its shape, which the others must share.
func (in *Input) Begin(h Header) (*Layout, error) {
	l, err := h.locate(in.Wanted)
	switch {
	case err != nil:
	case l.time == Absent && len(l.values) == 0: // A look at labels alone gives no verdict.
	case l.time == Absent:
		err = l.checkUnnamedTime(in.Preview)
	case l.isFolder(l.time):
	default:
		if typed, ok := in.timestamps(&l); ok {
			l.takeTimeType(typed)
		} else {
			err = l.previewTime(in.Preview)
		}
	}
	if err != nil {
		return nil, err
	}
	return &l, in.scan.Begin(&l)
}

func (in *Input) timestamps(l *Layout) (Preview, bool) {
	if in.Timestamps == nil || l.time == Absent || l.isFolder(l.time) {
		return Preview{}, false
	}
	return in.Timestamps(l.Names[l.time])
}

// CheckTime makes the checks that Begin has left. A format that sets Timestamps must call it, unless it skips every row.
func (in *Input) CheckTime(l *Layout) error {
	if _, left := in.timestamps(l); !left {
		return nil
	}
	return l.previewTime(in.Preview)
}

// Write hands on a parser's rows, and then returns the fault that it met below them.
func (in *Input) Write(from *Parser) error { return in.scan.Write(from) }

// Lacks reports whether a header with these names would miss a column that is needed.
func (in *Input) Lacks(names []string) bool {
	s, h := in.Wanted, in.Header(names)
	return slices.ContainsFunc(slices.Concat(s.Required(), []string{s.Time, s.Unit, s.Episode}, s.settingColumns()), func(name string) bool {
		return name != "" && len(h.Places(name)) == 0
	})
}
