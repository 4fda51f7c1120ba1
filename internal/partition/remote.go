package partition

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/tasks"
)

// A taskContent is what a task asks. It is JSON, so that the same work gives the same bytes.
// A task without partitions asks for the listing.
type taskContent struct {
	Resources json.RawMessage
	// Known, in a task that lists, is the origin of the head that is at hand.
	Known *origin

	assignment
	Head    []byte
	Params  params
	Earlier objects.Extent
}

// A taskResult is what a worker returns for one index of a task.
type taskResult struct {
	Fault   *fault
	Listing listing
	// Head is encoded by itself, in the bytes that later tasks repeat.
	Head    []byte
	Partial partialSums
}

func encode[T head | taskResult](value *T) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(value)
	return out.Bytes(), err
}

func decode[T head | taskResult](content []byte) (*T, error) {
	value := new(T)
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(value); err != nil {
		return nil, fmt.Errorf("a worker's message cannot be read: %w", err)
	}
	return value, nil
}

// execute gives a task to the executor, and takes its results in turn until one is a fault.
func (s *Scan) execute(ctx context.Context, t taskContent, take func(index int, r *taskResult) error) error {
	t.Resources = s.options.Resources
	content, err := json.Marshal(t)
	if err != nil {
		return err
	}
	task := tasks.Task{Content: content, Count: max(1, len(t.Partitions)), Listing: t.Partitions == nil}
	return s.options.Executor.Do(ctx, task, func(index int, payload []byte) error {
		r, err := decode[taskResult](payload)
		if err != nil {
			return err
		}
		if r.Fault != nil {
			return r.Fault.err()
		}
		return take(index, r)
	})
}

// listRemotely is listWithHead, by a worker.
func (s *Scan) listRemotely(ctx context.Context, known *origin) (l listing, h *head, err error) {
	err = s.execute(ctx, taskContent{Known: known}, func(_ int, r *taskResult) (err error) {
		if l = r.Listing; r.Head == nil {
			return nil
		}
		if h, err = decode[head](r.Head); err == nil {
			h.encoded = r.Head
		}
		return err
	})
	if err == nil && h == nil && !known.holds(l.Objects) {
		err = errors.New("a worker's survey lacks the log's head")
	}
	return l, h, err
}

// sumRemotely checks that each worker has read just the objects that were listed for it.
func (s *Scan) sumRemotely(ctx context.Context, by summer, a *assignment, take func(int, partialSums) error) error {
	taken := 0
	err := s.execute(ctx, taskContent{assignment: *a, Head: s.head.encoded, Params: by.params(), Earlier: s.earlier}, func(index int, r *taskResult) error {
		entries := r.Partial.stats().Entries
		if index != taken || !slices.Equal(namesOf(entries), a.Partitions[index].Objects) {
			return fmt.Errorf("the answer of shard %d is not for its objects", index)
		}
		for _, read := range entries {
			at, _ := slices.BinarySearchFunc(s.listing.Objects, read, objects.CompareEntries)
			if err := read.Against(s.listing.Objects[at]); err != nil {
				return err
			}
		}
		taken++
		return take(index, r.Partial)
	})
	if err == nil && taken != len(a.Partitions) {
		return fmt.Errorf("only %d of %d shards have answered", taken, len(a.Partitions))
	}
	return err
}
