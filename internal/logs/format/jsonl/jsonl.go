package jsonl

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/plangate/plangate/internal/background"
	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// Claims recognises a JSON object, and an array of them too, so that Read can say what is wrong with that.
func Claims(top []byte) bool {
	top = bytes.TrimLeft(top, "\ufeff \t\r\n")
	return bytes.HasPrefix(top, []byte("{")) || bytes.HasPrefix(top, []byte("[")) && bytes.HasPrefix(bytes.TrimSpace(top[1:]), []byte("{"))
}

// Read reads an object that has a JSON object on each line.
func Read(ctx context.Context, in *format.Input) error {
	j := NewReader(in, false)
	defer j.Close()
	names, err := j.Discover(ctx, nil)
	if err != nil || names == nil {
		return err
	}
	l, err := in.Begin(in.Header(names))
	if err != nil {
		return err
	}
	parse := func(p *format.Parser, line int64, picked []cells.Cell) error {
		for i, place := range l.Used {
			p.Set(place, picked[i])
		}
		return p.ParseRow(line)
	}
	return j.ParseRows(ctx, l, j.Fields(l), parse, false)
}

// A Reader reads an object that has a JSON object on each line. Formats that are built on JSON Lines use it too.
type Reader struct {
	in     *format.Input
	sought []string
	// namespaces says that the objects in an array share its name, and are not numbered.
	namespaces bool

	// Discover sets these. names stands in for a header.
	names   []string
	content io.Reader
	copied  objects.TempFile
	// searched says that the names come from all lines.
	searched bool
}

// NewReader reads nothing yet. With namespaces, the objects in an array share its name, and are not numbered.
// The caller must close it.
func NewReader(in *format.Input, namespaces bool) *Reader {
	return &Reader{in: in, sought: in.Wanted.Sought(), namespaces: namespaces}
}

// Close removes any copy of the object.
func (j *Reader) Close() { j.copied.Close() }

// Discover finds the fields' names in the first lines or, if those lack one that is needed
// and not among the derived, in all. It finds none where there is no line.
func (j *Reader) Discover(ctx context.Context, derived []string) ([]string, error) {
	text := j.in.Text()
	top, err := objects.Fill(text, nil, format.MaxRowBytes+1)
	if objects.IgnoreEOF(err) != nil {
		return nil, err
	}
	ended := err != nil
	if bytes.HasPrefix(bytes.TrimSpace(top), []byte("[")) && (len(j.in.Wanted.Match) == 0 || Claims(top)) {
		return nil, &objects.InputError{Source: j.in.Name, Problem: "is a JSON array, and a log has one object on each line; convert it with jq -c '.[]'"}
	}
	j.content = io.MultiReader(bytes.NewReader(top), text)
	if end := linesEnd(top); !ended && end > 0 {
		top = top[:end]
	}
	w := walker{Reader: j, discovering: true, matcher: j.newMatcher(), top: map[string][]string{}}
	err = w.discover(ctx, bytes.NewReader(top))
	if err == nil && !ended && j.in.Lacks(slices.Concat(w.found, derived)) {
		var all *io.SectionReader
		if all, err = j.copied.Copy(j.in.Name, j.content); err != nil {
			return nil, err
		}
		j.content, j.searched = io.NewSectionReader(all, 0, all.Size()), true
		err = w.discover(ctx, all)
	}
	if j.names = w.found; j.names == nil {
		j.in.Ignore(w.passed)
	}
	j.in.Preview = func(name string) (format.Preview, error) { return format.PreviewOf(w.top[name]), nil }
	return j.names, err
}

// A Field is one to pick from each line. A label keeps its spelling, even if it is a number.
type Field struct {
	Name  string
	Label bool
}

// Fields describes those of the used places that have a name from Discover.
func (j *Reader) Fields(l *format.Layout) (fields []Field) {
	for _, place := range l.Used {
		if place < len(j.names) {
			fields = append(fields, Field{Name: j.names[place], Label: l.IsLabel(place)})
		}
	}
	return fields
}

// A chunk is some lines on their way to a batch.
type chunk struct {
	walker walker
	parser format.Parser
}

// ParseRows hands on what parse makes of the fields of each line. It walks several chunks at once,
// and parses them so too unless parse must see the lines in order.
func (j *Reader) ParseRows(ctx context.Context, l *format.Layout, fields []Field, parse func(p *format.Parser, line int64, picked []cells.Cell) error, inOrder bool) error {
	chunks := j.in.Chunks(j.content, 1, linesEnd)
	if !inOrder && !j.searched {
		if err := j.in.Resume(chunks); err != nil {
			return err
		}
	}
	next := func(c *chunk) bool {
		if c.walker.Reader == nil {
			c.walker.Reader, c.walker.wanted, c.walker.matcher = j, fields, j.newMatcher()
		}
		return c.walker.load(chunks)
	}
	parseLines := func(c *chunk) {
		w, p := &c.walker, &c.parser
		p.Start(l)
		p.TextBytes = 2*cap(w.chunk.Text) + 32*cap(w.cells)
		p.Ignore(w.others)
		for _, line := range w.broken {
			p.Interrupt(line)
		}
		p.Err = objects.Guard(j.in.Name, func() error {
			for i, line := range w.lines {
				if err := parse(p, line, w.cells[i*len(fields):][:len(fields)]); err != nil {
					return err
				}
			}
			return w.err
		})
	}
	for c := range background.Ahead(2*j.in.Workers, next, func(c *chunk) {
		if c.walker.walk(); !inOrder {
			parseLines(c)
		}
	}) {
		if inOrder {
			parseLines(c)
		}
		if err := j.in.Write(&c.parser); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// linesEnd is the offset after the last line's end, whatever quotes the lines hold, or 0.
func linesEnd(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }
