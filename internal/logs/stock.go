package logs

import (
	"cmp"
	"context"
	"errors"
)

// ErrTangled says that a part of a log does not simply go on from those before it, as when its rows
// are older than theirs. The parts can only be read as one.
var ErrTangled = errors.New("the log's files overlap")

// A Stock is what has been read of some objects of any kind of log.
type Stock struct {
	Entries []Entry
	// Keys is nil if none has a header.
	Keys *Keys
	// Counts has no Step, Objects or Digest.
	Counts Summary
	// HasWhole says that some row is whole, and Lack, if not, why.
	HasWhole bool
	Lack     *InputError
}

// Keys names a log's columns as its first object spells them. A name is empty for one that it lacks.
type Keys struct {
	Time, Unit, Episode string
	Numbers, Texts      []string
}

func keysOf(s shape) *Keys { return &Keys{s.time, s.unit, s.episode, s.numbers, s.texts} }

func (k *Keys) shape(source string) shape {
	return shape{source: source, width: len(k.Numbers), numbers: k.Numbers, texts: k.Texts, time: k.Time, unit: k.Unit, episode: k.Episode}
}

func (k *Keys) like(other *Keys) bool {
	names, others := append([]string{k.Time, k.Unit, k.Episode}, k.Texts...), append([]string{other.Time, other.Unit, other.Episode}, other.Texts...)
	for i, name := range names {
		if (name == "") != (others[i] == "") {
			return false
		}
	}
	return true
}

// readStock is read for a part of a log. The drain of its scans gives the counts and sets the keys.
func (l *reader) readStock(ctx context.Context, use, scanAll func() error) (s Stock, err error) {
	l.partial = true
	defer func() { l.partial = false }()
	if s.Counts, err = l.read(ctx, use, scanAll); err != nil {
		return Stock{}, err
	}
	s.Entries, s.HasWhole, s.Lack = l.snapshot.entries(), l.poured.hasWhole, l.poured.lack
	for i, o := range l.snapshot.objects {
		if o.growing && l.poured.hasUnended {
			s.Entries[i].Stamp = "" // Its last line may count once it has rested.
		}
	}
	return s, nil
}

// join is the stock of these objects and of later ones.
func (s Stock) join(later Stock) (Stock, error) {
	if s.Keys != nil && later.Keys != nil && !s.Keys.like(later.Keys) {
		return Stock{}, ErrTangled
	}
	s.Entries, s.Keys = sortedEntries(s.Entries, later.Entries), cmp.Or(s.Keys, later.Keys)
	s.HasWhole, s.Lack = s.HasWhole || later.HasWhole, cmp.Or(s.Lack, later.Lack)
	c, more := &s.Counts, later.Counts
	c.Skipped.add(more.Skipped)
	c.Kept, c.Gaps, c.Units, c.Episodes, c.Sorted = c.Kept+more.Kept, c.Gaps+more.Gaps, c.Units+more.Units, c.Episodes+more.Episodes, c.Sorted || more.Sorted
	return s, nil
}

// summary describes a log that has just these objects.
func (s Stock) summary() (Summary, error) {
	if !s.HasWhole {
		return Summary{}, s.Lack
	}
	c := s.Counts
	c.Read, c.Objects, c.Digest = c.Kept+c.Skipped.Total(), len(s.Entries), digestOfAll(s.Entries)
	return c, nil
}

// Timed reports whether time alone orders a unit's rows, whatever their objects are called.
func (s Stock) Timed() bool { return s.Keys != nil && s.Keys.Time != "" && s.Keys.Episode == "" }

func (s Stock) bytes() (bytes int) {
	for _, e := range s.Entries {
		bytes += 200 + len(e.Name) + len(e.Stamp)
	}
	return bytes
}
