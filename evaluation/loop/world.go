package loop

import "math"

// dynamics moves laws of y through a plant: a linear one, or FQE's map on moments.
type dynamics interface {
	// next takes the law just after an action, at the given depth, to that just
	// before the next.
	next(l layout, law gaussian, depth int) gaussian
	// stationary is the law just after an action in the long run, if there is one.
	stationary(l layout, policy rule) (gaussian, bool)
}

// A linearPlant has a rule for x' at each depth, and its last holds from then on.
type linearPlant []rule

func (p linearPlant) lasting() rule { return p[len(p)-1] }

func (p linearPlant) next(l layout, law gaussian, depth int) gaussian {
	return law.and(p[min(depth, len(p)-1)]).pick(l.advancing())
}

func (p linearPlant) stationary(l layout, policy rule) (gaussian, bool) {
	return closeLoop(l, p.lasting(), policy).stationary()
}

// A cohort is the episodes that start with the same depth.
type cohort struct {
	law   gaussian
	depth int
	share float64
}

// A world is a plant and, with a horizon, where its episodes start.
type world struct {
	layout
	plant   dynamics
	horizon int
	starts  []cohort
}

// follow shows visit the law of y just after each step's action or, without a
// horizon, the stationary law alone. It reports false if there is none.
func (w world) follow(a actor, visit func(step int, law gaussian)) bool {
	if w.horizon == 0 {
		law, ok := w.plant.stationary(w.layout, a.lasting())
		if ok {
			visit(0, law)
		}
		return ok
	}
	cohorts, acting := append([]cohort(nil), w.starts...), w.acting()
	for step := range w.horizon {
		for i, c := range cohorts {
			cohorts[i].law = c.law.and(a.at(step, c.depth+step)).pick(acting)
		}
		law := mixture(cohorts)
		visit(step, law)
		if step >= w.history {
			cohorts = append(cohorts[:0], cohort{law: law, share: 1})
		}
		for i, c := range cohorts {
			cohorts[i].law = w.plant.next(w.layout, c.law, c.depth+step)
		}
	}
	return true
}

// mixture has the mean and covariance of the cohorts together.
func mixture(cohorts []cohort) gaussian {
	if len(cohorts) == 1 {
		return cohorts[0].law
	}
	moments := scaled(0, cohorts[0].law.covariance)
	for _, c := range cohorts {
		moments = plus(moments, c.share, c.law.moments())
	}
	return lawOf(moments)
}

// value is the actor's average cost a step, or its cost over the horizon. It is NaN
// if the loop has none.
func (w world) value(a actor, cost stepCost) float64 {
	total := 0.0
	if !w.follow(a, func(step int, law gaussian) { total += cost.expected(step, law) }) || !finite(total) {
		return math.NaN()
	}
	return total
}

// pooled is the second moments of y over all the actor's steps, if it has them.
func (w world) pooled(a actor) (matrix, bool) {
	moments := zeros(w.size(), w.size())
	ok := w.follow(a, func(_ int, law gaussian) { moments = plus(moments, 1/float64(max(1, w.horizon)), law.moments()) })
	return moments, ok && allFinite(cells(moments))
}
