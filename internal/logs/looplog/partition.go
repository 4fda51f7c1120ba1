package looplog

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/objects"
)

// PartitionParams are what the reader of a partition must know of the log.
type PartitionParams struct {
	Clock Clock
	// Midway says that the partition is not the first.
	Midway bool
	// Before, if set, has the partitions before, whose numbers of units go on. Without it a unit's number
	// comes from its name, so that all partitions agree on it.
	Before *MergeState
}

// A Partition is what a MergeState needs to know of some objects that were read by themselves.
type Partition struct {
	logs.PartitionStats
	Boundaries []boundary
	// Episodes has the episodes' keys, sorted.
	Episodes  []uint64
	Clock     Clock
	Intervals intervalCounts
	// Truncated is the fault to report if any row follows.
	Truncated *objects.InputError
	// Broken says that it has table.Breaks, which could part its rows from those of another partition.
	Broken bool
}

// An intervalCounts is the counts of a clock and of a filter, with the place of the first odd interval.
type intervalCounts struct {
	Regular, Long, Short, Cut, Joined int64
	Odd                               objects.InputError
	End                               ending
}

// A boundary is the two ends of one unit's rows in a partition.
type boundary struct {
	Unit string
	// Number is that of its blocks.
	Number int
	// First and Last are its first and last rows, and Head its first that is not filtered, if it is Placed.
	First, Last, Head position
	Placed            bool
	// Filtered counts the rows before Head in its run, and FilteredAt has the first two of their times.
	Filtered   int
	FilteredAt []float64
	Opening    opening

	// The rest is where its last row left the filter and the segmenter.
	Kept, Earliest float64
	Since          int
	Tail           position
	Start          float64
	Tick, Shift    int64
	Link           evaluation.Link
	KeptEpisode    uint64
}

// A position is a row's place in its unit.
type position struct {
	Time    float64
	Episode uint64
}

// ReadPartition is Read for the named objects, as one partition of the log. Unless use fails, it must scan them to their end.
func (l *Log) ReadPartition(ctx context.Context, names []string, from PartitionParams, use func(evaluation.Log) error) (*Partition, error) {
	r, err := l.Only(ctx, names)
	if err != nil {
		return nil, err
	}
	var rec *boundaryRecorder
	blocks := l.scanning(r, func(s *filter, d *deduplicator, c *segmenter) logs.Stage {
		c.clock, c.number, c.order.Midway = &clock{origin: from.Clock.Origin, step: from.Clock.Step}, from.numbering(), from.Midway
		rec = &boundaryRecorder{filter: s, unique: d, segmenter: c}
		return rec
	})
	stats, err := r.ReadStats(ctx, func() error { return use(blocks) }, func() error {
		return blocks.Scan(ctx, func(evaluation.Block) error { return nil })
	})
	if err != nil {
		return nil, err
	}
	p, c := &rec.partition, rec.segmenter.clock
	stats.Keys = p.Keys
	p.PartitionStats, p.Truncated, p.Clock = stats, r.Truncated(), Clock{c.origin, c.step}
	p.Intervals = intervalCounts{Regular: c.regular, Long: c.long, Short: c.short, Cut: rec.filter.cut, Joined: rec.filter.joined, End: c.end}
	p.Broken = rec.segmenter.shape.Breaks.Len() > 0
	if c.firstOdd > 0 {
		p.Intervals.Odd.Source, p.Intervals.Odd.Row = rec.segmenter.shape.Position(c.firstOdd)
	}
	slices.Sort(p.Episodes)
	return p, nil
}

func (p PartitionParams) numbering() func(string) int {
	if p.Before == nil {
		return func(name string) int { return 1 + int(xxhash.Sum64String(name)>>2) }
	}
	last := p.Before.Counts.Units
	return func(name string) int {
		if known := p.Before.ends[name]; known != nil && known.Opening.Kept {
			return known.Number
		}
		last++
		return last
	}
}
