package estimator

import (
	"cmp"
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/replay"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Regression compares the plan with the baseline on models fitted to a log's sums.
type Regression struct {
	*model.Problem
	Summary *sums.Summary
	Level   evaluation.Level
	// MustSettle leaves a fit without a value if the plan's loop is unstable on it.
	MustSettle bool
	// DitherTaken is the share of [Regression.PriceOfDither] that is taken off the logs' cost, to compare like with like.
	DitherTaken float64
	// Replay, if not nil, values the plans. The problem and the summary are then those of its plant.
	Replay *replay.Replay
}

// Replayed is the regression on a replay's plant.
func (r *Regression) Replayed(ctx context.Context, plant *replay.Plant, rival replay.Rival) (_ *Regression, err error) {
	other := *r
	other.Problem, other.Summary = &model.Problem{Layout: plant.Layout, Names: plant.Names, Plan: r.Plan, Baseline: r.Baseline}, plant.Summary
	other.Replay, err = replay.New(ctx, plant, r.Problem, other.Problem, rival)
	return &other, err
}

// WithLags is a copy of the regression, and of its problem, with another history.
func (r *Regression) WithLags(history int) *Regression {
	other := *r
	other.Problem = r.Problem.WithLags(history)
	return &other
}

// Evidence is that of each group, on the given rows.
func (r *Regression) Evidence(rows sums.RowSet) []evaluation.Sums {
	return fit.Evidence(r.Problem, r.Summary, r.Summary.Groups, rows)
}

// LinearModel is the modelFit of the method Model.
func (r *Regression) LinearModel(e evaluation.Sums) (model.Model, bool) {
	return fit.Model(r.Problem, e)
}

// A modelFit fits a model to evidence, or reports that it cannot.
type modelFit func(evaluation.Sums) (model.Model, bool)

// A BaselineFit values the logger, for a problem that names no other baseline.
type BaselineFit func(p *model.Problem, m model.Model, e evaluation.Sums) float64

// LoggedBaseline is the logs' own mean cost.
func LoggedBaseline(_ *model.Problem, _ model.Model, e evaluation.Sums) float64 {
	return fit.MeanLoggedCost(e)
}

// ModelledBaseline is the cost of the logger in the fitted model. A fitted logger repeats the
// logs' moments whatever it really was, but not its answer to a slow input: there a stated one is used.
func ModelledBaseline(p *model.Problem, m model.Model, e evaluation.Sums) float64 {
	if p.Inputs > 0 && p.Horizon == 0 && p.Logger != nil && !p.Instruments.Used {
		return m.Value(*p.Logger, p.Cost)
	}
	if p.Instruments.Used {
		// What the logger answered is in its noise and in the plant's, and only least squares joins the two.
		p = p.WithLags(p.History)
		p.Instruments.Used = false
		m, _ = fit.Model(p, e)
	}
	return m.Value(fit.Logger(p, e), p.Cost)
}

// RowwiseBaseline values the logger on any set of rows. Episodes' costs cannot be taken apart by row, so over a horizon it is modelled.
func (r *Regression) RowwiseBaseline() BaselineFit {
	if r.Horizon > 0 {
		return ModelledBaseline
	}
	return LoggedBaseline
}

// Statistic values the plan and the baseline in the fitted model.
func (r *Regression) Statistic(fitted modelFit, logger BaselineFit) evaluation.Statistic {
	return func(e evaluation.Sums) (plan, baseline float64) {
		m, ok := fitted(e)
		switch {
		case !ok || r.diverges(m):
			return math.NaN(), math.NaN()
		case r.Replay != nil:
			return r.Replay.Values(m, e)
		case r.Baseline != nil:
			return m.Value(r.Plan, r.Cost), m.Value(*r.Baseline, r.Cost)
		case r.DitherTaken != 0:
			return m.Value(r.Plan, r.Cost), logger(r.Problem, m, e) - r.DitherTaken*r.PriceOfDither(m, e)
		default:
			return m.Value(r.Plan, r.Cost), logger(r.Problem, m, e)
		}
	}
}

// PriceOfDither is what all that the fitted logger leaves unexplained costs it, beyond what the plan's dither would.
func (r *Regression) PriceOfDither(m model.Model, e evaluation.Sums) float64 {
	logger := fit.Logger(r.Problem, e)
	return m.Value(logger, r.Cost) - m.Value(logger.WithDitherOf(r.Plan, r.Actions), r.Cost)
}

// diverges reports whether a plan that must settle does not. Over a horizon it has a value
// even so.
func (r *Regression) diverges(m model.Model) bool {
	plant, linear := m.Plant.(model.LinearPlant)
	if !linear || r.Horizon == 0 || !r.MustSettle {
		return false
	}
	return !model.Stable(m.Layout, plant.Steady(), r.Plan.Steady())
}

// The time to value a plan grows with the cube of the model's size, so a large one has fewer replicates.
const largeModel, largeModelGroups = 16, 24

// Jackknife gives intervals over the groups' evidence. With a horizon, only the groups
// that hold a start inform the baseline. Except on a replay, the statistic is called concurrently.
func (r *Regression) Jackknife(evidence []evaluation.Sums) evaluation.Jackknife {
	if r.Replay != nil {
		return r.Replay.Jackknife(evidence, r.Level)
	}
	if r.Size() > largeModel && len(evidence) > largeModelGroups {
		evidence = evaluation.Merged(evidence, largeModelGroups)
	}
	informed := 0
	for _, e := range evidence {
		if !math.IsNaN(fit.MeanLoggedCost(e)) {
			informed++
		}
	}
	return evaluation.Jackknife{Groups: evidence, Level: r.Level, Freedom: max(1, informed-1), Concurrent: true}
}

// Compare estimates by Model on the given rows.
func (r *Regression) Compare(ctx context.Context, rows sums.RowSet, logger BaselineFit) (evaluation.Comparison, error) {
	return r.CompareBy(ctx, rows, r.Statistic(r.LinearModel, logger))
}

// CompareBy estimates any statistic of the given rows' evidence.
func (r *Regression) CompareBy(ctx context.Context, rows sums.RowSet, statistic evaluation.Statistic) (evaluation.Comparison, error) {
	return r.Jackknife(fit.PackedEvidence(r.Problem, r.Summary, r.Summary.Groups, rows)).Compare(ctx, func(packed evaluation.Sums) (plan, baseline float64) {
		return statistic(fit.Unpacked(r.Problem, r.Summary, packed, rows))
	})
}

// ByModel estimates by Model on all rows.
func (r *Regression) ByModel(ctx context.Context) (evaluation.Comparison, error) {
	return r.Compare(ctx, sums.AllRows, LoggedBaseline)
}

func byModel(ctx context.Context, in Input) (Estimate, error) {
	c, err := in.Regression.ByModel(ctx)
	return Estimate{Comparison: c, History: in.Regression.History}, err
}

func byFQE(ctx context.Context, in Input) (Estimate, error) {
	r := in.Regression
	evidence := fit.WithFeatures(r.Evidence(sums.AllRows), r.Summary.Groups)
	rank := len(fit.FeatureFactor(r.Layout, r.Summary.Total[sums.FeatureGram]).Kept)
	fitted := func(e evaluation.Sums) (model.Model, bool) { return fit.MomentModel(r.Problem, e, rank) }
	c, err := r.Jackknife(evidence).Compare(ctx, r.Statistic(fitted, LoggedBaseline))
	m, _ := fitted(evaluation.Total(evidence))
	moments, ok := m.Plant.(fit.MomentMap)
	for _, policy := range []*model.Policy{&r.Plan, r.Baseline} {
		if !ok || policy != nil && r.Horizon == 0 && !moments.Settles(r.Layout, policy.Steady()) {
			c = c.Unbounded()
		}
	}
	return Estimate{Comparison: c, History: r.History}, err
}

// DitherShare is the share of a gain that is only the price of the baseline's dither, less
// that of the plan's own, on the fitted plant.
func DitherShare(p *model.Problem, summary *sums.Summary, gain float64) *float64 {
	if !(gain > 0) {
		return nil
	}
	whole := fit.WholeEvidence(p, summary)
	m, _ := fit.Model(p, whole)
	price := func(policy model.Policy) float64 {
		return m.Value(policy, p.Cost) - m.Value(policy.Undithered(), p.Cost)
	}
	if share := (price(*cmp.Or(p.Baseline, new(fit.Logger(p, whole)))) - price(p.Plan)) / gain; linalg.Finite(share) {
		return new(min(1, max(0, share)))
	}
	return nil
}
