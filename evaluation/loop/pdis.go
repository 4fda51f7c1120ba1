package loop

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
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
	// plan has one log density for each of the plan's rules. It is nil for the logs' own cost.
	plan   []func(action, y []float64) float64
	logger func(action, y []float64) float64
	// actionAt is where the actions begin in y.
	actionAt int

	// weights belongs to the last episode weighed.
	weights           []float64
	weight, cost      []float64
	episodes, squares float64
}

func newPerDecision(w *weighted, horizon int) *perDecision {
	p := &perDecision{weights: make([]float64, horizon), weight: make([]float64, horizon), cost: make([]float64, horizon)}
	floats.AddConst(1, p.weights)
	if w != nil {
		p.logger, p.actionAt = w.logger.lasting().logDensity(), w.world.actionsNow()[0]
		for _, r := range w.smoothed.rules {
			p.plan = append(p.plan, r.logDensity())
		}
	}
	return p
}

func (p *perDecision) weigh(e *episode) {
	if p.plan == nil {
		return
	}
	logWeight := 0.0
	for step, y := range e.steps {
		logWeight += p.plan[min(step, len(p.plan)-1)](y[p.actionAt:], y) - p.logger(y[p.actionAt:], y)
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

// weighEpisodes scans the log for PDIS, once for the value and once for the episodes'
// influences on it. A nil side is the logs' own cost.
func (s *study) weighEpisodes(ctx context.Context, sides [2]*weighted) (weighedPair, error) {
	plan, baseline := newPerDecision(sides[0], s.horizon), newPerDecision(sides[1], s.horizon)
	if err := s.eachEpisode(ctx, func(e *episode) {
		plan.add(e, 1)
		baseline.add(e, 1)
	}); err != nil {
		return weighedPair{}, err
	}
	var planSquares, differenceSquares float64
	err := s.eachEpisode(ctx, func(e *episode) {
		own := plan.influence(e)
		paired := own - baseline.influence(e)
		planSquares, differenceSquares = planSquares+own*own, differenceSquares+paired*paired
	})
	unbiased := plan.episodes / (plan.episodes - 1)
	return weighedPair{
		plan: plan.value(), baseline: baseline.value(), freedom: math.Inf(1),
		planError: math.Sqrt(unbiased * planSquares), differenceError: math.Sqrt(unbiased * differenceSquares),
		effective: effectiveCount(plan.weight[s.horizon-1], plan.squares),
	}, err
}
