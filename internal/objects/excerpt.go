package objects

import (
	"cmp"
	"crypto/sha256"
	"hash"
	"io"
	"slices"
)

// A Span is an object's bytes from one offset up to, but without, another.
type Span struct{ From, To int64 }

// An excerpt is the spans that a format has used of an object of some size, and their digest.
type excerpt struct {
	spans []Span
	size  int64
	sum   hash.Hash
}

// Excerpt makes the content just some spans of what Random gave, and returns their length. Once it is skipped to its end, the
// object's digest is that of their bytes, in the object's order and each once. An [Extent] cannot follow such an object.
func (c *Content) Excerpt(all *io.SectionReader, spans []Span) (length int64) {
	c.excerpt = &excerpt{spans: disjoint(spans, all.Size()), size: all.Size(), sum: sha256.New()}
	if known := c.object.excerpt; known != nil && slices.Equal(known.spans, c.excerpt.spans) {
		c.excerpt = known
		c.Reset(io.MultiReader())
		return 0
	}
	var parts []io.Reader
	for _, s := range c.excerpt.spans {
		parts, length = append(parts, io.NewSectionReader(all, s.From, s.To-s.From)), length+s.To-s.From
	}
	c.Reset(io.TeeReader(io.MultiReader(parts...), c.excerpt.sum))
	return length
}

// disjoint sorts spans, and cuts from each what lies in another or outside an object of some size.
func disjoint(spans []Span, size int64) (apart []Span) {
	var end int64
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.From, b.From) }) {
		if s = (Span{max(s.From, end), min(s.To, size)}); s.From < s.To {
			apart, end = append(apart, s), s.To
		}
	}
	return apart
}
