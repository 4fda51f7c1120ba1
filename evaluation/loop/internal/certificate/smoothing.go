package certificate

import (
	"math"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A weighting is a weighted method on a model whose shared conditions hold.
type weighting struct {
	system
	method  Method
	Samples int
}

func (s system) weighting(method Method, samples int) weighting {
	return weighting{system: s, method: method, Samples: samples}
}

// widestSmoothing is the τ at which room − τ² perVariance stops being definite, or 0.
func widestSmoothing(room, perVariance linalg.Matrix) float64 {
	c := linalg.Factorise(room)
	if !c.Definite() {
		return 0
	}
	white, _ := c.Whiten(perVariance)
	_, greatest := linalg.Eigenvalues(white)
	return 1 / math.Sqrt(greatest)
}

// correction is what smoothing adds to the plan's cost on the model: τ² β.
func (w weighting) correction(plan model.Policy, tau float64) float64 {
	if tau == 0 {
		return 0
	}
	return w.Model.Value(w.Problem.Smoothed(plan, tau), w.Problem.Cost) - w.Model.Value(plan, w.Problem.Cost)
}

// judge is the part of the certificate that decides.
func (w weighting) judge(plan model.Policy, tau float64) Certificate {
	if w.method.Basis == TrajectoryWeights {
		return w.pdisCertificate(w.Problem.Smoothed(plan, tau))
	}
	return w.stationaryCertificate(w.Problem.Smoothed(plan, tau))
}

// certificate is the whole certificate at a given smoothing.
func (w weighting) certificate(plan model.Policy, tau float64) Certificate {
	c, smoothed := w.judge(plan, tau), w.Problem.Smoothed(plan, tau)
	c.OneStepMargin = w.oneStepMargin(smoothed)
	if w.method.Basis == TrajectoryWeights {
		c.CIReliable = new(linalg.Finite(w.tilt(smoothed, 4, nil)[w.Model.Horizon-1]))
	}
	if tau > 0 {
		c.Smoothing = &tau
		if limit := w.limit(plan); limit > 0 {
			c.SmoothingLimit = &limit
		}
	}
	return c
}

func (w weighting) limit(plan model.Policy) float64 {
	if w.method.Basis == TrajectoryWeights {
		return w.pdisLimit(plan)
	}
	return w.stationaryLimit(plan)
}

// mostEffective certifies at the smoothing that leaves the most effective samples.
func (w weighting) mostEffective(plan model.Policy) Certificate {
	return w.certificate(plan, w.smoothing(plan, func(_ float64, c Certificate) float64 { return c.LogSecondMoment }))
}

// leastError is the smoothing, among those certified, with the least predicted mean
// squared error: (ModelError τ² β)² + variance / n.
func (w weighting) leastError(plan model.Policy) float64 {
	p := w.Problem
	value, perVariance := w.Model.Value(plan, p.Cost), 0.0
	return w.smoothing(plan, func(tau float64, c Certificate) float64 {
		if perVariance == 0 {
			perVariance = w.correction(plan, tau) / (tau * tau)
		}
		correction := perVariance * tau * tau
		variance := math.Expm1(c.LogSecondMoment) * (value + correction) * (value + correction)
		if w.method.Basis != TrajectoryWeights {
			variance = w.stationaryVariance(p.Smoothed(plan, tau), c.LogSecondMoment)
		}
		bias := w.options.ModelError * correction
		return bias*bias + variance/float64(w.Samples)
	})
}

// smoothing is the stated τ, or 0 for a plan with a density, or else the certified τ of
// least loss. If none is certified, it is the one that comes nearest.
func (w weighting) smoothing(plan model.Policy, loss func(tau float64, c Certificate) float64) float64 {
	if stated := w.options.Smoothing; stated != nil {
		return *stated
	}
	limit := w.limit(plan)
	if plan.Dithers(w.Model.Actions) || !(limit > 0) {
		return 0
	}
	return minimise(limit, func(tau float64) rank {
		switch c := w.judge(plan, tau); {
		case c.Certified():
			return rank{0, loss(tau, c)}
		case linalg.Finite(c.LogSecondMoment):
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
