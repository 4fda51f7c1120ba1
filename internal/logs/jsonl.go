package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
)

func isJSON(top []byte) bool {
	top = bytes.TrimLeft(top, "\ufeff \t\r\n")
	return bytes.HasPrefix(top, []byte("{")) || bytes.HasPrefix(top, []byte("[")) && bytes.HasPrefix(bytes.TrimSpace(top[1:]), []byte("{"))
}

func readJSONLines(ctx context.Context, in *input) error {
	j := jsonLines{in: in, sought: in.sought()}
	defer j.copied.close()
	if err := j.survey(ctx, nil); err != nil || j.names == nil {
		return err
	}
	l, err := in.begin(j.names)
	if err != nil {
		return err
	}
	parse := func(p *parser, line int64, picked []cell) error {
		for i, place := range l.used {
			p.set(place, picked[i])
		}
		return p.parseRow(line)
	}
	return j.rows(ctx, l, j.fields(l), parse, false)
}

// jsonLines is an object with a JSON object on each line.
type jsonLines struct {
	in     *input
	sought []string
	// namespaces says that the objects in an array share its name, and are not numbered.
	namespaces bool

	// The survey sets these. names stands in for a header.
	names   []string
	content io.Reader
	copied  spool
}

// survey finds the fields' names in the first lines or, if those lack one that is needed
// and not among the derived, in all. It finds none where there is no whole line.
func (j *jsonLines) survey(ctx context.Context, derived []string) error {
	text := j.in.text()
	top, err := fill(text, nil, maxRowBytes+1)
	if unlessEOF(err) != nil {
		return err
	}
	ended := err != nil
	if bytes.HasPrefix(bytes.TrimSpace(top), []byte("[")) {
		return &InputError{Source: j.in.name, Problem: "is a JSON array, and a log has one object on each line; convert it with jq -c '.[]'"}
	}
	j.content = io.MultiReader(bytes.NewReader(top), text)
	if end := bytes.LastIndexByte(top, '\n'); !ended && end >= 0 {
		top = top[:end+1]
	}
	w := jsonWalker{jsonLines: j, surveying: true}
	unfinished, err := w.survey(ctx, bytes.NewReader(top))
	if err == nil && !ended && j.lacksNeeded(slices.Concat(w.found, derived)) {
		var all *io.SectionReader
		if all, err = j.copied.hold(j.in.name, j.content); err != nil {
			return err
		}
		j.content = io.NewSectionReader(all, 0, all.Size())
		unfinished, err = w.survey(ctx, all)
	}
	if j.names = w.found; j.names == nil && unfinished {
		j.in.skipUnfinished()
	}
	return err
}

func (j *jsonLines) lacksNeeded(names []string) bool {
	s := j.in.wanted
	h := header{names: names}
	return slices.ContainsFunc(slices.AppendSeq(append(s.required(), s.time, s.unit, s.episode), maps.Keys(s.where)), func(name string) bool {
		if renamed, ok := s.Rename[name]; ok {
			name = renamed
		}
		return name != "" && len(h.places(name)) == 0
	})
}

// A jsonField is one to pick from each line. A label keeps its spelling, even if it is a number.
type jsonField struct {
	name  string
	label bool
}

// fields describes those of the used places that have a name from the survey.
func (j *jsonLines) fields(l *layout) (fields []jsonField) {
	for _, place := range l.used {
		if place < len(j.names) {
			fields = append(fields, jsonField{name: j.names[place], label: l.isLabel(place)})
		}
	}
	return fields
}

// A jsonChunk is some lines on their way to a batch.
type jsonChunk struct {
	walker jsonWalker
	parser parser
}

// rows hands on what parse makes of the fields of each line. It walks several chunks at once,
// and parses them so too unless parse must see the lines in order.
func (j *jsonLines) rows(ctx context.Context, l *layout, fields []jsonField, parse func(p *parser, line int64, picked []cell) error, inOrder bool) error {
	t := j.in.rows.tuning
	chunks := newLineChunker(j.content, t.chunkBytes)
	next := func(c *jsonChunk) bool {
		c.walker.jsonLines, c.walker.wanted = j, fields
		return c.walker.load(chunks)
	}
	parseLines := func(c *jsonChunk) {
		w, p := &c.walker, &c.parser
		p.start(l)
		p.textBytes = 2*cap(w.chunk.text) + 32*cap(w.cells)
		p.err = guarded(j.in.name, func() error {
			for i, line := range w.lines {
				if err := parse(p, line, w.cells[i*len(fields):][:len(fields)]); err != nil {
					return err
				}
			}
			return w.err
		})
	}
	for c := range ahead(2*t.workers, next, func(c *jsonChunk) {
		if c.walker.walk(); !inOrder {
			parseLines(c)
		}
	}) {
		if inOrder {
			parseLines(c)
		}
		if err := j.in.rows.take(&c.parser); err != nil {
			return err
		}
		if c.walker.unfinished {
			j.in.skipUnfinished()
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// A lineChunker cuts text between lines, whatever quotes they hold.
type lineChunker struct {
	r    *bufio.Reader
	size int
	line int64
}

func newLineChunker(r io.Reader, size int) *lineChunker {
	return &lineChunker{r: bufio.NewReader(r), size: size, line: 1}
}

// next overwrites text with the next chunk, and returns io.EOF with the last. It cuts an overlong line.
func (c *lineChunker) next(text []byte) (chunk, error) {
	text, err := fill(c.r, text[:0], c.size)
	for err == nil && text[len(text)-1] != '\n' && len(text) <= c.size+maxRowBytes {
		var rest []byte
		if rest, err = c.r.ReadSlice('\n'); errors.Is(err, bufio.ErrBufferFull) {
			err = nil
		}
		text = append(text, rest...)
	}
	if unlessEOF(err) != nil {
		return chunk{}, err
	}
	next := chunk{text: text, firstLine: c.line}
	c.line += countLines(text)
	return next, err
}
