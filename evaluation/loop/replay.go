package loop

import (
	"context"
	"fmt"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/estimator"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// replays reports whether the method is Replay. Auto takes it where a Gaussian loop of a short history would be refused, or
// wrong by so much that the checks would widen it past use. The rule reads no cost.
func (c *Cache) replays(p Problem, s summed, gaussian certificate.Certificate) bool {
	if p.method() != Auto || p.nonlinear() != "" {
		return p.Method == Replay || p.nonlinear() != ""
	}
	if !gaussian.Certified() && gaussian.Refusal.Reason == evaluation.LimitsBind {
		return true
	}
	if p.History != nil || p.Unchecked {
		return false
	}
	past := c.past(s)
	if slices.Max(past.DeadTimes) > fit.MostChosenHistory || s.id.Source == excitation.SetPoint {
		return true
	}
	// For less than that, a long log keeps the methods that need only its sums. Units that share shocks only seem to have a long memory.
	return s.whole() && (past.Long(1) && s.summary.Units < sums.FewestClusters || p.reachedLimits(s))
}

// reachedLimits reports whether a logged action met a stated limit.
func (p Problem) reachedLimits(s summed) bool {
	scaler := s.problem.ActionScaler()
	for action, logged := range s.summary.Ranges {
		limits, slack := p.limitsOf(action), 1e-6*scaler.Scale[action]
		if scaler.Centre[action]+scaler.Scale[action]*logged[0] <= limits[0]+slack || scaler.Centre[action]+scaler.Scale[action]*logged[1] >= limits[1]-slack {
			return true
		}
	}
	return false
}

// replay turns a regression and its certificate into Replay's. The regression is unchanged if the log can evaluate no plan at all.
func (c *Cache) replay(ctx context.Context, p Problem, s summed, fits *estimator.Regression, gaussian certificate.Certificate) (*estimator.Regression, certificate.Certificate, error) {
	options := p.options(s.problem.Layout)
	judged := certificate.Certificate{Method: Replay.estimator(), Samples: s.summary.Transitions, MustSettle: gaussian.MustSettle}
	if refusal := certificate.RefuseShort(s.problem, s.summary, options.MinEffective); refusal != nil {
		return fits, judged.Refused(refusal), nil
	}
	if refusal := certificate.RefuseUnexcited(s.problem, s.summary, certificate.LinearFit); refusal != nil {
		return fits, judged.Refused(refusal), nil
	}
	if !s.rereadable {
		return nil, judged, ErrNeedsRows
	}
	plant, err := c.plant(ctx, s, s.source)
	if err != nil {
		return nil, judged, err
	}
	if fits, err = fits.Replayed(ctx, plant, replay.Rival{}); err != nil {
		return nil, judged, err
	}
	judged.Samples = plant.Summary.Transitions
	whole, _ := fits.LinearModel(fit.WholeEvidence(fits.Problem, fits.Summary))
	return fits, certificate.FromReplay(s.problem, options, s.summary, judged, fits.Replay.Supports, fits.Replay.RadiusOn(whole)), nil
}

// past tests the plant's memory once for each layout.
func (c *Cache) past(s summed) *replay.Memory {
	chosen, _ := c.memories.get(s.plantKey(), func() (*replay.Memory, error) { return replay.MemoryOf(s.rows, s.problem.WithHistory(0)), nil })
	return chosen
}

// plant sums the log, or its head, once for a replay.
func (c *Cache) plant(ctx context.Context, s summed, source sums.Source) (*replay.Plant, error) {
	past := c.past(s)
	return c.plants.get(fmt.Sprint(s.plantKey(), source.Whole()), func() (*replay.Plant, error) {
		return replay.Sum(ctx, source, s.problem.WithHistory(0), s.rows, past)
	})
}

func (s summed) plantKey() string {
	return fmt.Sprintf("%q %v", s.source.Columns, s.problem.WithHistory(0))
}
