package check

import (
	"context"
	"fmt"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

const (
	// fewestSettlings is how many of its time constants a plan must be replayed for, for its cost not to rest on a few slow swings.
	fewestSettlings = 150
	// redraws is how many other sets of disturbances it is then replayed on.
	redraws = 2
)

// checkSettling asks whether a replay is long enough for the plan's slowest motion. If not, a log in which that happened to
// be quiet gives a low cost and a narrow interval together. Only white disturbances can be drawn again, and
// where set points move they are not what costs.
func (s *subject) checkSettling(ctx context.Context) (evaluation.Finding, error) {
	if s.Replay == nil || s.Replay.Settling == 0 || s.Instruments.Used || s.Targets != 0 {
		return evaluation.Finding{}, nil
	}
	settlings := float64(s.Summary.Transitions) / s.Replay.Settling
	if settlings >= fewestSettlings {
		return passed("The log is long enough for the plan's slowest motion."), nil
	}
	relaxed := s.byModel
	for seed := range uint64(redraws) {
		j := s.Jackknife(s.Evidence(sums.AllRows))
		j.Level = s.Fits.Level
		c, err := j.Compare(ctx, s.Statistic(func(e evaluation.Sums) (model.Model, bool) {
			m, ok := s.LinearModel(e)
			m.Plant = replay.Redrawn{LinearPlant: m.Linear(), Seed: seed}
			return m, ok
		}, nil))
		if err != nil {
			return evaluation.Finding{}, err
		}
		relaxed = c.Holding(relaxed)
	}
	return failed(relaxed, fmt.Sprintf("The plan's loop is so slow that the log lasts only %.0f of its time constants.", settlings), "Log longer."), nil
}
