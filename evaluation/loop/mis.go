package loop

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation"
)

// batches is the number of contiguous batches whose means give MIS and DR their interval.
const batches = 40

// A scorer gives a transition's weight and its score: the cost, or DR's stand-in for it.
type scorer func(y, next []float64) (weight, score float64)

// scorer weighs by the plan's stationary density over that of the logged z. Without a
// plan it gives the logs' own cost.
func (s *study) scorer(w *weighted) scorer {
	if w == nil {
		return func(y, _ []float64) (float64, float64) { return 1, s.cost.at(0, y) }
	}
	l := w.world.layout
	logged := lawOf(s.view().withHistory(0).gram(s.summary.total, allRows, maxLags)).pick(span(1, l.size()))
	logged.covariance = scaled(float64(w.samples)/float64(w.samples-1), logged.covariance)
	planLaw, loggedLaw := w.stationaryPair(w.smoothed).asRule(), logged.asRule()
	planDensity, loggedDensity := densityOf(planLaw.noise), densityOf(loggedLaw.noise)
	score := func(y, _ []float64) float64 { return s.cost.at(0, y) }
	if w.method == DR {
		score = w.robustScore()
	}
	return func(y, next []float64) (float64, float64) {
		return math.Exp(planDensity.log(planLaw, y[1:], y) - loggedDensity.log(loggedLaw, y[1:], y)), score(y, next)
	}
}

// robustScore is J + h(x') − E[h(x') | z], all on the model, with h the plan's relative value.
func (w *weighted) robustScore() func(y, next []float64) float64 {
	l, policy := w.world.layout, w.smoothed.lasting()
	plant := w.world.linear().at(0)
	afterActing := closeLoop(l, plant, policy).relativeValue(w.task.cost.form())
	value := block(sandwich(transpose(lift(policy, l.acting()).transition), afterActing), 0, 1+l.observed())
	level := w.world.value(w.smoothed, w.task.cost) - traceOf(block(value, 1, order(value)), plant.noise)
	seen, expected := make([]float64, order(value)), make([]float64, order(value))
	seen[0], expected[0] = 1, 1
	return func(y, next []float64) float64 {
		copy(seen[1:], next)
		plant.predict(expected[1:], y)
		return level + quadratic(value, seen) - quadratic(value, expected)
	}
}

// batchSums holds, for each batch, sums of weights w and of scores s less an origin.
type batchSums struct {
	origin                     float64
	rows, w, ws, ww, wws, wwss [batches]float64
}

func (b *batchSums) add(batch int, w, s float64) {
	if b.rows[0] == 0 {
		b.origin = s
	}
	s -= b.origin
	b.rows[batch]++
	b.w[batch] += w
	b.ws[batch] += w * s
	b.ww[batch] += w * w
	b.wws[batch] += w * w * s
	b.wwss[batch] += w * w * s * s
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
	var (
		scorers = [2]scorer{s.scorer(sides[0]), s.scorer(sides[1])}
		sums    [2]batchSums
		v, seen = s.view(), 0
		y       []float64
	)
	err := s.source.each(ctx, func(r *row) {
		if r.depth > 0 {
			for side, score := range scorers {
				weight, value := score(y, r.values[:v.seen.observed()])
				sums[side].add(min(seen*batches/s.summary.transitions, batches-1), weight, value)
			}
			seen++
		}
		y = v.present(y, r)
	})
	if err != nil {
		return weighedPair{}, err
	}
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
		effective:       [2]float64{effective(&sums[0]), effective(&sums[1])},
	}, nil
}
