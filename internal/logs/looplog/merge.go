package looplog

import (
	"cmp"
	"errors"
	"maps"
	"math"

	"github.com/plangate/plangate/evaluation/loop/partial"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A MergeState is what has been read of a log's first partitions. The zero value has none. Nothing
// changes one, so it may be shared.
type MergeState struct {
	logs.PartitionStats
	// ends has each unit's last boundary, amended to end as all its rows do.
	ends      map[string]*boundary
	episodes  table.KeySet
	clock     Clock
	intervals intervalCounts
	truncated *objects.InputError
	broken    bool
}

// Bytes is about the memory that the state takes.
func (m *MergeState) Bytes() int {
	return m.PartitionStats.Bytes() + 300*len(m.ends) + 8*m.episodes.Len()
}

// Reopen is as [logs.PartitionStats.Reopen].
func (m *MergeState) Reopen(at format.Bookmarks) *MergeState {
	open := *m
	if open.PartitionStats = m.PartitionStats.Reopen(at); m.truncated != nil && at[m.truncated.Source] != nil {
		open.truncated = nil
	}
	return &open
}

// Merge returns the state with one more partition, and how that partition's units go on, by their numbers.
func (m *MergeState) Merge(p *Partition) (_ *MergeState, joins map[int]partial.Boundary, err error) {
	next := *m
	if next.PartitionStats, err = m.PartitionStats.Merge(p.PartitionStats); err != nil {
		return nil, nil, err
	}
	if next.broken = m.broken || p.Broken; next.broken && len(m.ends) > 0 {
		return nil, nil, logs.ErrNotMergeable
	}
	if len(p.Boundaries) == 0 {
		next.truncated = cmp.Or(m.truncated, p.Truncated)
		return &next, nil, nil
	}
	if m.truncated != nil {
		return nil, nil, m.truncated
	}
	if len(m.ends) > 0 && next.Keys.Time != "" && (m.clock != p.Clock || p.Clock.Step == 0) {
		return nil, nil, logs.ErrNotMergeable
	}
	next.ends, next.clock, next.truncated = map[string]*boundary{}, p.Clock, p.Truncated
	maps.Copy(next.ends, m.ends)
	next.intervals.add(p.Intervals)
	joins, continued := map[int]partial.Boundary{}, map[uint64]bool{}
	for _, now := range p.Boundaries {
		if before := m.ends[now.Unit]; before != nil {
			continued[table.EpisodeKey(now.Unit, now.First.Episode)] = now.First.Episode == before.Last.Episode
			if err := next.mergeBoundary(before, &now, joins); err != nil {
				return nil, nil, err
			}
		}
		next.ends[now.Unit] = &now
	}
	fresh := make([]uint64, 0, len(p.Episodes))
	for _, key := range p.Episodes {
		if !m.episodes.Has(key) {
			fresh = append(fresh, key)
		} else if !continued[key] {
			return nil, nil, logs.ErrNotMergeable
		}
	}
	next.episodes = m.episodes.With(fresh)
	return &next, joins, nil
}

func (p *intervalCounts) add(more intervalCounts) {
	p.Regular, p.Long, p.Short, p.Odd = p.Regular+more.Regular, p.Long+more.Long, p.Short+more.Short, cmp.Or(p.Odd, more.Odd)
	p.Cut, p.Joined = p.Cut+more.Cut, p.Joined+more.Joined
	p.End.add(more.End)
}

// mergeBoundary takes a unit's first row in a partition through a filter and a segmenter that stand where its last row
// left them. It amends the later boundary to end as the two do together.
func (m *MergeState) mergeBoundary(before, now *boundary, joins map[int]partial.Boundary) error {
	if now.First.Episode == before.Last.Episode && now.First.Time < before.Last.Time {
		return logs.ErrNotMergeable
	}
	f := m.filterAt(before, now)
	if !now.Placed {
		last := now.Last
		*now = *before
		now.Last, now.Kept, now.Earliest, now.Since = last, f.kept, f.earliest, f.since
		return nil
	}
	c, head := m.segmenterAt(before), table.Row{Time: now.Head.Time, Episode: now.Head.Episode}
	if before.Placed && head.Episode == before.Tail.Episode && f.shape.Time != "" && head.Time == before.Tail.Time {
		return logs.ErrNotMergeable // Which of the two counts is for a deduplicator to say.
	}
	if c.place(new(f.keep(head))) != nil {
		return logs.ErrNotMergeable
	}
	m.Counts.Gaps += c.summary.Gaps
	m.intervals.add(intervalCounts{Regular: c.clock.regular, Long: c.clock.long, Short: c.clock.short, Cut: f.cut, Joined: f.joined, End: c.clock.end})

	join := partial.Boundary{Link: c.link}
	if !m.Timed() {
		join.Ticks = c.tick - c.clock.tick(head.Time)
	}
	if now.Tick, now.Shift = now.Tick+join.Ticks, now.Shift+join.Ticks; math.IsInf(now.Start, -1) {
		now.Start = c.order.Start
	}
	if !now.Opening.Kept {
		now.Number, now.Opening, now.KeptEpisode = before.Number, before.Opening, before.KeptEpisode
		return nil
	}
	if now.Opening.Late {
		join.Link = now.Opening.Link
	}
	if before.Opening.Kept && m.Keys.Unit != "" {
		m.Counts.Units--
	}
	if join.SameEpisode = before.Opening.Kept && m.Keys.Episode != "" && now.Opening.Episode == before.KeptEpisode; join.SameEpisode {
		m.Counts.Episodes--
	}
	joins[now.Number] = join
	return nil
}

// filterAt is the filter as it stands before a boundary's head or, without one, after its last row.
func (m *MergeState) filterAt(before, now *boundary) *filter {
	f, episode := &filter{shape: m.Keys.Shape(""), kept: math.Inf(-1)}, now.Last.Episode
	if now.Placed {
		episode = now.Head.Episode
	}
	if episode == before.Last.Episode {
		f.kept, f.earliest, f.since = before.Kept, before.Earliest, before.Since
	}
	if f.shape.Time == "" {
		f.since += now.Filtered
		return f
	}
	for _, time := range now.FilteredAt {
		f.drop(table.Row{Time: time})
	}
	return f
}

func (m *MergeState) segmenterAt(before *boundary) *segmenter {
	c := &segmenter{clock: &clock{origin: m.clock.Origin, step: m.clock.Step}}
	if c.Begin(m.Keys.Shape("")); before.Placed {
		c.tick, c.shift, c.link = before.Tick, before.Shift, before.Link
		c.order.Runs, c.order.Start = 1, before.Start
		c.order.Last = table.Row{Time: before.Tail.Time, Episode: before.Tail.Episode}
	}
	return c
}

// Summary describes a log that has just these partitions, or says what is wrong with it.
func (m *MergeState) Summary(source string) (logs.Summary, error) {
	summary, err := m.PartitionStats.Summary()
	if err != nil {
		return summary, err
	}
	shape, c := m.Keys.Shape(source), clock{origin: m.clock.Origin, step: m.clock.Step, regular: m.intervals.Regular, long: m.intervals.Long, short: m.intervals.Short, end: m.intervals.End}
	summary.Step = c.seconds()
	unsteady := c.check(shape)
	if fault, ok := errors.AsType[*objects.InputError](unsteady); ok && m.intervals.Odd.Row > 0 {
		fault.Source, fault.Row = m.intervals.Odd.Source, m.intervals.Odd.Row
	}
	return summary, cmp.Or(shape.CheckCounts(0, len(m.ends), m.episodes.Len()), (&filter{shape: shape, cut: m.intervals.Cut, joined: m.intervals.Joined}).check(), unsteady, c.checkEnd(shape))
}
