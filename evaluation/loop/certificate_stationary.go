package loop

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// stationaryPair is the actor's stationary law of z. Its loop must be stable.
func (w weighing) stationaryPair(a actor) gaussian {
	law, _ := w.world.plant.stationary(w.world.layout, a.lasting())
	return law.pick(span(1, w.world.size()))
}

// blend is G = α Σ_b + (1 − α) Σ_π.
func blend(logger, plan gaussian, alpha float64) matrix {
	return plus(scaled(alpha, logger.covariance), 1-alpha, plan.covariance)
}

// stationaryLogMoment is log E_b[(π/b)^α] of two Gaussians:
//
//	α/2 log|Σ_b| + (1−α)/2 log|Σ_π| − ½ log|G| + α(α−1)/2 δᵀ G⁻¹ δ
func stationaryLogMoment(logger, plan gaussian, alpha float64) float64 {
	b, p, g := factorise(logger.covariance), factorise(plan.covariance), factorise(blend(logger, plan, alpha))
	if !b.definite() || !p.definite() || !g.definite() {
		return math.Inf(1)
	}
	return (alpha*b.logDet() + (1-alpha)*p.logDet() - g.logDet() + alpha*(alpha-1)*g.leverage(minus(plan.mean, logger.mean))) / 2
}

// stationaryCertificate certifies MIS or DR for a plan that is already smoothed.
func (w weighing) stationaryCertificate(smoothed actor) Certificate {
	t := w.task
	logger, plan := w.stationaryPair(w.logger), w.stationaryPair(smoothed)
	c := Certificate{Method: w.method, Samples: w.samples, CIReliable: new(finite(stationaryLogMoment(logger, plan, 4)))}
	g := blend(logger, plan, 2)
	states, actions := span(0, t.observed()), span(t.observed(), t.width())
	stateBlock := pick(g, states, states)
	margin, _ := eigenvalues(rescaled(stateBlock, t.frame.scale[:t.observed()]))
	c.StateMargin = &margin
	stateFactor := factorise(stateBlock)
	if stateFactor.definite() {
		schur := plus(pick(g, actions, actions), -1, mul(pick(g, actions, states), stateFactor.solve(pick(g, states, actions))))
		margin, _ := eigenvalues(rescaled(schur, t.actionFrame().scale))
		c.ActionMargin = &margin
	}
	switch {
	case !factorise(logger.covariance).definite():
		c.Refusal = noExcitation("Under the logger, some combination of the states never varies, so the logs have no density to weigh by.")
		c.Refusal.Remedy = "Use the method Auto, which needs no density, or state the plant's noise."
	case !stateFactor.definite():
		c.Refusal = infiniteVariance(fmt.Sprintf("The plan spreads the states too much wider than the logger does: the state margin is %.3g, and the weights' variance is finite only above 0.", *c.StateMargin), remedyWeights)
	case !factorise(g).definite():
		c.Refusal = infiniteVariance(fmt.Sprintf("The plan's actions stray too far from the logger's dither: the action margin is %.3g, and the weights' variance is finite only above 0.", *c.ActionMargin), remedyWeights)
	case !factorise(plan.covariance).definite():
		c.Refusal = noDensity()
	}
	return t.counted(c, []float64{stationaryLogMoment(logger, plan, 2)})
}

// stationaryLimit is the τ at which G stops being definite, or 0 if it never is. Σ_π is
// linear in τ², so that is a generalised eigenvalue.
func (w weighing) stationaryLimit(plan actor) float64 {
	quiet := w.plant
	quiet.noise = scaled(0, quiet.noise)
	dithered := plan.lasting()
	dithered.noise = w.task.unitDither()
	perVariance, _ := closeLoop(w.world.layout, quiet, dithered).stationary()
	room := blend(w.stationaryPair(w.logger), w.stationaryPair(plan), 2)
	return widestSmoothing(room, block(perVariance.covariance, 1, w.world.size()))
}

// stationaryVariance is E_b[w² (c − J)²], which is E_b[w²] times a mean under the
// Gaussian proportional to π² / b.
func (w weighing) stationaryVariance(smoothed actor, logMoment float64) float64 {
	logger, plan := w.stationaryPair(w.logger), w.stationaryPair(smoothed)
	pull := transpose(factorise(blend(logger, plan, 2)).solve(plan.covariance))
	tilted := gaussian{append([]float64{1}, apply(pull, minus(plan.mean, logger.mean))...), zeros(w.world.size(), w.world.size())}
	floats.Add(tilted.mean[1:], plan.mean)
	place(tilted.covariance, 1, 1, mul(pull, logger.covariance))
	cost := w.task.cost
	off := cost.expected(0, tilted) - w.world.value(smoothed, cost)
	return math.Exp(logMoment) * (cost.variance(tilted) + off*off)
}
