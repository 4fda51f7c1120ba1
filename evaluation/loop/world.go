package loop

import (
	"math"
	"slices"
)

// dynamics moves laws of y through a plant: a linear one, or FQE's map on moments.
type dynamics interface {
	// next takes the law just after an action, at the given depth, to that just
	// before the next.
	next(l layout, law gaussian, depth int) gaussian
	// stationary is the law just after an action in the long run, if there is one.
	stationary(l layout, policy rule) (gaussian, bool)
}

// A linearPlant has a rule for x' at each depth, and its last holds from then on.
type linearPlant struct {
	// rules leave the next inputs at zero, so that a loop closed around them is the plant's own.
	rules []rule
	// drive is nil without inputs.
	drive *drive
}

func (p linearPlant) lasting() rule { return p.rules[len(p.rules)-1] }

// at is the rule at a depth, with the inputs moving too.
func (p linearPlant) at(depth int) rule {
	if depth = min(depth, len(p.rules)-1); p.drive != nil {
		return driven(p.rules[depth], p.drive.pushes[depth], p.drive.lagged[depth])
	}
	return p.rules[depth]
}

func (p linearPlant) next(l layout, law gaussian, depth int) gaussian {
	return law.and(p.at(depth)).pick(l.advancing())
}

func (p linearPlant) stationary(l layout, policy rule) (gaussian, bool) {
	if p.drive != nil {
		return p.drive.stationary(l, p.lasting(), policy)
	}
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

// linear is the world's plant, if that is linear.
func (w world) linear() linearPlant {
	plant, _ := w.plant.(linearPlant)
	return plant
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
	l, _ := w.seat(a.lasting())
	cohorts, acting := append([]cohort(nil), w.starts...), l.acting()
	for step := range w.horizon {
		for i, c := range cohorts {
			_, policy := l.seat(a.at(step, c.depth+step))
			from := acting
			if c.depth+step == 0 && l.history > 0 {
				// A first action is no change, so it stands in for the one before.
				from = slices.Clone(acting)
				copy(from[l.at(1, l.observed()):], gather(acting, l.actionsAt(0)))
			}
			cohorts[i].law = c.law.padded(l.full()).and(policy).pick(from)
		}
		law := mixture(cohorts)
		visit(step, law)
		if step >= w.history {
			cohorts = append(cohorts[:0], cohort{law: law, share: 1})
		}
		for i, c := range cohorts {
			cohorts[i].law = w.plant.next(l, c.law, c.depth+step)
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
	ok := w.follow(a, func(_ int, law gaussian) {
		moments = plus(moments, 1/float64(max(1, w.horizon)), block(law.moments(), 0, w.size()))
	})
	return moments, ok && allFinite(cells(moments))
}
