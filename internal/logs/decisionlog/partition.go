package decisionlog

import (
	"context"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/table"
)

// PartitionParams are what the reader of a partition must know of a log of decisions.
type PartitionParams struct {
	// Midway says that the partition is not the first.
	Midway bool
	// Before counts the objects of the earlier partitions.
	Before int
	// Settled is the whole log's.
	Settled float64
	// Sampled says that the earlier partitions gave all the rows that a [Sample] takes.
	Sampled bool
	// Cut has the keys, sorted, of episodes that are known to lie in several partitions.
	Cut []uint64
}

// A Partition is what a MergeState needs to know of some objects that were read by themselves.
type Partition struct {
	logs.PartitionStats
	// Held is the episodes that its reader was not shown, and Passed the keys of the others, sorted.
	Held   []heldEpisode
	Passed []uint64
	Sample Sample
	Tags   tags
}

// ReadPartition is Read for the named objects, as one partition of the log. Use is shown only episodes that
// seem to lie wholly within them.
func (d *Log) ReadPartition(ctx context.Context, names []string, from PartitionParams, use func(decision.Log) error) (*Partition, error) {
	r, err := d.Only(ctx, names)
	if err != nil {
		return nil, err
	}
	var (
		buf    *boundaryBuffer
		rows   *decoder
		sample Sample
	)
	waiting := map[int]bool{}
	blocks := d.scanning(r, func() float64 { return from.Settled }, func(to *decoder) logs.Stage {
		rows, to.before = to, from.Before
		visit := to.visit
		to.visit = func(b *rowblock.Block) error {
			for i, mark := range b.Marks {
				if mark&rowblock.Pending != 0 {
					object, _ := table.SplitLine(b.Lines[i])
					waiting[object] = true
				}
			}
			return visit(b)
		}
		buf = &boundaryBuffer{to: to, from: from}
		return buf
	})
	stats, err := r.ReadStats(ctx, func() (err error) {
		if err = use(blocks); err == nil && buf != nil && !from.Sampled {
			sample, err = d.sample(ctx, r, buf.shape)
		}
		return err
	}, func() error { return blocks.exhaust(ctx) })
	if err != nil {
		return nil, d.restate(err)
	}
	for i := range waiting {
		stats.Expire(i) // Time alone will add its rows.
	}
	if buf.units != nil {
		stats.Keys = logs.KeysOf(buf.shape)
	}
	return &Partition{PartitionStats: stats, Held: buf.held, Passed: buf.passed, Sample: sample, Tags: rows.labels.tags}, nil
}
