package estimator

import (
	"context"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

func byMIS(ctx context.Context, in Input) (Estimate, error) {
	return weigh(in, func(s *scanner, sides [2]*certificate.Side) (weighedPair, error) {
		return s.weighTransitions(ctx, sides, false)
	})
}

func byDR(ctx context.Context, in Input) (Estimate, error) {
	return weigh(in, func(s *scanner, sides [2]*certificate.Side) (weighedPair, error) {
		return s.weighTransitions(ctx, sides, true)
	})
}

// batches is the number of contiguous batches whose means give MIS and DR their interval.
const batches = 40

// A scorer gives transitions their weights and their scores: the cost, or DR's estimate of it.
type scorer struct {
	// plan is nil for the logs' own cost, which has no weights.
	plan                       *certificate.Side
	planDensity, loggedDensity density
	// level is near the scores' mean, and is taken off them.
	level float64
	// robust is nil but for DR.
	robust *robustScore
}

// scorer weighs by the plan's stationary density over that of the logged z.
func (s *scanner) scorer(side *certificate.Side, robust bool) scorer {
	logged := model.FromGram(s.summary.Gram(s.Layout))
	if side == nil {
		return scorer{level: s.Cost.Expected(0, logged)}
	}
	size := side.Model.Size()
	logged = logged.Pick(linalg.Span(1, size))
	logged.Covariance = linalg.Scaled(float64(side.Samples)/float64(side.Samples-1), logged.Covariance)
	c := scorer{
		plan: side, level: side.Model.Value(side.Policy, s.Cost),
		planDensity: densityOf(side.StationaryPair(side.Policy).Unconditional(), size), loggedDensity: densityOf(logged.Unconditional(), size),
	}
	if robust {
		c.robust = robustScoreOf(side)
	}
	return c
}

// A robustScore is h(x') − E[h(x') | z] on the model, with h the plan's relative value. DR's score is that
// plus the model's J.
type robustScore struct {
	// value is h as a form in (1, x'), and expected takes y to the mean of (1, x').
	value, expected linalg.Matrix
	// noise is what the plant's noise adds to the mean of h.
	noise float64
}

func robustScoreOf(side *certificate.Side) *robustScore {
	l, policy := side.Model.Layout, side.Policy.Steady()
	plant := side.Model.Linear().At(0)
	afterActing := model.CloseLoop(l, plant, policy).RelativeValue(side.Problem.Cost.Form())
	value := linalg.Block(linalg.Sandwich(linalg.Transpose(model.Lift(policy, l.Acting()).Transition), afterActing), 0, 1+l.Observed())
	expected := linalg.Zeros(linalg.Rows(value), l.Size())
	expected.Set(0, 0, 1)
	linalg.Place(expected, 1, 0, plant.Over(l.Size()))
	return &robustScore{value: value, expected: expected, noise: linalg.TraceOf(linalg.Block(value, 1, linalg.Rows(value)), plant.Noise)}
}

// sum fills one side's part of a batch's table, from each transition's y, cost and (1, x').
func (c scorer) sum(scratch *linalg.Scratch, table []float64, y linalg.Columns, costs []float64, next linalg.Columns) {
	defer scratch.Release(scratch.Mark())
	weights, scores := y.At(0), scratch.Vector(y.Stride)
	if c.plan != nil {
		weights = scratch.Vector(y.Stride)
		clear(weights)
		addLogRatio(scratch, weights, c.planDensity, c.loggedDensity, y)
		exponentiate(weights, weights, y.At(0))
	}
	if c.robust == nil {
		vek.SubNumber_Into(scores, costs, c.level)
	} else {
		vek.Repeat_Into(scores, c.robust.noise, y.Stride)
		scratch.AddQuadratic(scores, c.robust.value, scratch.Mapped(c.robust.expected, y))
		vek.Neg_Inplace(scores)
		scratch.AddQuadratic(scores, c.robust.value, next)
	}
	vek.Mul_Inplace(scores, weights)
	copy(table, []float64{float64(y.Rows), vek.Sum(weights), vek.Sum(scores), vek.Dot(weights, weights), vek.Dot(weights, scores), vek.Dot(scores, scores)})
}

// batchSums holds, for each batch, sums of weights w and of scores s less an origin.
type batchSums struct {
	origin                     float64
	rows, w, ws, ww, wws, wwss [batches]float64
}

// sumsOfSide is the number of a batch's sums.
const sumsOfSide = 6

func batchSumsOf(tables evaluation.Sums, side int, origin float64) *batchSums {
	b := &batchSums{origin: origin}
	for k, table := range tables {
		if len(table) > 0 {
			t := table[side*sumsOfSide:]
			b.rows[k], b.w[k], b.ws[k], b.ww[k], b.wws[k], b.wwss[k] = t[0], t[1], t[2], t[3], t[4], t[5]
		}
	}
	return b
}

// reduce gives the weighted mean, each batch's mean influence on it, and Satterthwaite's
// degrees of freedom, which are few when a few batches carry the weights.
func (b *batchSums) reduce() (mean float64, influences []float64, freedom float64) {
	weight := floats.Sum(b.w[:])
	mean = floats.Sum(b.ws[:]) / weight
	var energies []float64
	for k, rows := range b.rows {
		if rows > 0 {
			influences = append(influences, (b.ws[k]-mean*b.w[k])/rows*floats.Sum(b.rows[:])/weight)
			energies = append(energies, b.wwss[k]-2*mean*b.wws[k]+mean*mean*b.ww[k])
		}
	}
	return mean + b.origin, influences, min(float64(len(influences)-1), max(1, samplesize.Effective(floats.Sum(energies), floats.Dot(energies, energies))))
}

// weighTransitions scans the log for MIS or DR. A nil side is the logs' own cost.
func (s *scanner) weighTransitions(ctx context.Context, sides [2]*certificate.Side, robust bool) (weighedPair, error) {
	scorers := [2]scorer{s.scorer(sides[0], robust), s.scorer(sides[1], robust)}
	tables, err := sumBlocks(ctx, func(p *pipeline) error { return s.eachTransition(ctx, batches, p) }, func(scratch *linalg.Scratch, l *block) {
		y, table := s.scaled(scratch, l, 0, s.Width()), l.sums.Table(l.table, len(scorers)*sumsOfSide)
		var next linalg.Columns
		if robust {
			next = s.scaled(scratch, l, 1, s.Observed())
		}
		costs := scratch.Vector(y.Stride)
		s.Cost.Over(scratch, costs, 0, y)
		for side, c := range scorers {
			c.sum(scratch, table[side*sumsOfSide:], y, costs, next)
		}
	})
	if err != nil {
		return weighedPair{}, err
	}
	sums := [2]*batchSums{batchSumsOf(tables, 0, scorers[0].level), batchSumsOf(tables, 1, scorers[1].level)}
	plan, planInfluences, freedom := sums[0].reduce()
	baseline, baselineInfluences, baselineFreedom := sums[1].reduce()
	if sides[1] != nil {
		freedom = min(freedom, baselineFreedom)
	}
	effective := func(b *batchSums) float64 { return samplesize.Effective(floats.Sum(b.w[:]), floats.Sum(b.ww[:])) }
	standardError := func(means []float64) float64 { return stat.StdErr(stat.StdDev(means, nil), float64(len(means))) }
	return weighedPair{
		plan: plan, baseline: baseline, freedom: freedom,
		planError:       standardError(planInfluences),
		differenceError: standardError(linalg.Minus(planInfluences, baselineInfluences)),
		effective:       [2]float64{effective(sums[0]), effective(sums[1])},
	}, nil
}
