package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// checkDelay asks whether steps beyond the longest history still move the plant. If they do, it replays the plan on a plant that reads them.
func (s *subject) checkDelay(ctx context.Context) (evaluation.Finding, error) {
	if s.Past.Tested <= sums.MaxLags+1 {
		return evaluation.Finding{}, nil
	}
	if !s.Past.Long(s.designEffect()) {
		return passed(fmt.Sprintf("Nothing from %d to %s back moves the plant.", sums.MaxLags+1, steps(s.Past.Tested))), nil
	}
	plant, err := s.HeadPlant()
	if err != nil {
		return evaluation.Finding{}, err
	}
	replayed, err := s.replayed(ctx, s.plain, plant)
	if err != nil {
		return evaluation.Finding{}, err
	}
	relaxed, err := replayed.ByModel(ctx)
	seen := fmt.Sprintf("The plant remembers more than %s, as it does with a slow part or a slow disturbance that is in no column.", steps(sums.MaxLags))
	if dead := slices.Max(s.Past.DeadTimes); dead > sums.MaxLags {
		seen = fmt.Sprintf("The action %q takes %s to move the states.", s.ActionNames()[slices.Index(s.Past.DeadTimes, dead)], steps(dead))
	}
	return failed(relaxed, seen, "Use the method Replay."), err
}

// replayed is a regression on lagged sums as a replay, with the same baseline.
func (in Input) replayed(ctx context.Context, r *estimator.Regression, plant *replay.Plant) (*estimator.Regression, error) {
	var rival replay.Rival
	if r.DitherTaken != 0 {
		rival = replay.Rival{Head: in.Rows, Dithers: len(in.Dithers), Dithered: len(in.Dithers) > 0 || in.Identification.Source == excitation.Randomised}
	}
	return r.Replayed(ctx, plant, rival)
}
