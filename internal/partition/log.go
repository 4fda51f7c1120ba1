package partition

import (
	"context"
	"errors"

	"github.com/plangate/plangate/evaluation/loop/partial"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// A Log is the log of one family of plans, with the problem that it is summed for.
type Log interface {
	List(ctx context.Context) ([]objects.Entry, error)
	Extend(ctx context.Context, earlier objects.Extent) (objects.Extent, error)
	Measure(ctx context.Context, earlier objects.Extent, entries []objects.Entry) ([]objects.Entry, error)
	BeginsWith(ctx context.Context, name string, p *objects.Prefix) bool
	Resume(from format.Bookmarks)
	Close()

	sourceName() string
	// columns is what is read of the log, as JSON.
	columns() ([]byte, error)
	readHead(ctx context.Context, from []objects.Entry) (*head, error)
	// summer rebuilds, in a worker, the summer that has these params.
	summer(ctx context.Context, h *head, p params) (summer, error)
}

// A summer sums the partitions of a log in one way, and merges them.
type summer interface {
	// key is the same for two summers of one head if they give the same sums.
	key() string
	params() params
	// sum reads partition i. The aggregate of the objects before it is nil if it is not at hand.
	sum(ctx context.Context, before *aggregate, a *assignment, i int) (partialSums, error)
	// check refuses sums from another process that no partition could have given.
	check(p partialSums) error
	// merge adds the sums of partition i. If it amends the assignment, all partitions must be summed again.
	merge(before *aggregate, p partialSums, a *assignment, i int) (_ *aggregate, amended bool, _ error)
	// reopen returns an aggregate to which the rows after some of its bookmarks can be added.
	reopen(a *aggregate, at format.Bookmarks) *aggregate
}

// params are what a worker needs, besides the resources and the head, to sum as the others do.
type params struct {
	Histories [2]int
	Settled   float64
}

// partialSums are the sums of one partition. Only the field of its family is set.
type partialSums struct {
	Loop     *loopPartial
	Decision *decisionPartial
}

func (p partialSums) stats() *logs.PartitionStats {
	switch {
	case p.Loop != nil:
		return &p.Loop.Rows.PartitionStats
	case p.Decision != nil:
		return &p.Decision.Rows.PartitionStats
	default:
		return &logs.PartitionStats{}
	}
}

// An aggregate is the merged sums of a log's first partitions. It is never changed, so it may be shared.
type aggregate struct {
	stats logs.PartitionStats
	size  int

	loop     loopAggregate
	decision decisionAggregate
}

func (a *aggregate) entries() []objects.Entry {
	if a == nil {
		return nil
	}
	return a.stats.Entries
}

func (a *aggregate) bytes() int {
	if a == nil {
		return 0
	}
	return a.size
}

// notMergeable reports whether an error says no more than that the log must be read as one partition.
func notMergeable(err error) bool {
	return errors.Is(err, logs.ErrNotMergeable) || errors.Is(err, partial.ErrManyUnits) || errors.As(err, new(*format.RepeatedHourError))
}
