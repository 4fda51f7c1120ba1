package logs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// openObjects is how many of the most recently changed objects an Extent lets grow.
const openObjects = 200

// An Extent identifies a log's content at one time. Every log begins with the zero Extent.
type Extent struct {
	Bytes int64
	// Digest is as in a Summary.
	Digest string
	// Objects says which objects the bytes were in, in at most 4,096 characters of base64. It is to be
	// kept in status with the others and handed back. Without it, a log may grow only at its end.
	// It is empty for a source of one fixed object.
	Objects string
}

// A RewrittenError says that a log no longer begins with what was read of it before.
type RewrittenError struct {
	Source string
	// Was and Now are the log's lengths in bytes.
	Was, Now int64
}

func (e *RewrittenError) Error() string {
	return fmt.Sprintf("%s no longer begins with the %d bytes that were evaluated (it now has %d): it was rotated, truncated or rewritten",
		e.Source, e.Was, e.Now)
}

// Extend reads the source to its end, which fixes what every later scan sees, and returns
// its extent. It fails with a *RewrittenError unless that holds all of the earlier one.
func (l *reader) Extend(ctx context.Context, earlier Extent) (Extent, error) {
	s := l.snapshot
	if err := s.list(ctx); err != nil {
		return Extent{}, err
	}
	was := decodeInventory(earlier.Objects)
	var now Extent
	starts := map[*pinned]string{}
	for _, o := range s.objects {
		length, open := was.open[nameHash(o)]
		if earlier.Objects == "" {
			length, open = max(0, earlier.Bytes-now.Bytes), true
		}
		start := sha256.New()
		err := o.read(ctx, func(r io.Reader) error {
			if _, err := io.CopyN(start, r, length); unlessEOF(err) != nil {
				return err
			}
			return discard(r)
		})
		if err != nil {
			return Extent{}, err
		}
		if now.Bytes += o.bytes; open {
			starts[o] = digestOf(start)
		}
	}
	if earlier.Bytes > 0 && s.earlierDigest(starts, was.closed) != earlier.Digest {
		return Extent{}, &RewrittenError{Source: s.source.Name, Was: earlier.Bytes, Now: now.Bytes}
	}
	now.Digest, now.Objects = s.digest(), s.encodeInventory()
	return now, nil
}

// earlierDigest is that of the starts of the objects that were open, and of the oldest others, whole.
func (s *snapshot) earlierDigest(starts map[*pinned]string, closed uint64) string {
	for _, o := range s.byAge() {
		if starts[o] == "" && closed > 0 {
			starts[o] = digestOf(o.sum)
			closed--
		}
	}
	var digests []string
	for _, o := range s.objects {
		if starts[o] != "" {
			digests = append(digests, starts[o])
		}
	}
	return joinDigests(digests)
}

func (s *snapshot) byAge() []*pinned {
	return slices.SortedStableFunc(slices.Values(s.objects), func(a, b *pinned) int { return a.Modified.Compare(b.Modified) })
}

// An inventory has the lengths of the newest objects, by the hash of their names, and counts the others.
type inventory struct {
	open   map[uint64]int64
	closed uint64
}

func nameHash(o *pinned) uint64 { return xxhash.Sum64String(o.Name) >> 1 }

func (s *snapshot) encodeInventory() string {
	if len(s.objects) == 1 && s.objects[0].Name == s.source.Name {
		return ""
	}
	closed := max(0, len(s.objects)-openObjects)
	b := binary.AppendUvarint(nil, uint64(closed))
	for _, o := range s.byAge()[closed:] {
		b = binary.AppendVarint(binary.AppendUvarint(b, nameHash(o)), o.bytes)
	}
	return base64.StdEncoding.EncodeToString(b)
}

// decodeInventory takes what it can from a damaged text, whose digest will then not match.
func decodeInventory(text string) inventory {
	b, _ := base64.StdEncoding.DecodeString(text)
	r, i := bytes.NewReader(b), inventory{open: map[uint64]int64{}}
	i.closed, _ = binary.ReadUvarint(r)
	for r.Len() > 0 {
		name, _ := binary.ReadUvarint(r)
		i.open[name], _ = binary.ReadVarint(r)
	}
	return i
}
