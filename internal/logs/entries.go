package logs

import (
	"context"
	"errors"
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
		return unavailable(e.Name, errors.New("it was replaced or cut after the log was listed; start again once it is written"))
	}
	return nil
}

// CompareEntries orders objects as a log has them.
func CompareEntries(a, b Entry) int { return compareNames(a.Name, b.Name) }

// List returns the log's objects in order, and reads none.
func (l *reader) List(ctx context.Context) ([]Entry, error) {
	if err := l.snapshot.find(ctx); err != nil {
		return nil, err
	}
	return l.snapshot.entries(), nil
}

func sortedEntries(lists ...[]Entry) []Entry {
	entries := slices.Concat(lists...)
	slices.SortFunc(entries, CompareEntries)
	return entries
}

func digestOfAll(entries []Entry) string {
	digests := make([]string, len(entries))
	for i, e := range entries {
		digests[i] = e.Digest
	}
	return joinDigests(digests)
}
