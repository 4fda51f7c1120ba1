package format

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/objects"
)

// A Format is a way of writing rows. It serves every kind of log.
type Format struct {
	// Name is the value of Options.Format.
	Name string
	// Extensions are in lower case, with their dot.
	Extensions []string
	// Claims, if set, recognises an object by its first bytes after decompression.
	Claims func(top []byte) bool
	// Read calls in.Begin with an object's header, and in.Write with each parser that it has filled, in order.
	// It returns their errors as they are.
	Read func(ctx context.Context, in *Input) error
}

// choose picks the format that is named, or else the one that an object's name and first bytes suggest.
func choose(formats []Format, object, named string, top []byte) (Format, error) {
	if named != "" {
		if i := slices.IndexFunc(formats, func(f Format) bool { return strings.EqualFold(f.Name, named) }); i >= 0 {
			return formats[i], nil
		}
		return Format{}, &objects.InputError{Source: object, Problem: fmt.Sprintf("logs.format is %s, which is no known format; leave it out", cells.Quote(named))}
	}
	extension := objects.Extension(object)
	candidates := slices.DeleteFunc(slices.Clone(formats), func(f Format) bool { return !slices.Contains(f.Extensions, extension) })
	if len(candidates) == 0 {
		candidates = formats
	}
	if i := slices.IndexFunc(candidates, func(f Format) bool { return f.Claims != nil && f.Claims(top) }); i >= 0 {
		return candidates[i], nil
	}
	return candidates[len(candidates)-1], nil
}
