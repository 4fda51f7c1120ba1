package loop

import (
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A worldFit fits a world to evidence, or reports that it cannot.
type worldFit func(evaluation.Sums) (world, bool)

// A baselineFit values the logger, for a task that names no other baseline.
type baselineFit func(t *task, w world, e evaluation.Sums) float64

// loggedBaseline is the logs' own mean cost.
func loggedBaseline(_ *task, _ world, e evaluation.Sums) float64 { return meanLoggedCost(e) }

// modelledBaseline is the cost of the logger in the fitted world. A fitted logger repeats the
// logs' moments whatever it really was, but not its answer to a slow input: there a stated one is used.
func modelledBaseline(t *task, w world, e evaluation.Sums) float64 {
	if t.inputs > 0 && t.horizon == 0 && t.logger != nil {
		return w.value(*t.logger, t.cost)
	}
	return w.value(t.fittedLogger(e), t.cost)
}

// statistic values the plan and the baseline in the fitted world.
func (t *task) statistic(fit worldFit, logger baselineFit) evaluation.Statistic {
	return func(e evaluation.Sums) (plan, baseline float64) {
		w, ok := fit(e)
		switch {
		case !ok || t.diverges(w):
			return math.NaN(), math.NaN()
		case t.baseline != nil:
			return w.value(t.plan, t.cost), w.value(*t.baseline, t.cost)
		default:
			return w.value(t.plan, t.cost), logger(t, w, e)
		}
	}
}

// diverges reports whether a plan that must settle does not. Over a horizon it has a value
// even so.
func (t *task) diverges(w world) bool {
	plant, linear := w.plant.(linearPlant)
	if !linear || t.horizon == 0 || !t.settles {
		return false
	}
	return !closeLoop(w.layout, plant.lasting(), t.plan.lasting()).stable()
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

// byModel estimates by Model on the given rows.
func (s *study) byModel(ctx context.Context, rows rowSet, logger baselineFit) (evaluation.Comparison, error) {
	return s.jackknife(s.evidence(s.summary.groups, rows)).Compare(ctx, s.statistic(s.fittedWorld, logger))
}

// byFQE estimates by FQE.
func (s *study) byFQE(ctx context.Context) (evaluation.Comparison, error) {
	evidence := withFeatures(s.evidence(s.summary.groups, allRows), s.summary.groups)
	rank := len(featureFactor(s.layout, s.summary.total[featureGram]).kept)
	fit := func(e evaluation.Sums) (world, bool) { return s.momentWorld(e, rank) }
	c, err := s.jackknife(evidence).Compare(ctx, s.statistic(fit, loggedBaseline))
	w, _ := fit(evaluation.Total(evidence))
	moments, ok := w.plant.(momentMap)
	for _, a := range []*actor{&s.plan, s.baseline} {
		if !ok || a != nil && s.horizon == 0 && !moments.settles(s.layout, a.lasting()) {
			return c.Unbounded(), err
		}
	}
	return c, err
}
