package scaffold

import (
	"context"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// draftLoop fits a start on a question to a loop's log, whose observed columns it sets to the states
// and inputs. The draft's numbers have only the digits that matter.
func draftLoop(ctx context.Context, source objects.Source, states, inputs []string, columns looplog.Columns) (loop.Draft, error) {
	columns.Observed = slices.Concat(states, inputs)
	var d loop.Draft
	sizes := make([]float64, len(columns.Observed)+len(columns.Actions))
	_, err := looplog.New(source, columns).Read(ctx, func(log evaluation.Log) (err error) {
		if d, err = loop.NewDraft(ctx, states, inputs, columns.Actions, log); err != nil {
			return err
		}
		return log.Scan(ctx, func(b evaluation.Block) error {
			for i, x := range b.Values {
				if at := i % len(sizes); math.Abs(x) > sizes[at] {
					sizes[at] = math.Abs(x)
				}
			}
			return nil
		})
	})
	if err != nil {
		return d, err
	}
	if slices.Max(slices.Concat(d.Cost.Q...)) == 0 {
		return d, &objects.InputError{Source: source.Name, Problem: "has no state that changes, so there is nothing to fit; use a longer log, or name other states"}
	}
	return roundDraft(d, sizes[:len(columns.Observed)], sizes[len(columns.Observed):]), nil
}
