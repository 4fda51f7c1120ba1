package partial

import (
	"context"
	"errors"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A SumSpec says how a log is to be summed. It follows from the problem, the log's head and its
// Histories, so the method SumSpec of loop.Problem makes the same in another process.
type SumSpec struct {
	// Histories is how far back the method reads, and how far the checks do.
	Histories [2]int

	spec *sums.Spec
}

// NewSumSpec is how package loop makes a SumSpec. Other callers get theirs from there.
func NewSumSpec(spec *sums.Spec) *SumSpec {
	return &SumSpec{Histories: [2]int{spec.MethodHistory, spec.View.Seen.History}, spec: spec}
}

// Key is the same for two specs of one head if they give the same sums.
func (s *SumSpec) Key() string { return s.spec.Key() }

// A SumFunc gives the sums of a whole log, as a spec asks for them.
type SumFunc func(context.Context, *SumSpec) (*Total, error)

// Summarise is how package loop calls a SumFunc. It fails unless the sums are those that the spec asks for.
func (f SumFunc) Summarise(ctx context.Context, spec *sums.Spec) (*sums.Summary, error) {
	t, err := f(ctx, NewSumSpec(spec))
	if err != nil {
		return nil, err
	}
	if t.misaligned || t.key != spec.Key() {
		return nil, errors.New("the sums are not those that were asked for")
	}
	summary := t.totals.Summary(spec)
	for _, carry := range t.carries {
		summary.LongestRuns = sums.Longest(summary.LongestRuns, carry.Run)
	}
	return summary, nil
}

// ReadHead returns as much of a log's start as an evaluation holds in memory, and whether that is
// all of it. A row has so many columns.
func ReadHead(ctx context.Context, columns int, log evaluation.Log) (head evaluation.Blocks, whole bool, err error) {
	head, _, whole, err = sums.ReadHead(ctx, columns, log)
	return head, whole, err
}
