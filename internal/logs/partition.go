package logs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// ErrNotMergeable says that a partition of a log does not simply go on from those before it, as when its rows
// are older than theirs. The partitions can only be read as one.
var ErrNotMergeable = errors.New("the log's files overlap")

// PartitionStats are what has been read of some objects of any family of log.
type PartitionStats struct {
	Entries []objects.Entry
	// Keys is nil if none has a header.
	Keys *Keys
	// Counts has no Step, Plan, Objects or Digest.
	Counts Summary
	Plans  format.PlanCounts
	// HasWhole says that some row is whole, and NoRows, if not, why.
	HasWhole bool
	NoRows   *objects.InputError
	// bookmarks do not leave the process.
	bookmarks format.Bookmarks
}

// Bookmarks has the objects that can be resumed. The caller must not change it.
func (s PartitionStats) Bookmarks() format.Bookmarks { return s.bookmarks }

// Expire says that another reading of an object, by its place, may give other rows for the same bytes.
func (s *PartitionStats) Expire(object int) {
	s.Entries[object].Stamp = ""
	delete(s.bookmarks, s.Entries[object].Name)
}

// Reopen returns the statistics as they stood at some of their bookmarks. They lack those objects' entries, which the next partition must bring.
func (s PartitionStats) Reopen(at format.Bookmarks) PartitionStats {
	s.Entries = slices.DeleteFunc(slices.Clone(s.Entries), func(e objects.Entry) bool { return at[e.Name] != nil })
	s.bookmarks = maps.Clone(s.bookmarks)
	for name, b := range at {
		if delete(s.bookmarks, name); b.Unfinished {
			s.Counts.Skipped.Unfinished--
		}
	}
	return s
}

// Keys names a log's columns as its first object spells them. A name is empty for one that it lacks.
type Keys struct {
	Time, Unit, Episode, Plan string
	Numbers, Texts            []string
}

// KeysOf takes the names from a shape.
func KeysOf(s table.Shape) *Keys {
	return &Keys{Time: s.Time, Unit: s.Unit, Episode: s.Episode, Plan: s.Plan, Numbers: s.Numbers, Texts: s.Texts}
}

// Shape is that of a log with these columns, and no objects yet.
func (k *Keys) Shape(source string) table.Shape {
	return table.Shape{Source: source, Width: len(k.Numbers), Numbers: k.Numbers, Texts: k.Texts, Time: k.Time, Unit: k.Unit, Episode: k.Episode}
}

func (k *Keys) like(other *Keys) bool {
	names, others := append([]string{k.Time, k.Unit, k.Episode, k.Plan}, k.Texts...), append([]string{other.Time, other.Unit, other.Episode, other.Plan}, other.Texts...)
	for i, name := range names {
		if (name == "") != (others[i] == "") {
			return false
		}
	}
	return true
}

// ReadStats is ReadChecked for a partition of a log, which may lack whole rows. The caller sets the keys.
func (r *Reader) ReadStats(ctx context.Context, use, scanAll func() error) (PartitionStats, error) {
	r.partial = true
	defer func() { r.partial = false }()
	counts, err := r.ReadChecked(ctx, use, scanAll)
	if err != nil {
		return PartitionStats{}, err
	}
	return PartitionStats{Entries: r.Entries(), Counts: counts, Plans: r.stats.Plans, HasWhole: r.stats.HasWhole, NoRows: r.stats.NoRows, bookmarks: r.stats.Bookmarks}, nil
}

// Truncated is the fault to report if any row follows those of the last scan, or nil.
func (r *Reader) Truncated() *objects.InputError { return r.stats.Truncated }

// Merge returns the statistics of these objects and of later ones.
func (s PartitionStats) Merge(later PartitionStats) (PartitionStats, error) {
	if s.Keys != nil && later.Keys != nil && !s.Keys.like(later.Keys) {
		return PartitionStats{}, ErrNotMergeable
	}
	s.Entries, s.Keys = slices.Concat(s.Entries, later.Entries), cmp.Or(s.Keys, later.Keys)
	slices.SortFunc(s.Entries, objects.CompareEntries)
	s.HasWhole, s.NoRows = s.HasWhole || later.HasWhole, cmp.Or(s.NoRows, later.NoRows)
	s.Plans = s.Plans.Merge(later.Plans)
	earlier := s.bookmarks
	s.bookmarks = format.Bookmarks{}
	maps.Copy(s.bookmarks, earlier)
	maps.Copy(s.bookmarks, later.bookmarks)
	c, more := &s.Counts, later.Counts
	c.Skipped.Add(more.Skipped)
	c.Kept, c.Gaps, c.Units, c.Episodes, c.Sorted = c.Kept+more.Kept, c.Gaps+more.Gaps, c.Units+more.Units, c.Episodes+more.Episodes, c.Sorted || more.Sorted
	return s, nil
}

// Summary describes a log that has just these objects.
func (s PartitionStats) Summary() (Summary, error) {
	plan, err := s.check()
	if err != nil {
		return Summary{}, err
	}
	c := s.Counts
	c.Plan = plan
	c.Read, c.Objects, c.Digest = c.Kept+c.Skipped.Total(), len(s.Entries), objects.DigestOf(s.Entries)
	return c, nil
}

// check says what is wrong with a whole log, or else names the Plan that wrote it, if it says.
func (s PartitionStats) check() (plan string, err error) {
	if plan, err = s.Plans.Plan(); err == nil && !s.HasWhole {
		return "", s.NoRows
	}
	return plan, err
}

// Timed reports whether time alone orders a unit's rows, whatever their objects are called.
func (s PartitionStats) Timed() bool {
	return s.Keys != nil && s.Keys.Time != "" && s.Keys.Episode == ""
}

// Bytes is about the memory that the statistics take.
func (s PartitionStats) Bytes() (bytes int) {
	for _, e := range s.Entries {
		bytes += 200 + len(e.Name) + len(e.Stamp)
	}
	return bytes + s.bookmarks.Bytes()
}
