package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkDelay asks whether steps beyond the longest history still move the plant. If they do, it replays the plan on a plant that reads them.
func (s *subject) checkDelay(ctx context.Context) (evaluation.Finding, error) {
	if s.Structure.Tested <= sums.MaxLags+1 {
		return evaluation.Finding{}, nil
	}
	if !s.Structure.Long(s.designEffect()) {
		return passed(fmt.Sprintf("Nothing from %d to %s back moves the plant.", sums.MaxLags+1, steps(s.Structure.Tested))), nil
	}
	replayed := replay.New(s.plain.Problem, s.Structure, s.Rows, s.Level)
	if s.DitherTaken != 0 {
		replayed.TakeDither(len(s.Dithers))
	}
	relaxed, err := replayed.Compare(ctx)
	seen := fmt.Sprintf("The plant remembers more than %s, as it does with a slow part or a slow disturbance that is in no column.", steps(sums.MaxLags))
	if dead := slices.Max(s.Structure.DeadTimes); dead > sums.MaxLags {
		seen = fmt.Sprintf("The action %q takes %s to move the states.", s.ActionNames()[slices.Index(s.Structure.DeadTimes, dead)], steps(dead))
	}
	return failed(relaxed, seen, "Use the method Replay."), err
}
