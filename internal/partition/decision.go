package partition

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// A DecisionLog is the [Log] of discrete decisions.
type DecisionLog struct {
	*decisionlog.Log
	// MayLackPropensities has the head show whether the log lacks them, before any partition is summed.
	MayLackPropensities bool

	source  string
	read    decisionlog.Columns
	problem decision.Problem
}

// NewDecisionLog returns the log in a source. It reads nothing yet.
func NewDecisionLog(source objects.Source, columns decisionlog.Columns, p decision.Problem) *DecisionLog {
	return &DecisionLog{Log: decisionlog.New(source, columns), source: source.Name, read: columns, problem: p}
}

// Evaluate answers the log's problem from the sums that a scan of it gives.
func (l *DecisionLog) Evaluate(ctx context.Context, s *Scan) (result decision.Result, read logs.Summary, err error) {
	if err := l.problem.Validate(); err != nil {
		return result, read, err
	}
	if s.head.NoPropensities != nil {
		return result, read, s.head.NoPropensities
	}
	settled := l.Settled(s.listing.Taken, s.listing.Objects)
	merged, err := s.aggregate(ctx, decisionSummer{l, settled})
	if err != nil {
		return result, read, err
	}
	var whole *decision.Tally
	problem := l.problem
	problem.UnnamedUnit = merged.decision.rows.Sample.UnnamedUnit()
	read, err = l.ReadBoundaries(merged.decision.rows, s.listing.Source, settled, func(log decision.Log) error {
		held, err := decision.Sum(ctx, l.problem, log)
		if err != nil {
			return err
		}
		if whole, err = merged.decision.sums.Under(problem); err == nil {
			whole, err = whole.Join(held)
		}
		return err
	})
	if err == nil {
		result, err = whole.Evaluate(ctx)
	}
	return result, read, err
}

func (l *DecisionLog) sourceName() string { return l.source }

func (l *DecisionLog) columns() ([]byte, error) {
	c := l.read
	c.Actions = slices.Sorted(slices.Values(c.Actions))
	return json.Marshal(c)
}

// readHead returns an empty head, which always holds: no decision's sums depend on other episodes.
// The head of a log that lacks propensities says so, and holds while its objects are unchanged.
func (l *DecisionLog) readHead(ctx context.Context, from []objects.Entry) (_ *head, err error) {
	var h head
	if l.MayLackPropensities {
		h.NoPropensities, err = l.MissingPropensities(ctx, namesOf(from))
	}
	if h.NoPropensities != nil {
		h.Origin.Entries = from
	}
	return &h, err
}

func (l *DecisionLog) summer(_ context.Context, _ *head, p params) (summer, error) { //nolint:unparam // Log asks for the error.
	return decisionSummer{l, p.Settled}, nil
}

type decisionPartial struct {
	Rows *decisionlog.Partition
	Sums []byte
}

type decisionAggregate struct {
	rows *decisionlog.MergeState
	sums *decision.Tally
}

type decisionSummer struct {
	log *DecisionLog
	// settled is the time of the youngest row whose reward has arrived.
	settled float64
}

func (s decisionSummer) key() string { return s.log.problem.Key() }

func (s decisionSummer) params() params { return params{Settled: s.settled} }

func (s decisionSummer) sum(ctx context.Context, before *aggregate, a *assignment, i int) (_ partialSums, err error) {
	of, p := a.Partitions[i], &decisionPartial{}
	from := decisionlog.PartitionParams{Midway: of.Midway, Before: a.Before, Settled: s.settled, Cut: a.Cut}
	for _, earlier := range a.Partitions[:i] {
		from.Before += len(earlier.Objects)
	}
	from.Sampled = before != nil && before.decision.rows != nil && before.decision.rows.Sample.Full()
	p.Rows, err = s.log.ReadPartition(ctx, of.Objects, from, func(log decision.Log) error {
		sums, err := decision.Sum(ctx, s.log.problem, log)
		if err == nil {
			p.Sums, err = sums.Encode()
		}
		return err
	})
	return partialSums{Decision: p}, err
}

func (s decisionSummer) merge(before *aggregate, p partialSums, a *assignment, i int) (*aggregate, bool, error) {
	sums, err := decision.DecodeTally(s.log.problem, p.Decision.Sums)
	if err != nil {
		return nil, false, &DamagedError{i, err}
	}
	rows := &decisionlog.MergeState{}
	if before != nil {
		rows = before.decision.rows
		sums, err = before.decision.sums.Join(sums)
	}
	if _, pastLimit := errors.AsType[*evaluation.RowError](err); pastLimit {
		err = logs.ErrNotMergeable // One reader can say at which row.
	}
	if err != nil {
		return nil, false, err
	}
	rows, cut, err := rows.Merge(p.Decision.Rows)
	if err != nil {
		return nil, false, err
	}
	a.Cut = slices.Compact(slices.Sorted(slices.Values(append(a.Cut, cut...))))
	return &aggregate{stats: rows.PartitionStats, size: rows.Bytes() + sums.Bytes(), decision: decisionAggregate{rows, sums}}, cut != nil, nil
}

func (decisionSummer) reopen(a *aggregate, at format.Bookmarks) *aggregate {
	rows := a.decision.rows.Reopen(at)
	return &aggregate{stats: rows.PartitionStats, decision: decisionAggregate{rows, a.decision.sums}}
}
