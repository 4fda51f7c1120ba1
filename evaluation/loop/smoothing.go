package loop

import (
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A weighing is a weighted method on a model whose shared conditions hold.
type weighing struct {
	model
	method  Method
	samples int
}

func (m model) weighing(method Method, samples int) weighing {
	return weighing{model: m, method: method, samples: samples}
}

// unitDither is the identity covariance of the actions, in the frame.
func (t *task) unitDither() matrix {
	return rescaled(identity(t.actions), t.actionFrame().perUnit())
}

// smoothed adds τ² I to the plan's covariance.
func (t *task) smoothed(plan actor, tau float64) actor {
	noise := plus(plan.lasting().noise, tau*tau, t.unitDither())
	return plan.withNoise(noise)
}

// widestSmoothing is the τ at which room − τ² perVariance stops being definite, or 0.
func widestSmoothing(room, perVariance matrix) float64 {
	f := factorise(room)
	if !f.definite() {
		return 0
	}
	white, _ := f.whiten(perVariance)
	_, greatest := eigenvalues(white)
	return 1 / math.Sqrt(greatest)
}

func noDensity() *evaluation.Refusal {
	return infiniteVariance("The plan has no density to weigh by, and no smoothing gives it one with finite variance.",
		"Leave smoothing unset, or use the method Auto, which needs no weights.")
}

// correction is what smoothing adds to the plan's cost on the model: τ² β.
func (w weighing) correction(plan actor, tau float64) float64 {
	if tau == 0 {
		return 0
	}
	return w.world.value(w.task.smoothed(plan, tau), w.task.cost) - w.world.value(plan, w.task.cost)
}

// judge is the part of the certificate that decides.
func (w weighing) judge(plan actor, tau float64) Certificate {
	if w.method == PDIS {
		return w.pdisCertificate(w.task.smoothed(plan, tau))
	}
	return w.stationaryCertificate(w.task.smoothed(plan, tau))
}

// certificate is the whole certificate at a given smoothing.
func (w weighing) certificate(plan actor, tau float64) Certificate {
	c, smoothed := w.judge(plan, tau), w.task.smoothed(plan, tau)
	c.OneStepMargin = w.oneStepMargin(smoothed)
	if w.method == PDIS {
		c.CIReliable = new(finite(w.tilt(smoothed, 4, nil)[w.world.horizon-1]))
	}
	if tau > 0 {
		c.Smoothing = &tau
		if limit := w.limit(plan); limit > 0 {
			c.SmoothingLimit = &limit
		}
	}
	return c
}

func (w weighing) limit(plan actor) float64 {
	if w.method == PDIS {
		return w.pdisLimit(plan)
	}
	return w.stationaryLimit(plan)
}

// mostEffective certifies at the smoothing that leaves the most effective samples.
func (w weighing) mostEffective(plan actor) Certificate {
	return w.certificate(plan, w.smoothing(plan, func(_ float64, c Certificate) float64 { return c.LogSecondMoment }))
}

// leastError is the smoothing, among those certified, with the least predicted mean
// squared error: (modelError τ² β)² + variance / n.
func (w weighing) leastError(plan actor) float64 {
	t := w.task
	value, perVariance := w.world.value(plan, t.cost), 0.0
	return w.smoothing(plan, func(tau float64, c Certificate) float64 {
		if perVariance == 0 {
			perVariance = w.correction(plan, tau) / (tau * tau)
		}
		correction := perVariance * tau * tau
		variance := math.Expm1(c.LogSecondMoment) * (value + correction) * (value + correction)
		if w.method != PDIS {
			variance = w.stationaryVariance(t.smoothed(plan, tau), c.LogSecondMoment)
		}
		bias := t.modelError * correction
		return bias*bias + variance/float64(w.samples)
	})
}

// smoothing is the stated τ, or 0 for a plan with a density, or else the certified τ of
// least loss. If none is certified, it is the one that comes nearest.
func (w weighing) smoothing(plan actor, loss func(tau float64, c Certificate) float64) float64 {
	if stated := w.task.problem.Smoothing; stated != nil {
		return *stated
	}
	limit := w.limit(plan)
	if plan.dithers(w.world.actions) || !(limit > 0) {
		return 0
	}
	return minimise(limit, func(tau float64) rank {
		switch c := w.judge(plan, tau); {
		case c.Certified():
			return rank{0, loss(tau, c)}
		case finite(c.LogSecondMoment):
			return rank{1, c.LogSecondMoment}
		case c.CertifiedHorizon != nil && *c.CertifiedHorizon > 0:
			return rank{2, -float64(*c.CertifiedHorizon)}
		default:
			return rank{3, tau}
		}
	})
}

// A rank orders candidates by class, and within a class by loss.
type rank struct {
	class int
	loss  float64
}

func (r rank) before(other rank) bool {
	return r.class < other.class || r.class == other.class && r.loss < other.loss
}

// minimise searches (0, limit) on a geometric grid, then halves the grid's step
// around the best point. The ranks need not be smooth.
func minimise(limit float64, at func(float64) rank) float64 {
	const points, halvings = 10, 8
	best, bestRank, ratio := 0.0, rank{class: math.MaxInt}, 2.0
	try := func(x float64) {
		if x < limit {
			if r := at(x); r.before(bestRank) {
				best, bestRank = x, r
			}
		}
	}
	for i := range points {
		try(limit * math.Pow(ratio, -float64(i)-0.5))
	}
	for range halvings {
		centre := best
		ratio = math.Sqrt(ratio)
		try(centre / ratio)
		try(centre * ratio)
	}
	return best
}
