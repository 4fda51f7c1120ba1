package format

import (
	"io"
	"maps"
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

	scan *scan
	// lines is set once the text of an object that may be growing is asked for.
	lines *wholeLines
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

// Header is the object's header, if its columns have these names.
func (in *Input) Header(names []string) Header {
	return Header{source: in.Name, Names: names, rename: in.Wanted.Rename}
}

// Begin finds the wanted columns in a header. The first of a log gives it its shape, which the others must share.
func (in *Input) Begin(h Header) (*Layout, error) {
	l, err := h.locate(in.Wanted)
	if err != nil {
		return nil, err
	}
	return &l, in.scan.Begin(&l)
}

// Write hands on a parser's rows, and then returns the fault that it met below them.
func (in *Input) Write(from *Parser) error { return in.scan.Write(from) }

// Lacks reports whether a header with these names would miss a column that is needed.
func (in *Input) Lacks(names []string) bool {
	s, h := in.Wanted, Header{Names: names}
	return slices.ContainsFunc(slices.AppendSeq(append(s.Required(), s.Time, s.Unit, s.Episode), maps.Keys(s.Where)), func(name string) bool {
		if renamed, ok := s.Rename[name]; ok {
			name = renamed
		}
		return name != "" && len(h.Places(name)) == 0
	})
}
