package objects

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"slices"
	"time"
)

// An Entry is what is known of one object.
type Entry struct {
	Name string
	// Stamp is empty unless another reading of an object with this stamp would give the same rows.
	Stamp string
	// Version is as in an Object.
	Version  string
	Size     int64
	Modified time.Time
	// Bytes and Digest are set once it is read to its end.
	Bytes  int64
	Digest string
	// Start is the digest of its first StartBytes, where an earlier Extent ends within it.
	StartBytes int64
	Start      string
}

// Against fails if an object, as it was read, was replaced or cut since it was listed.
func (e Entry) Against(listed Entry) error {
	if e.Version != listed.Version || e.Bytes < listed.Size {
		return Unavailable(e.Name, errors.New("it was replaced or cut after the log was listed; start again once it is written"))
	}
	return nil
}

// CompareEntries orders objects as a log has them.
func CompareEntries(a, b Entry) int { return compareNames(a.Name, b.Name) }

// List returns the log's objects in order, and reads none.
func (s *Snapshot) List(ctx context.Context) ([]Entry, error) {
	if err := s.find(ctx); err != nil {
		return nil, err
	}
	return s.Entries(), nil
}

// DigestOf identifies the content of objects that were read, in their order.
func DigestOf(entries []Entry) string {
	digests := make([]string, len(entries))
	for i, e := range entries {
		digests[i] = e.Digest
	}
	return joinDigests(digests)
}

func digestOf(sum hash.Hash) string { return fmt.Sprintf("sha256:%x", sum.Sum(nil)) }

// joinDigests passes over empty objects, and leaves one object's digest as it is, so that sha256sum can check it.
func joinDigests(digests []string) string {
	empty := digestOf(sha256.New())
	digests = slices.DeleteFunc(digests, func(digest string) bool { return digest == empty })
	if len(digests) == 1 {
		return digests[0]
	}
	sum := sha256.New()
	for _, digest := range digests {
		sum.Write([]byte(digest))
	}
	return digestOf(sum)
}
