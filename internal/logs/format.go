package logs

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A format is a way of writing rows. It serves every kind of log.
type format struct {
	// name is the value of Options.Format.
	name string
	// extensions are in lower case, with their dot.
	extensions []string
	// claims, if set, recognises an object by its first bytes after decompression.
	claims func(top []byte) bool
	// read gives an object's rows to in.rows, through parsers. It returns the errors of in as they are.
	read func(ctx context.Context, in *input) error
}

// formats is searched in order: among those with an object's extension, or all if none has
// it, the first that claims the object reads it. Failing that, the last does.
var formats = []format{
	{name: "Parquet", extensions: []string{".parquet", ".pq"}, claims: isParquet, read: readParquet},
	{name: "VowpalWabbit", extensions: []string{".dsjson", ".jsonl", ".ndjson", ".json"}, claims: isVowpalWabbit, read: readVowpalWabbit},
	{name: "JSONLines", extensions: []string{".jsonl", ".ndjson", ".json"}, claims: isJSON, read: readJSONLines},
	{name: "TSV", extensions: []string{".tsv", ".tab"}, read: readCSV},
	{name: "CSV", extensions: []string{".csv"}, read: readCSV},
}

// formatOf picks the format that is named, or else the one that an object's name and first bytes suggest.
func formatOf(object, named string, top []byte) (format, error) {
	if named != "" {
		if i := slices.IndexFunc(formats, func(f format) bool { return strings.EqualFold(f.name, named) }); i >= 0 {
			return formats[i], nil
		}
		return format{}, &InputError{Source: object, Problem: fmt.Sprintf("logs.format is %s, which is no known format; leave it out", quote(named))}
	}
	object = strings.ToLower(object)
	for _, c := range compressions {
		for _, extension := range c.extensions {
			object = strings.TrimSuffix(object, extension)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(formats), func(f format) bool { return !slices.Contains(f.extensions, path.Ext(object)) })
	if len(candidates) == 0 {
		candidates = formats
	}
	if i := slices.IndexFunc(candidates, func(f format) bool { return f.claims != nil && f.claims(top) }); i >= 0 {
		return candidates[i], nil
	}
	return candidates[len(candidates)-1], nil
}

// An input is one object as a format sees it.
type input struct {
	// name is the Source of an InputError.
	name string
	// content is the object's bytes, decompressed. A format that reads them from random should pass over
	// these at the same pace: they are what is digested, and what shows as progress.
	content *bufio.Reader
	// growing says that a writer may be midway through the last line.
	growing bool
	// sealed says that the object is compressed, which would show if it were cut short.
	sealed bool
	// random gives the content for access in any order, until read returns.
	random func() (*io.SectionReader, error)

	wanted selection
	rows   *pouring
}

// text is the content as UTF-8, without a byte order mark.
func (in *input) text() io.Reader {
	const leastMark = 0xEF // No mark starts with a lesser byte.
	if top, _ := in.content.Peek(1); len(top) == 1 && top[0] < leastMark {
		return in.content
	}
	return transform.NewReader(in.content, unicode.BOMOverride(transform.Nop))
}

// sought lists every column that might be read, as the file would spell it, for a format without a header.
func (in *input) sought() []string { return in.wanted.sought() }
