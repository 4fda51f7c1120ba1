package assess

import (
	"context"
	"slices"
	"time"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// A head is the first rows of a log, which every part of it is summed by.
type head struct {
	Blocks evaluation.Blocks
	Clock  logs.Clock
	Origin origin
	// encoded is the head as a worker sent it.
	encoded []byte
}

// An origin is the objects that a head was read from. Whole says that it has all of their rows.
type origin struct {
	Entries []logs.Entry
	Whole   bool
}

// holds reports whether the head would still do for a log of the listed objects.
func (o *origin) holds(listed []logs.Entry) bool {
	return o != nil && unchanged(o.Entries, listed) && (!o.Whole || len(o.Entries) == len(listed))
}

// A start is a head as a shelf keeps it.
type start struct {
	head
	// id marks the sums that were made by it.
	id    string
	cache loop.Cache
	// seen is the log's objects as they were last listed.
	seen []logs.Entry
}

func (s *start) bytes() int {
	if s == nil {
		return 0
	}
	bytes := len(s.encoded) + 200*(len(s.seen)+len(s.Origin.Entries))
	for _, b := range s.Blocks {
		bytes += 2 * (64 + 8*len(b.Values)) // The cache has a copy.
	}
	if len(s.Blocks) > 0 {
		bytes += 256 << 10 // It also has the head's own sums.
	}
	return bytes
}

// A survey is a log's objects, and its head unless the one that is known still holds.
type survey struct {
	Source string
	Taken  time.Time
	Listed []logs.Entry
	Head   *head
}

// surveyed reads the head from the first of the choices of objects that fills it, or else from all.
func surveyed(ctx context.Context, s study, source string, known *origin, choices func(listed []logs.Entry) [][]logs.Entry) (survey, error) {
	taken := time.Now()
	listed, err := s.List(ctx)
	if err != nil || known.holds(listed) {
		return survey{source, taken, listed, nil}, err
	}
	for _, some := range choices(listed) {
		if len(some) == 0 || len(some) == len(listed) {
			continue
		}
		// What is wrong with some objects alone need not be with all.
		if h, err := s.head(ctx, some); err == nil && !h.Origin.Whole {
			return survey{source, taken, listed, h}, nil
		}
	}
	h, err := s.head(ctx, listed)
	return survey{source, taken, listed, h}, err
}

// firstFew is ever more of the first objects.
func firstFew(listed []logs.Entry) (choices [][]logs.Entry) {
	for count := 1; count < len(listed); count *= 4 {
		choices = append(choices, listed[:count])
	}
	return choices
}

// among reports whether a list in order has the object as it is.
func among(e logs.Entry, list []logs.Entry) bool {
	at, found := slices.BinarySearchFunc(list, e, logs.CompareEntries)
	return found && e.Stamp != "" && list[at].Stamp == e.Stamp
}

func unchanged(known, listed []logs.Entry) bool {
	return !slices.ContainsFunc(known, func(e logs.Entry) bool { return !among(e, listed) })
}

// changedFrom is the listed objects that are new or changed.
func changedFrom(known, listed []logs.Entry) []logs.Entry {
	return slices.DeleteFunc(slices.Clone(listed), func(e logs.Entry) bool { return among(e, known) })
}

// keptFrom is the listed objects that are neither.
func keptFrom(known, listed []logs.Entry) []logs.Entry {
	return slices.DeleteFunc(slices.Clone(listed), func(e logs.Entry) bool { return !among(e, known) })
}

func namesOf(entries []logs.Entry) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	return names
}
