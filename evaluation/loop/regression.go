package loop

import (
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A worldFit fits a world to evidence, or reports that it cannot.
type worldFit func(evaluation.Sums) (world, bool)

// statistic values the plan in the fitted world against the logs' own cost.
func (t *task) statistic(fit worldFit) evaluation.Statistic {
	return func(e evaluation.Sums) (plan, baseline float64) {
		w, ok := fit(e)
		if !ok {
			return math.NaN(), meanLoggedCost(e)
		}
		return w.value(t.plan, t.cost), meanLoggedCost(e)
	}
}

// jackknife gives intervals over the groups' evidence. With a horizon, only the groups
// that hold a start inform the baseline.
func (t *task) jackknife(evidence []evaluation.Sums) evaluation.Jackknife {
	informed := 0
	for _, e := range evidence {
		if !math.IsNaN(meanLoggedCost(e)) {
			informed++
		}
	}
	return evaluation.Jackknife{Groups: evidence, Level: t.level, Freedom: max(1, informed-1)}
}

// regression estimates by Model or FQE.
func (s *study) regression(ctx context.Context, method Method) (evaluation.Comparison, error) {
	evidence := s.evidence(s.summary.groups, allRows)
	if method == Model {
		return s.jackknife(evidence).Compare(ctx, s.statistic(s.fittedWorld))
	}
	evidence = withFeatures(evidence, s.summary.groups)
	rank := len(featureFactor(s.layout, s.summary.total[featureGram]).kept)
	fit := func(e evaluation.Sums) (world, bool) { return s.momentWorld(e, rank) }
	c, err := s.jackknife(evidence).Compare(ctx, s.statistic(fit))
	w, _ := fit(evaluation.Total(evidence))
	if moments, ok := w.plant.(momentMap); !ok || s.horizon == 0 && !moments.settles(s.layout, s.plan.lasting()) {
		c.Plan, c.Difference = c.Plan.Holding(math.NaN()), c.Difference.Holding(math.NaN())
	}
	return c, err
}
