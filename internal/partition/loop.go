package partition

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// A LoopLog is the [Log] of a control loop.
type LoopLog struct {
	*logs.Log
	source  string
	read    logs.Columns
	problem loop.Problem
}

// NewLoopLog returns the log in a source. It reads nothing yet.
func NewLoopLog(source logs.Source, columns logs.Columns, p loop.Problem) *LoopLog {
	return &LoopLog{logs.New(source, columns), source.Name, columns, p}
}

// Evaluate answers the log's problem from the sums that a scan of it gives.
func (l *LoopLog) Evaluate(ctx context.Context, s *Scan) (result loop.Result, read logs.Summary, err error) {
	result, err = s.head.cache.EvaluateSums(ctx, l.problem, s.head.Blocks, func(ctx context.Context, spec *loop.Recipe) (*loop.Tally, error) {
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

func (l *LoopLog) readHead(ctx context.Context, from []logs.Entry) (_ *head, err error) {
	if err := l.problem.Validate(); err != nil {
		return nil, err
	}
	h := &head{Origin: origin{Entries: from}}
	h.Clock, err = l.ReadHead(ctx, namesOf(from), func(log evaluation.Log) (err error) {
		h.Blocks, h.Origin.Whole, err = loop.ReadHead(ctx, l.problem, log)
		return err
	})
	return h, err
}

func (l *LoopLog) summer(ctx context.Context, h *head, p params) (summer, error) {
	spec, err := loop.NewRecipe(ctx, l.problem, h.Blocks, p.Histories)
	return loopSummer{l, spec, h.Clock}, err
}

type loopPartial struct {
	Rows *logs.Part
	Sums *loop.Part
}

type loopAggregate struct {
	rows *logs.Ledger
	sums *loop.Tally
}

type loopSummer struct {
	log   *LoopLog
	spec  *loop.Recipe
	clock logs.Clock
}

func (s loopSummer) key() string { return s.spec.Key() }

func (s loopSummer) params() params { return params{Histories: s.spec.Histories} }

func (s loopSummer) sum(ctx context.Context, before *aggregate, a *assignment, i int) (_ partialSums, err error) {
	of, p := a.Partitions[i], &loopPartial{}
	from := logs.Bearings{Clock: s.clock, Midway: of.Midway}
	if before != nil {
		from.Before = cmp.Or(before.loop.rows, &logs.Ledger{})
	}
	p.Rows, err = s.log.ReadPart(ctx, of.Objects, from, func(log evaluation.Log) (err error) {
		p.Sums, err = s.spec.Sum(ctx, log, of.Midway, of.Guides)
		return err
	})
	return partialSums{Loop: p}, err
}

func (s loopSummer) merge(before *aggregate, p partialSums, a *assignment, i int) (*aggregate, bool, error) {
	earlier := loopAggregate{rows: &logs.Ledger{}}
	if before != nil {
		earlier = before.loop
	}
	rows, boundaries, err := earlier.rows.Join(p.Loop.Rows)
	if err != nil {
		return nil, false, err
	}
	sums, guides, err := s.spec.Join(earlier.sums, p.Loop.Sums, boundaries)
	if err != nil {
		return nil, false, err
	}
	if guides != nil {
		a.Partitions[i].Guides = guides
	}
	return &aggregate{stats: rows.Stock, size: rows.Bytes() + sums.Bytes(), loop: loopAggregate{rows, sums}}, guides != nil, nil
}
