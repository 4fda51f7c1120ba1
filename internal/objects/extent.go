package objects

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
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

// Extend reads the source to its end, which fixes what every later scan sees, and returns
// its extent. It fails with a *RewrittenError unless that holds all of the earlier one.
func (s *Snapshot) Extend(ctx context.Context, earlier Extent) (Extent, error) {
	if err := s.prepare(ctx); err != nil {
		return Extent{}, err
	}
	length, starts := earlier.lengths(), make([]Entry, len(s.objects))
	for i, o := range s.objects {
		var err error
		starts[i].StartBytes, _ = length(o.Name)
		if starts[i].Start, err = o.start(ctx, starts[i].StartBytes); err != nil {
			return Extent{}, err
		}
		if earlier.Objects == "" {
			length = Extent{Bytes: max(0, starts[i].StartBytes-o.bytes)}.lengths()
		}
	}
	entries := s.Entries()
	for i, start := range starts {
		entries[i].StartBytes, entries[i].Start = start.StartBytes, start.Start
	}
	return earlier.Grown(s.source.Name, entries)
}

// start reads the object to its end, and returns the digest of so many of its first bytes.
func (o *snapshotObject) start(ctx context.Context, length int64) (string, error) {
	sum := sha256.New()
	err := o.read(ctx, func(r io.Reader) error {
		if _, err := io.CopyN(sum, r, length); IgnoreEOF(err) != nil {
			return err
		}
		return discard(r)
	})
	return digestOf(sum), err
}

// lengths says how long an object was, if it may have grown since.
func (e Extent) lengths() func(name string) (length int64, open bool) {
	was := decodeInventory(e.Objects)
	return func(name string) (int64, bool) {
		length, open := was.open[nameHash(name)]
		if e.Objects == "" {
			return e.Bytes, true
		}
		return length, open
	}
}

// Unmeasured lists the places of the entries that the extent ends within, but that lack that start.
func (e Extent) Unmeasured(entries []Entry) (places []int) {
	lengthOf := e.lengths()
	for i, entry := range entries {
		if length, _ := lengthOf(entry.Name); length > 0 && length < entry.Bytes && length != entry.StartBytes {
			places = append(places, i)
		}
	}
	return places
}

// Measure returns the entries of objects that were read, with the starts that an earlier extent needs.
func (s *Snapshot) Measure(ctx context.Context, earlier Extent, entries []Entry) ([]Entry, error) {
	entries, lengthOf := slices.Clone(entries), earlier.lengths()
	for _, i := range earlier.Unmeasured(entries) {
		e := &entries[i]
		one, err := s.Only(ctx, []string{e.Name})
		if err != nil {
			return nil, err
		}
		e.StartBytes, _ = lengthOf(e.Name)
		if e.Start, err = one.objects[0].start(ctx, e.StartBytes); err != nil {
			return nil, err
		}
		if digestOf(one.objects[0].sum) != e.Digest {
			return nil, Unavailable(e.Name, errChanged)
		}
	}
	return entries, nil
}

// Grown is the extent of a source whose objects are read and measured. It fails with a
// *RewrittenError unless that holds all of this one.
func (e Extent) Grown(source string, entries []Entry) (Extent, error) {
	now := Extent{Digest: DigestOf(entries), Objects: encodeInventory(source, entries)}
	for _, entry := range entries {
		now.Bytes += entry.Bytes
	}
	if e.Bytes > 0 && e.digestIn(entries) != e.Digest {
		return Extent{}, &RewrittenError{Source: source, Was: e.Bytes, Now: now.Bytes}
	}
	return now, nil
}

// digestIn is that of the starts of the objects that were open, and of the oldest others, whole.
func (e Extent) digestIn(entries []Entry) string {
	lengthOf, closed, left := e.lengths(), decodeInventory(e.Objects).closed, e.Bytes
	starts := map[string]string{}
	for _, entry := range entries {
		length, open := lengthOf(entry.Name)
		if e.Objects == "" {
			length, left = left, max(0, left-entry.Bytes)
		}
		switch {
		case !open:
		case length == 0:
			starts[entry.Name] = digestOf(sha256.New())
		case length == entry.StartBytes:
			starts[entry.Name] = entry.Start
		default:
			starts[entry.Name] = entry.Digest
		}
	}
	for _, entry := range byAge(entries) {
		if starts[entry.Name] == "" && closed > 0 {
			starts[entry.Name] = entry.Digest
			closed--
		}
	}
	var digests []string
	for _, entry := range entries {
		if start := starts[entry.Name]; start != "" {
			digests = append(digests, start)
		}
	}
	return joinDigests(digests)
}

func byAge(entries []Entry) []Entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return a.Modified.Compare(b.Modified) })
}

// An inventory has the lengths of the newest objects, by the hash of their names, and counts the others.
type inventory struct {
	open   map[uint64]int64
	closed uint64
}

func nameHash(name string) uint64 { return xxhash.Sum64String(name) >> 1 }

func encodeInventory(source string, entries []Entry) string {
	if len(entries) == 1 && entries[0].Name == source {
		return ""
	}
	closed := max(0, len(entries)-openObjects)
	b := binary.AppendUvarint(nil, uint64(closed))
	for _, e := range byAge(entries)[closed:] {
		b = binary.AppendVarint(binary.AppendUvarint(b, nameHash(e.Name)), e.Bytes)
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
