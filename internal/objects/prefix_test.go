package objects

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// skipping reads a content from a prefix on, if one is given.
func skipping(t *testing.T, s *Snapshot, from *Prefix) (rest []byte, whole *Prefix, err error) {
	err = s.ReadAll(t.Context(), func(_ int, c *Content) (err error) {
		if from != nil {
			if err := c.SkipPrefix(from); err != nil {
				return err
			}
		}
		rest, err = io.ReadAll(c)
		whole = c.Prefix()
		return err
	})
	return rest, whole, err
}

func TestAnObjectIsReadAndDigestedFromItsPrefixOn(t *testing.T) {
	all := make([]byte, 9*pageBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(all)
	path := filepath.Join(t.TempDir(), "log")
	for kind, snapshot := range map[string]func([]byte) *Snapshot{
		"streamed": func(content []byte) *Snapshot { return NewSnapshot(Bytes("log", content), 0) },
		"kept": func(content []byte) *Snapshot {
			s := NewSnapshot(Bytes("log", content), 1<<20)
			_, _, _ = skipping(t, s, nil)
			return s
		},
		"local": func(content []byte) *Snapshot {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				t.Fatal(err)
			}
			return NewSnapshot(Single("log", func(context.Context) (io.ReadCloser, error) { return os.Open(path) }), 0)
		},
	} {
		_, prefix, _ := skipping(t, snapshot(all[:4*pageBytes-1]), nil)
		for _, length := range []int{4 * pageBytes, 4 * pageBytes, 4*pageBytes + 1, 7*pageBytes + 5, 7*pageBytes + 9, len(all)} {
			was := int(prefix.Length())
			for _, at := range []int{0, 3 * pageBytes, was - 1} {
				edited := slices.Clone(all[:length])
				edited[at]++
				if _, _, err := skipping(t, snapshot(edited), prefix); err == nil || snapshot(edited).beginsWith(t, prefix) {
					t.Errorf("%s: an edit at %d of %d went unseen", kind, at, was)
				}
			}
			if snapshot(all[:was-1]).beginsWith(t, prefix) || !snapshot(all[:length]).beginsWith(t, prefix) {
				t.Errorf("%s: %d bytes are misjudged", kind, was)
			}
			s := snapshot(all[:length])
			rest, next, err := skipping(t, s, prefix)
			if err != nil || !bytes.Equal(rest, all[was:length]) || s.Confirm(t.Context()) != nil {
				t.Fatalf("%s: %d bytes from %d to %d, %v", kind, len(rest), was, length, err)
			}
			if got, want := s.Entries()[0].Digest, fmt.Sprintf("sha256:%x", sha256.Sum256(all[:length])); got != want {
				t.Errorf("%s: got %s, want %s", kind, got, want)
			}
			prefix = next
		}
	}
}

func (s *Snapshot) beginsWith(t *testing.T, p *Prefix) bool {
	if _, err := s.List(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s.BeginsWith(t.Context(), "log", p)
}
