package partition

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/tasks"
)

// Options say where the sums of a log come from.
type Options struct {
	// Cache, if set, keeps sums between runs. Scope stands for the log and for who reads it with
	// which credentials, and only runs of the same scope share sums.
	Cache *SumsCache
	Scope string
	// Executor, if set, reads the log in place of this process, in up to so many Partitions. Its
	// workers open the log from Resources, which is JSON that this package does not look into.
	Executor   tasks.Executor
	Partitions int
	Resources  []byte
	// Memory is the bytes that the workers' answers and their merged sums may hold before they borrow.
	Memory int
}

// Apply reports whether the log is to be read in partitions. Without an executor, that pays only
// if there is a cache, and some object can later be told to be unchanged or, in a log that is followed, be resumed.
func (o Options) Apply(ctx context.Context, log Log, followed bool) (bool, error) {
	if o.Executor != nil || o.Cache == nil {
		return o.Executor != nil, nil
	}
	listed, err := log.List(ctx)
	return slices.ContainsFunc(listed, func(e objects.Entry) bool { return e.Stamp != "" || followed && e.Size >= format.MinBookmarkBytes }), err
}

// A Scan gives one run the sums of its log: from the cache, and for the rest from the log or the executor.
type Scan struct {
	options Options
	log     Log
	// earlier is the extent of the log at the last look, or zero.
	earlier objects.Extent

	key     string
	listing listing
	head    *cachedHead
	// unlockHead lets others list the log. The run that has read the head calls it only once it has locked
	// the sums: it has the log's first bytes, which a run that overtook it would have to fetch again.
	unlockHead func()
	// last is the aggregate that was last handed out.
	last   *aggregate
	serial bool
}

// Serial reports whether one worker had to read the whole log, because its partitions could not be merged.
func (s *Scan) Serial() bool { return s.serial }

// Stamps is [Stamps] of the log's objects.
func (s *Scan) Stamps() string { return Stamps(s.listing.Objects) }

// Read lists the log, and calls evaluate with the scan from which to take its sums. Given an
// earlier extent, it returns the present one, which must hold that. If evaluate takes no sums, because
// it knows the log to be unchanged, that is the earlier one.
func Read(ctx context.Context, log Log, o Options, earlier *objects.Extent, evaluate func(*Scan) error) (objects.Extent, error) {
	s := &Scan{options: o, log: log}
	if earlier == nil {
		return objects.Extent{}, s.run(ctx, evaluate)
	}
	s.earlier = *earlier
	err := s.run(ctx, evaluate)
	if err == nil {
		return s.extent(ctx)
	}
	if _, invalid := errors.AsType[*objects.InputError](err); o.Executor == nil && (invalid || errors.Is(err, evaluation.ErrNoRows)) {
		// That the log was rewritten says more than what is now wrong with it.
		_, cause := log.Extend(ctx, *earlier)
		if _, rewritten := errors.AsType[*objects.RewrittenError](cause); rewritten {
			err = cause
		}
	}
	return objects.Extent{}, err
}

func (s *Scan) run(ctx context.Context, evaluate func(*Scan) error) error {
	columns, err := s.log.columns()
	if err != nil {
		return err
	}
	s.key = fmt.Sprintf("%q %s", s.options.Scope, columns)
	var e *entry
	if e, s.unlockHead, err = s.options.Cache.lock(ctx, s.key); err != nil {
		return err
	}
	defer s.unlockHead()
	if err := s.list(ctx, e); err != nil {
		return err
	}
	return evaluate(s)
}

// list lists the log's objects, which every run does with its own credentials, and takes the head
// from the cache's entry if that still holds.
func (s *Scan) list(ctx context.Context, e *entry) (err error) {
	var known *origin
	var seen []objects.Entry
	if e.head != nil {
		known, seen = &e.head.Origin, e.head.seen
	}
	var fresh *head
	if s.options.Executor != nil {
		s.listing, fresh, err = s.listRemotely(ctx, known)
	} else {
		holds := func(listed []objects.Entry) bool { return e.head != nil && e.head.outlasts(ctx, s.log, listed) }
		// A head that is read without the object that changes will last.
		s.listing, fresh, err = listWithHead(ctx, s.log, holds, func(listed []objects.Entry) [][]objects.Entry {
			return [][]objects.Entry{unchangedOf(seen, listed)}
		})
	}
	if err != nil {
		return err
	}
	if fresh != nil {
		e.head = &cachedHead{head: *fresh, id: rand.Text()}
	}
	e.head.seen, e.cheap, s.head = s.listing.Objects, e.head.Origin.Whole, e.head
	if fresh == nil {
		s.unlockHead()
	}
	return nil
}

func (s *Scan) extent(ctx context.Context) (_ objects.Extent, err error) {
	if s.last == nil {
		return s.earlier, nil
	}
	entries := s.last.stats.Entries
	if s.options.Executor == nil {
		if entries, err = s.log.Measure(ctx, s.earlier, s.earlier.Recall(entries, s.last.stats.Bookmarks().Prefix)); err != nil {
			return objects.Extent{}, err
		}
	}
	return s.earlier.Grown(s.listing.Source, entries)
}
