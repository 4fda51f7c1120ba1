package loop

import (
	"context"
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// longestOneScan is the longest horizon whose error is read in the same scan as its value. The
// sums for that grow with the horizon, or with its square.
const longestOneScan = 32

// The tables of a scan for PDIS: a perDecision for the plan and for the baseline, and then the spread's.
const firstSpreadTable = 2

// Episodes are a load's, as columns.
type episodes struct {
	// steps holds (1, z_t) for each step, and costs has a variable for each.
	steps []sheet
	costs sheet
}

func (s *study) episodesOf(room *scratch, l *load) episodes {
	e := episodes{steps: make([]sheet, s.horizon), costs: room.sheet(s.horizon, len(l.places))}
	for step := range e.steps {
		e.steps[step] = s.framed(room, l, step, s.width())
		s.cost.over(room, e.costs.at(step), step, e.steps[step])
	}
	return e
}

// weigh writes each step's weight W_t, for the episodes that count. Without a plan, that is 1.
func (e episodes) weigh(room *scratch, weights sheet, w *weighted, times []float64) {
	if w == nil {
		for step := range e.steps {
			copy(weights.at(step), e.steps[0].at(0))
		}
		return
	}
	defer room.release(room.mark())
	logs, logger := room.blank(weights.stride), densityOf(w.logger.lasting(), w.world.size())
	clear(logs)
	var plan density
	for step, y := range e.steps {
		if step < len(w.smoothed.rules) {
			plan = densityOf(w.smoothed.at(step, 0), w.world.size())
		}
		room.addLogRatio(logs, plan, logger, y)
		exponentiate(weights.at(step), logs, times)
	}
}

// A perDecision is Σ W_t for each step, then Σ W_t c_t for each, and last Σ W² of the last step.
type perDecision []float64

func perDecisionIn(sums *evaluation.Sums, side, horizon int) perDecision {
	return sums.Table(side, 2*horizon+1)
}

func (p perDecision) weights() []float64 { return p[:len(p)/2] }

// add counts each episode so many times.
func (p perDecision) add(room *scratch, weights, costs sheet, times []float64) {
	defer room.release(room.mark())
	horizon, counted := len(p.weights()), room.blank(weights.stride)
	for step := range horizon {
		vek.Mul_Into(counted, weights.at(step), times)
		p[step] += vek.Sum(counted)
		p[horizon+step] += vek.Dot(counted, costs.at(step))
	}
	p[2*horizon] += vek.Dot(counted, weights.at(horizon-1))
}

// means is mean(W_t c_t) for each step, with its weights scaled to mean 1.
func (p perDecision) means() []float64 {
	return vek.Div(p[len(p.weights()):len(p)-1], p.weights())
}

func (p perDecision) value() float64 { return floats.Sum(p.means()) }

// effective is the last step's (Σw)² / Σw².
func (p perDecision) effective() float64 {
	return evaluation.EffectiveCount(p.weights()[len(p.weights())-1], p[len(p)-1])
}

// influence weighs an episode's terms W_t and W_t (c_t − level_t) into its share of the value's error.
func (p perDecision) influence(levels []float64) []float64 {
	shares := vek.Inv(p.weights())
	return slices.Concat(vek.Mul(vek.Sub(levels, p.means()), shares), shares)
}

// pairOf is the pair's values, without their errors.
func pairOf(plan, baseline perDecision) weighedPair {
	return weighedPair{plan: plan.value(), baseline: baseline.value(), effective: [2]float64{plan.effective(), baseline.effective()}}
}

// sumEpisodes scans the log for both sides' perDecision, and shows spreadOut the plan's terms, and
// then the baseline's less the plan's, so that what the two share need not cancel later.
func (s *study) sumEpisodes(ctx context.Context, sides [2]*weighted, levels [2][]float64, by spread, spreadOut func(*scratch, *load, sheet)) (evaluation.Sums, error) {
	return sumLoads(func(next handover) error { return s.loadEpisodes(ctx, by.table, next) }, func(room *scratch, l *load) {
		e, terms := s.episodesOf(room, l), room.sheet(4*s.horizon, len(l.places))
		for side, w := range sides {
			weights := terms.part(2*side*s.horizon, (2*side+1)*s.horizon)
			e.weigh(room, weights, w, e.steps[0].at(0))
			perDecisionIn(&l.sums, side, s.horizon).add(room, weights, e.costs, e.steps[0].at(0))
			for step, level := range levels[side] {
				vek.Mul_Inplace(vek.SubNumber_Into(terms.at((2*side+1)*s.horizon+step), e.costs.at(step), level), weights.at(step))
			}
		}
		vek.Sub_Inplace(terms.part(2*s.horizon, 4*s.horizon).values, terms.part(0, 2*s.horizon).values)
		spreadOut(room, l, terms)
	})
}

// weighEpisodes scans the log for PDIS. How its error is read depends on what is independent:
// units, episodes, or only distant parts of one run. A nil side is the logs' own cost.
//
// The influences depend on the value, so the first scan sums their terms. Where those are too many, or
// cancel, a second scan sums the influences themselves.
func (s *study) weighEpisodes(ctx context.Context, sides [2]*weighted) (weighedPair, error) {
	if s.summary.units > 1 {
		return s.bootstrap(ctx, sides)
	}
	by, usual := s.newSpread(), slices.Repeat([]float64{meanLoggedCost(s.whole()) / float64(s.horizon)}, s.horizon)
	levels, spreadOut := [2][]float64{usual, usual}, by.sum
	if s.horizon > longestOneScan {
		spreadOut = func(*scratch, *load, sheet) {}
	}
	sums, err := s.sumEpisodes(ctx, sides, levels, by, spreadOut)
	if err != nil {
		return weighedPair{}, err
	}
	plan, baseline := perDecisionIn(&sums, 0, s.horizon), perDecisionIn(&sums, 1, s.horizon)
	pair := pairOf(plan, baseline)
	// influences has a row for the plan and one for the difference.
	influences := func() matrix {
		own, other := plan.influence(levels[0]), baseline.influence(levels[1])
		return dense([][]float64{own, slices.Concat(minus(own, other), vek.Neg(other))}, 2, 4*s.horizon)
	}
	read := func(weights matrix) {
		pair.planError, pair.freedom = by.standardError(sums, weights.RawRowView(0))
		pair.differenceError, _ = by.standardError(sums, weights.RawRowView(1))
	}
	if s.horizon <= longestOneScan {
		if read(influences()); finite(pair.planError + pair.differenceError) {
			return pair, nil
		}
	}
	levels = [2][]float64{plan.means(), baseline.means()}
	exact := influences()
	sums, err = s.sumEpisodes(ctx, sides, levels, by, func(room *scratch, l *load, terms sheet) { by.sum(room, l, room.mapped(exact, terms)) })
	if err == nil {
		read(identity(2))
	}
	return pair, err
}

// normalisationBias is −Σ_t E_b[W_t²] (E*_t[c_t] − J_t) / n, where E*_t is under the logger's
// law tilted by W_t² and J_t is the plan's expected cost at the step.
func (w *weighted) normalisationBias() float64 {
	cost, planned, bias := w.task.cost, make([]float64, w.world.horizon), 0.0
	w.world.follow(w.smoothed, func(step int, law gaussian) { planned[step] = cost.expected(step, law) })
	w.tilt(w.smoothed, 2, func(step int, logMoment float64, law gaussian) {
		bias -= math.Exp(logMoment) * (cost.expected(step, law) - planned[step]) / float64(w.samples)
	})
	return bias
}
