package loop

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// An episode is the rows of one stretch that a horizon is measured on.
type episode struct {
	// steps holds (1, z_t) for each step, and costs its cost.
	steps [][]float64
	costs []float64
	unit  int
	tick  int64
}

// eachEpisode shows every complete episode or window to visit, which must not keep it.
func (s *study) eachEpisode(ctx context.Context, visit func(*episode)) error {
	e := episode{steps: make([][]float64, s.horizon), costs: make([]float64, s.horizon)}
	cut, v := cutter{horizon: s.horizon}, s.view()
	return s.source.each(ctx, func(r *row) {
		step, ok := cut.next(r)
		if !ok {
			return
		}
		if step == 0 {
			e.unit, e.tick = r.unit, r.tick
		}
		e.steps[step] = v.present(e.steps[step], r)
		e.costs[step] = s.cost.at(step, e.steps[step])
		if step == s.horizon-1 {
			visit(&e)
		}
	})
}

// A perDecision sums, for each step, the episodes' weights W_t and their weighted costs.
type perDecision struct {
	// plan is nil for the logs' own cost.
	plan                       *weighted
	planDensity, loggerDensity density

	// weights belongs to the last episode weighed.
	weights           []float64
	weight, cost      []float64
	episodes, squares float64
}

func newPerDecision(w *weighted, horizon int) *perDecision {
	p := &perDecision{plan: w, weights: make([]float64, horizon), weight: make([]float64, horizon), cost: make([]float64, horizon)}
	floats.AddConst(1, p.weights)
	if w != nil {
		p.planDensity, p.loggerDensity = densityOf(w.smoothed.lasting().noise), densityOf(w.logger.lasting().noise)
	}
	return p
}

func (p *perDecision) weigh(e *episode) {
	if p.plan == nil {
		return
	}
	logWeight, logger, actionAt := 0.0, p.plan.logger.lasting(), 1+p.plan.world.observed()
	for step, y := range e.steps {
		logWeight += p.planDensity.log(p.plan.smoothed.at(step, 0), y[actionAt:], y) - p.loggerDensity.log(logger, y[actionAt:], y)
		p.weights[step] = math.Exp(logWeight)
	}
}

// add counts an episode so many times.
func (p *perDecision) add(e *episode, times float64) {
	p.weigh(e)
	for step, w := range p.weights {
		p.weight[step] += times * w
		p.cost[step] += times * w * e.costs[step]
	}
	last := p.weights[len(p.weights)-1]
	p.episodes, p.squares = p.episodes+times, p.squares+times*last*last
}

// value is Σ_t mean(W_t c_t), with each step's weights scaled to mean 1.
func (p *perDecision) value() float64 {
	value := 0.0
	for step, w := range p.weight {
		value += p.cost[step] / w
	}
	return value
}

// influence is the episode's share of the value's error, once every episode is added.
func (p *perDecision) influence(e *episode) float64 {
	p.weigh(e)
	influence := 0.0
	for step, w := range p.weights {
		influence += w / p.weight[step] * (e.costs[step] - p.cost[step]/p.weight[step])
	}
	return influence
}

// effective is the last step's (Σw)² / Σw².
func (p *perDecision) effective() float64 {
	return evaluation.EffectiveCount(p.weight[len(p.weight)-1], p.squares)
}

// weighEpisodes scans the log for PDIS, and again for its error. How that is read depends
// on what is independent: units, episodes, or only distant parts of one run. A nil side
// is the logs' own cost.
func (s *study) weighEpisodes(ctx context.Context, sides [2]*weighted) (weighedPair, error) {
	plan, baseline := newPerDecision(sides[0], s.horizon), newPerDecision(sides[1], s.horizon)
	if err := s.eachEpisode(ctx, func(e *episode) {
		plan.add(e, 1)
		baseline.add(e, 1)
	}); err != nil {
		return weighedPair{}, err
	}
	pair := weighedPair{plan: plan.value(), baseline: baseline.value(), effective: [2]float64{plan.effective(), baseline.effective()}}
	if s.summary.units > 1 {
		return s.bootstrap(ctx, pair)
	}
	own, paired := s.newSpread(), s.newSpread()
	err := s.eachEpisode(ctx, func(e *episode) {
		influence := plan.influence(e)
		own.add(e.tick, influence)
		paired.add(e.tick, influence-baseline.influence(e))
	})
	pair.planError, pair.freedom = own.standardError()
	pair.differenceError, _ = paired.standardError()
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
