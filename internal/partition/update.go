package partition

import (
	"context"
	"slices"

	"github.com/plangate/plangate/internal/objects"
)

// aggregate returns the sums of the listed objects, and reads only the objects that the cache lacks.
func (s *Scan) aggregate(ctx context.Context, by summer) (*aggregate, error) {
	err := s.options.Cache.update(ctx, s.key+" sums "+by.key(), func(e *entry) (err error) {
		s.unlockHead()
		if e.headID != s.head.id {
			*e = entry{headID: s.head.id, cheap: s.head.Origin.Whole, last: e.last}
		}
		known := e.whole
		err = s.refresh(ctx, by, e)
		if notMergeable(err) {
			e.base, s.serial = nil, s.options.Executor != nil && s.options.Partitions > 1
			e.whole, err = s.extend(ctx, by, nil, s.listing.Objects, 1)
		}
		if s.last = e.whole; err == nil {
			e.last = e.whole.stats
		} else {
			e.whole = known // The fault may be mended in the new rows.
		}
		return err
	})
	return s.last, err
}

// refresh makes the entry's sums those of the listed objects.
func (s *Scan) refresh(ctx context.Context, by summer, e *entry) (err error) {
	if s.beginsWith(e.whole) {
		if len(e.whole.stats.Entries) == len(s.listing.Objects) {
			return nil
		}
		e.base = e.whole
	} else if whole := s.resume(ctx, by, e.whole); whole != nil {
		e.whole = whole
		return nil
	} else if err := s.rebase(ctx, by, e); err != nil {
		return err
	}
	e.whole, err = s.extend(ctx, by, e.base, changedOf(e.base.entries(), s.listing.Objects), s.options.Partitions)
	return err
}

// rebase moves into the base the objects that have stayed as they were while others changed, so
// that they need not be read a third time.
func (s *Scan) rebase(ctx context.Context, by summer, e *entry) error {
	if !s.beginsWith(e.base) {
		e.base = nil
	}
	if e.cheap {
		return nil
	}
	rest, known := changedOf(e.base.entries(), s.listing.Objects), e.last.Entries
	steady := unchangedOf(known, rest)
	if first := slices.IndexFunc(rest, func(o objects.Entry) bool { return !among(o, known) }); first >= 0 && !e.last.Timed() {
		steady = rest[:first]
	}
	base, err := s.extend(ctx, by, e.base, steady, s.options.Partitions)
	if err == nil && s.beginsWith(base) {
		e.base = base
	}
	return err
}

// beginsWith reports whether the log is the objects of an aggregate and some that follow them.
func (s *Scan) beginsWith(a *aggregate) bool {
	listed := s.listing.Objects
	if a == nil || !allAmong(a.stats.Entries, listed) || s.options.Executor != nil && len(s.earlier.Unmeasured(a.stats.Entries)) > 0 {
		return false
	}
	return a.stats.Timed() || allAmong(a.stats.Entries, listed[:len(a.stats.Entries)])
}
