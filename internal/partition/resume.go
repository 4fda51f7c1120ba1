package partition

import (
	"context"
	"slices"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// resume returns the sums of the listed objects from an aggregate of which some objects have grown, and reads those
// only from their bookmarks on. It returns nil if that fails in any way: a reading of the whole objects will say why.
func (s *Scan) resume(ctx context.Context, by summer, a *aggregate) *aggregate {
	grown := s.grownOf(a)
	if len(grown) == 0 {
		return nil
	}
	s.log.Resume(grown)
	defer s.log.Resume(nil)
	from := by.reopen(a, grown)
	whole, _ := s.extend(ctx, by, from, changedOf(from.entries(), s.listing.Objects), 1)
	return whole
}

// grownOf returns the bookmarks of an aggregate's objects that have changed, if the log could be the aggregate's rows and some that follow them.
func (s *Scan) grownOf(a *aggregate) format.Bookmarks {
	if a == nil || !a.stats.HasWhole || s.options.Executor != nil {
		return nil
	}
	listed, grown := s.listing.Objects, format.Bookmarks{}
	for i, e := range a.stats.Entries {
		at, found := slices.BinarySearchFunc(listed, e, objects.CompareEntries)
		bookmark := a.stats.Bookmarks()[e.Name]
		switch timed := a.stats.Timed(); {
		case !found || !timed && at != i:
			return nil
		case among(e, listed):
		case bookmark == nil || !timed && i < len(a.stats.Entries)-1:
			return nil
		default:
			grown[e.Name] = bookmark
		}
	}
	return grown
}

// outlasts reports whether the head still holds for the listed objects, also if some have grown. It notes
// their new stamps, so that each is checked once.
func (h *head) outlasts(ctx context.Context, log Log, listed []objects.Entry) bool {
	if h.prefixes == nil {
		return h.Origin.holds(listed)
	}
	for i, e := range h.Origin.Entries {
		if among(e, listed) {
			continue
		}
		if !log.BeginsWith(ctx, e.Name, h.prefixes[i]) {
			return false
		}
		at, _ := slices.BinarySearchFunc(listed, e, objects.CompareEntries)
		h.Origin.Entries[i] = listed[at]
	}
	return true
}
