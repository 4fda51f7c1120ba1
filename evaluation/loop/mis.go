package loop

import (
	"context"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation"
)

// batches is the number of contiguous batches whose means give MIS and DR their interval.
const batches = 40

// A scorer gives transitions their weights and their scores: the cost, or DR's stand-in for it.
type scorer struct {
	// plan is nil for the logs' own cost, which has no weights.
	plan                       *weighted
	planDensity, loggedDensity density
	// level is near the scores' mean, and is taken off them.
	level float64
	// robust is nil but for DR.
	robust *robustScore
}

// scorer weighs by the plan's stationary density over that of the logged z.
func (s *study) scorer(w *weighted) scorer {
	logged := lawOf(s.view().withHistory(0).gram(s.summary.total, allRows, maxLags))
	if w == nil {
		return scorer{level: s.cost.expected(0, logged)}
	}
	size := w.world.size()
	logged = logged.pick(span(1, size))
	logged.covariance = scaled(float64(w.samples)/float64(w.samples-1), logged.covariance)
	c := scorer{
		plan: w, level: w.world.value(w.smoothed, s.cost),
		planDensity: densityOf(w.stationaryPair(w.smoothed).asRule(), size), loggedDensity: densityOf(logged.asRule(), size),
	}
	if w.method == DR {
		c.robust = w.robustScore()
	}
	return c
}

// A robustScore is h(x') − E[h(x') | z] on the model, with h the plan's relative value. DR's score is that
// plus the model's J.
type robustScore struct {
	// value is h as a form in (1, x'), and expected takes y to the mean of (1, x').
	value, expected matrix
	// noise is what the plant's noise adds to the mean of h.
	noise float64
}

func (w *weighted) robustScore() *robustScore {
	l, policy := w.world.layout, w.smoothed.lasting()
	plant := w.world.linear().at(0)
	afterActing := closeLoop(l, plant, policy).relativeValue(w.task.cost.form())
	value := block(sandwich(transpose(lift(policy, l.acting()).transition), afterActing), 0, 1+l.observed())
	expected := zeros(order(value), l.size())
	expected.Set(0, 0, 1)
	place(expected, 1, 0, plant.over(l.size()))
	return &robustScore{value: value, expected: expected, noise: traceOf(block(value, 1, order(value)), plant.noise)}
}

// sum fills one side's part of a batch's table, from each transition's y, cost and (1, x').
func (c scorer) sum(room *scratch, table []float64, y sheet, costs []float64, next sheet) {
	defer room.release(room.mark())
	weights, scores := y.at(0), room.blank(y.stride)
	if c.plan != nil {
		weights = room.blank(y.stride)
		clear(weights)
		room.addLogRatio(weights, c.planDensity, c.loggedDensity, y)
		exponentiate(weights, weights, y.at(0))
	}
	if c.robust == nil {
		vek.SubNumber_Into(scores, costs, c.level)
	} else {
		vek.Repeat_Into(scores, c.robust.noise, y.stride)
		room.addQuadratic(scores, c.robust.value, room.mapped(c.robust.expected, y))
		vek.Neg_Inplace(scores)
		room.addQuadratic(scores, c.robust.value, next)
	}
	vek.Mul_Inplace(scores, weights)
	copy(table, []float64{float64(y.rows), vek.Sum(weights), vek.Sum(scores), vek.Dot(weights, weights), vek.Dot(weights, scores), vek.Dot(scores, scores)})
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
	return mean + b.origin, influences, min(float64(len(influences)-1), max(1, evaluation.EffectiveCount(floats.Sum(energies), floats.Dot(energies, energies))))
}

// weighTransitions scans the log for MIS or DR. A nil side is the logs' own cost.
func (s *study) weighTransitions(ctx context.Context, sides [2]*weighted) (weighedPair, error) {
	scorers := [2]scorer{s.scorer(sides[0]), s.scorer(sides[1])}
	tables, err := sumLoads(func(next handover) error { return s.loadTransitions(ctx, batches, next) }, func(room *scratch, l *load) {
		y, table := s.framed(room, l, 0, s.width()), l.sums.Table(l.table, len(scorers)*sumsOfSide)
		var next sheet
		if scorers[0].robust != nil {
			next = s.framed(room, l, 1, s.observed())
		}
		costs := room.blank(y.stride)
		s.cost.over(room, costs, 0, y)
		for side, c := range scorers {
			c.sum(room, table[side*sumsOfSide:], y, costs, next)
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
	effective := func(b *batchSums) float64 { return evaluation.EffectiveCount(floats.Sum(b.w[:]), floats.Sum(b.ww[:])) }
	standardError := func(means []float64) float64 { return stat.StdErr(stat.StdDev(means, nil), float64(len(means))) }
	return weighedPair{
		plan: plan, baseline: baseline, freedom: freedom,
		planError:       standardError(planInfluences),
		differenceError: standardError(minus(planInfluences, baselineInfluences)),
		effective:       [2]float64{effective(sums[0]), effective(sums[1])},
	}, nil
}
