package partition

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/evaluation/loop/partial"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// A LoopLog is the [Log] of a control loop.
type LoopLog struct {
	*looplog.Log
	source  string
	read    looplog.Columns
	problem loop.Problem
}

// NewLoopLog returns the log in a source. It reads nothing yet.
func NewLoopLog(source objects.Source, columns looplog.Columns, p loop.Problem) *LoopLog {
	return &LoopLog{looplog.New(source, columns), source.Name, columns, p}
}

// Complete returns the problem with what the log itself says of it, as far as that is read.
func (l *LoopLog) Complete(p loop.Problem) loop.Problem {
	p.Dither = l.Dither()
	p.NameRows = func(lines []int64) string { return looplog.NameRows(l.Names(), lines) }
	return p
}

// Evaluate answers the log's problem from the sums that a scan of it gives.
func (l *LoopLog) Evaluate(ctx context.Context, s *Scan) (result loop.Result, read logs.Summary, err error) {
	l.SetDither(s.head.Dither)
	p := l.Complete(l.problem)
	// Workers may have listed the log.
	p.NameRows = func(lines []int64) string { return looplog.NameRows(namesOf(s.listing.Objects), lines) }
	result, err = s.head.cache.EvaluateSums(ctx, p, s.head.Blocks, func(ctx context.Context, spec *partial.SumSpec) (*partial.Total, error) {
		merged, err := s.aggregate(ctx, loopSummer{l, spec, s.head.Clock})
		if err != nil {
			return nil, err
		}
		read, err = merged.loop.rows.Summary(s.listing.Source)
		return merged.loop.sums, err
	})
	return result, read, err
}

func (l *LoopLog) sourceName() string { return l.source }

func (l *LoopLog) columns() ([]byte, error) { return json.Marshal(l.read) }

func (l *LoopLog) readHead(ctx context.Context, from []objects.Entry) (_ *head, err error) {
	if err := l.problem.Validate(); err != nil {
		return nil, err
	}
	l.SetDither(l.read.NamedDither()) // Other objects may have had other columns.
	h := &head{Origin: origin{Entries: slices.Clone(from)}}
	h.Clock, err = l.ReadHead(ctx, namesOf(from), func(log evaluation.Log) (err error) {
		h.Blocks, h.Origin.Whole, err = partial.ReadHead(ctx, len(l.Complete(l.problem).Columns()), log)
		return err
	})
	if h.Dither = l.Dither(); l.read.Followed && !h.Origin.Whole {
		for _, e := range from {
			h.prefixes = append(h.prefixes, l.Prefix(e.Name))
		}
	}
	return h, err
}

func (l *LoopLog) summer(ctx context.Context, h *head, p params) (summer, error) {
	l.SetDither(h.Dither)
	spec, err := l.Complete(l.problem).SumSpec(ctx, h.Blocks, p.Histories)
	return loopSummer{l, spec, h.Clock}, err
}

type loopPartial struct {
	Rows *looplog.Partition
	Sums *partial.Part
}

type loopAggregate struct {
	rows *looplog.MergeState
	sums *partial.Total
}

type loopSummer struct {
	log   *LoopLog
	spec  *partial.SumSpec
	clock looplog.Clock
}

func (s loopSummer) key() string { return s.spec.Key() }

func (s loopSummer) params() params { return params{Histories: s.spec.Histories} }

func (s loopSummer) sum(ctx context.Context, before *aggregate, a *assignment, i int) (_ partialSums, err error) {
	of, p := a.Partitions[i], &loopPartial{}
	from := looplog.PartitionParams{Clock: s.clock, Midway: of.Midway}
	if before != nil {
		from.Before = cmp.Or(before.loop.rows, &looplog.MergeState{})
	}
	p.Rows, err = s.log.ReadPartition(ctx, of.Objects, from, func(log evaluation.Log) (err error) {
		p.Sums, err = s.spec.Sum(ctx, log, of.Midway, of.Alignments)
		return err
	})
	return partialSums{Loop: p}, err
}

func (s loopSummer) merge(before *aggregate, p partialSums, a *assignment, i int) (*aggregate, bool, error) {
	earlier := loopAggregate{rows: &looplog.MergeState{}}
	if before != nil {
		earlier = before.loop
	}
	rows, boundaries, err := earlier.rows.Merge(p.Loop.Rows)
	if err != nil {
		return nil, false, err
	}
	sums, alignments, err := s.spec.Join(earlier.sums, p.Loop.Sums, boundaries)
	if err != nil {
		return nil, false, &DamagedError{i, err} // Its reader has taken the same rows.
	}
	if alignments != nil {
		a.Partitions[i].Alignments = alignments
	}
	return &aggregate{stats: rows.PartitionStats, size: rows.Bytes() + sums.Bytes(), loop: loopAggregate{rows, sums}}, alignments != nil, nil
}

func (loopSummer) reopen(a *aggregate, at format.Bookmarks) *aggregate {
	rows := a.loop.rows.Reopen(at)
	return &aggregate{stats: rows.PartitionStats, loop: loopAggregate{rows, a.loop.sums}}
}
