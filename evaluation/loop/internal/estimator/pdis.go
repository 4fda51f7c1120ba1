package estimator

import (
	"context"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// byPDIS reads its error by what is independent: units, episodes, or only distant parts of one run.
func byPDIS(ctx context.Context, in Input) (Estimate, error) {
	return weigh(in, func(s *scanner, sides [2]*certificate.Side) (weighedPair, error) {
		if s.summary.Units > 1 {
			return s.bootstrap(ctx, sides, in.Resamples)
		}
		return s.weighEpisodes(ctx, sides)
	})
}

// PDISWords bounds the memory of PDIS, in words: its blocks of episodes, and the draws of its bootstrap. The plans
// have at most so many stages.
func PDISWords(l model.Layout, horizon, stages, resamples int) int {
	// A scratch that grows leaves its earlier room in use.
	block := 3 * max(episodeRows, linalg.Lanes*horizon) * (l.Width() + 6)
	stage := 64 + 2*l.Actions*l.Size()
	return blocksUnderWay*block + resamples*(4*horizon+16*sums.TableWords(l, 0)+2*stages*stage)
}

// longestOneScan is the longest horizon whose error is read in the same scan as its value. The
// sums for that grow with the horizon, or with its square.
const longestOneScan = 32

// The tables of a scan for PDIS: a perDecision for the plan and for the baseline, and then the variance's.
const firstVarianceTable = 2

// Episodes are a block's, as columns.
type episodes struct {
	// steps holds (1, z_t) for each step, and costs has a variable for each.
	steps []linalg.Columns
	costs linalg.Columns
}

func (s *scanner) episodesOf(scratch *linalg.Scratch, l *block) episodes {
	e := episodes{steps: make([]linalg.Columns, s.Horizon), costs: scratch.Columns(s.Horizon, len(l.places))}
	for step := range e.steps {
		e.steps[step] = s.scaled(scratch, l, step, s.Width())
		s.Cost.Over(scratch, e.costs.At(step), step, e.steps[step])
	}
	return e
}

// weigh writes each step's weight W_t, for the episodes that count. Without a plan, that is 1.
func (e episodes) weigh(scratch *linalg.Scratch, weights linalg.Columns, side *certificate.Side, times []float64) {
	if side == nil {
		for step := range e.steps {
			copy(weights.At(step), e.steps[0].At(0))
		}
		return
	}
	defer scratch.Release(scratch.Mark())
	logs, logger := scratch.Vector(weights.Stride), densityOf(side.Logger.Steady(), side.Model.Size())
	clear(logs)
	var plan density
	for step, y := range e.steps {
		if step < len(side.Policy.Stages) {
			plan = densityOf(side.Policy.At(step, 0), side.Model.Size())
		}
		addLogRatio(scratch, logs, plan, logger, y)
		exponentiate(weights.At(step), logs, times)
	}
}

// A perDecision is Σ W_t for each step, then Σ W_t c_t for each, and last Σ W² of the last step.
type perDecision []float64

func perDecisionIn(sums *evaluation.Sums, side, horizon int) perDecision {
	return sums.Table(side, 2*horizon+1)
}

func (p perDecision) weights() []float64 { return p[:len(p)/2] }

// add counts each episode so many times.
func (p perDecision) add(scratch *linalg.Scratch, weights, costs linalg.Columns, times []float64) {
	defer scratch.Release(scratch.Mark())
	horizon, counted := len(p.weights()), scratch.Vector(weights.Stride)
	for step := range horizon {
		vek.Mul_Into(counted, weights.At(step), times)
		p[step] += vek.Sum(counted)
		p[horizon+step] += vek.Dot(counted, costs.At(step))
	}
	p[2*horizon] += vek.Dot(counted, weights.At(horizon-1))
}

// means is mean(W_t c_t) for each step, with its weights scaled to mean 1.
func (p perDecision) means() []float64 {
	return vek.Div(p[len(p.weights()):len(p)-1], p.weights())
}

func (p perDecision) value() float64 { return floats.Sum(p.means()) }

// effective is the last step's (Σw)² / Σw².
func (p perDecision) effective() float64 {
	return samplesize.Effective(p.weights()[len(p.weights())-1], p[len(p)-1])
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
func (s *scanner) sumEpisodes(ctx context.Context, sides [2]*certificate.Side, levels [2][]float64, by variance, addTerms func(*linalg.Scratch, *block, linalg.Columns)) (evaluation.Sums, error) {
	return sumBlocks(ctx, func(p *pipeline) error { return s.eachEpisode(ctx, by.table, p) }, func(scratch *linalg.Scratch, l *block) {
		e, terms := s.episodesOf(scratch, l), scratch.Columns(4*s.Horizon, len(l.places))
		for side, w := range sides {
			weights := terms.Part(2*side*s.Horizon, (2*side+1)*s.Horizon)
			e.weigh(scratch, weights, w, e.steps[0].At(0))
			perDecisionIn(&l.sums, side, s.Horizon).add(scratch, weights, e.costs, e.steps[0].At(0))
			for step, level := range levels[side] {
				vek.Mul_Inplace(vek.SubNumber_Into(terms.At((2*side+1)*s.Horizon+step), e.costs.At(step), level), weights.At(step))
			}
		}
		vek.Sub_Inplace(terms.Part(2*s.Horizon, 4*s.Horizon).Values, terms.Part(0, 2*s.Horizon).Values)
		addTerms(scratch, l, terms)
	})
}

// weighEpisodes scans the log of at most one unit for PDIS. A nil side is the logs' own cost.
//
// The influences depend on the value, so the first scan sums their terms. Where those are too many, or
// cancel, a second scan sums the influences themselves.
func (s *scanner) weighEpisodes(ctx context.Context, sides [2]*certificate.Side) (weighedPair, error) {
	by, usual := newVariance(s.summary, s.Horizon), slices.Repeat([]float64{fit.MeanLoggedCost(fit.WholeEvidence(s.Problem, s.summary)) / float64(s.Horizon)}, s.Horizon)
	levels, addTerms := [2][]float64{usual, usual}, by.sum
	if s.Horizon > longestOneScan {
		addTerms = func(*linalg.Scratch, *block, linalg.Columns) {}
	}
	sums, err := s.sumEpisodes(ctx, sides, levels, by, addTerms)
	if err != nil {
		return weighedPair{}, err
	}
	plan, baseline := perDecisionIn(&sums, 0, s.Horizon), perDecisionIn(&sums, 1, s.Horizon)
	pair := pairOf(plan, baseline)
	// influences has a row for the plan and one for the difference.
	influences := func() linalg.Matrix {
		own, other := plan.influence(levels[0]), baseline.influence(levels[1])
		return linalg.FromRows([][]float64{own, slices.Concat(linalg.Minus(own, other), vek.Neg(other))}, 2, 4*s.Horizon)
	}
	read := func(weights linalg.Matrix) {
		pair.planError, pair.freedom = by.standardError(sums, weights.RawRowView(0))
		pair.differenceError, _ = by.standardError(sums, weights.RawRowView(1))
	}
	if s.Horizon <= longestOneScan {
		if read(influences()); linalg.Finite(pair.planError + pair.differenceError) {
			return pair, nil
		}
	}
	levels = [2][]float64{plan.means(), baseline.means()}
	exact := influences()
	sums, err = s.sumEpisodes(ctx, sides, levels, by, func(scratch *linalg.Scratch, l *block, terms linalg.Columns) {
		by.sum(scratch, l, scratch.Mapped(exact, terms))
	})
	if err == nil {
		read(linalg.Identity(2))
	}
	return pair, err
}
