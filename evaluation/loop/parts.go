package loop

import (
	"context"
	"errors"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/partial"
)

// Summable reports whether the method needs no more of a log than its sums.
func (p Problem) Summable() bool {
	return !p.method().weighted() && p.Method != Replay && p.nonlinear() == ""
}

// ErrNeedsRows says that Auto chose Replay on a log longer than its head, so that [Cache.Evaluate] must read the rows.
var ErrNeedsRows = errors.New("the log must be replayed, for which its sums are not enough")

// EvaluateSums is [Evaluate] on a log of which only the head, from [partial.ReadHead], is at hand. The cache
// is for that head, and keeps none of the log's sums. The problem must be [Problem.Summable].
func (c *Cache) EvaluateSums(ctx context.Context, p Problem, head evaluation.Blocks, sum partial.SumFunc) (Result, error) {
	if !p.Summable() {
		return Result{}, evaluation.Fault("method", fmt.Sprintf("is %s, which for this problem reads each row by what the whole log shows, so its log cannot be summed in parts", p.method()))
	}
	return c.evaluate(ctx, p, head, sum.Summarise, false)
}

// SumSpec is the spec with these histories that [Cache.EvaluateSums] asks for, for a process that sums parts.
func (p Problem) SumSpec(ctx context.Context, head evaluation.Blocks, lags [2]int) (*partial.SumSpec, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if lags[0] < 0 || lags[0] > lags[1] || lags[1] > MaxHistory {
		return nil, evaluation.Fault("history", fmt.Sprintf("is %d, which no evaluation asks for", lags))
	}
	start, err := new(Cache).readHead(ctx, p, head)
	if err != nil {
		return nil, err
	}
	return partial.NewSumSpec(p.spec(start, fit.Histories{Method: lags[0], Checks: lags[1]})), nil
}
