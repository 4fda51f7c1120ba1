package certificate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// StationaryPair is the policy's stationary law of z. Its loop must be stable.
func (w weighting) StationaryPair(policy model.Policy) model.Gaussian {
	law, _ := w.Model.Plant.Stationary(w.Model.Layout, policy.Steady())
	return law.Pick(linalg.Span(1, w.Model.Size()))
}

// blend is G = α Σ_b + (1 − α) Σ_π.
func blend(logger, plan model.Gaussian, alpha float64) linalg.Matrix {
	return linalg.Plus(linalg.Scaled(alpha, logger.Covariance), 1-alpha, plan.Covariance)
}

// stationaryLogMoment is log E_b[(π/b)^α] of two Gaussians:
//
//	α/2 log|Σ_b| + (1−α)/2 log|Σ_π| − ½ log|G| + α(α−1)/2 δᵀ G⁻¹ δ
func stationaryLogMoment(logger, plan model.Gaussian, alpha float64) float64 {
	b, p, g := linalg.Factorise(logger.Covariance), linalg.Factorise(plan.Covariance), linalg.Factorise(blend(logger, plan, alpha))
	if !b.Definite() || !p.Definite() || !g.Definite() {
		return math.Inf(1)
	}
	return (alpha*b.LogDet() + (1-alpha)*p.LogDet() - g.LogDet() + alpha*(alpha-1)*g.Leverage(linalg.Minus(plan.Mean, logger.Mean))) / 2
}

// stationaryCertificate certifies MIS or DR for a plan that is already smoothed.
func (w weighting) stationaryCertificate(smoothed model.Policy) Certificate {
	p := w.Problem
	logger, plan := w.StationaryPair(w.Logger), w.StationaryPair(smoothed)
	c := Certificate{Method: w.method, Samples: w.Samples, CIReliable: new(linalg.Finite(stationaryLogMoment(logger, plan, 4)))}
	g := blend(logger, plan, 2)
	states, actions := linalg.Span(0, p.Observed()), linalg.Span(p.Observed(), p.Width())
	stateBlock := linalg.Pick(g, states, states)
	margin, _ := linalg.Eigenvalues(linalg.Rescaled(stateBlock, p.Scaler.Scale[:p.Observed()]))
	c.StateMargin = &margin
	stateFactor := linalg.Factorise(stateBlock)
	if stateFactor.Definite() {
		schur := linalg.Plus(linalg.Pick(g, actions, actions), -1, linalg.Mul(linalg.Pick(g, actions, states), stateFactor.Solve(linalg.Pick(g, states, actions))))
		margin, _ := linalg.Eigenvalues(linalg.Rescaled(schur, p.ActionScaler().Scale))
		c.ActionMargin = &margin
	}
	switch {
	case !linalg.Factorise(logger.Covariance).Definite():
		c.Refusal = noExcitation("Under the logger, some combination of the states never varies, so the logs have no density to weigh by.")
		c.Refusal.Remedy = "Use the method Auto, which needs no density, or state the plant's noise."
	case !stateFactor.Definite():
		c.Refusal = infiniteVariance(fmt.Sprintf("The plan spreads the states too much wider than the logger does: the state margin is %.3g, and the weights' variance is finite only above 0.", *c.StateMargin), remedyWeights)
	case !linalg.Factorise(g).Definite():
		c.Refusal = infiniteVariance(fmt.Sprintf("The plan's actions stray too far from the logger's dither: the action margin is %.3g, and the weights' variance is finite only above 0.", *c.ActionMargin), remedyWeights)
	case !linalg.Factorise(plan.Covariance).Definite():
		c.Refusal = noDensity()
	}
	return w.counted(c, []float64{stationaryLogMoment(logger, plan, 2)})
}

// stationaryLimit is the τ at which G stops being definite, or 0 if it never is. Σ_π is
// linear in τ², so that is a generalised eigenvalue.
func (w weighting) stationaryLimit(plan model.Policy) float64 {
	quiet := w.plant
	quiet.Noise = linalg.Scaled(0, quiet.Noise)
	dithered := plan.Steady()
	dithered.Noise = w.Problem.UnitDither()
	perVariance, _ := model.CloseLoop(w.Model.Layout, quiet, dithered).Stationary()
	room := blend(w.StationaryPair(w.Logger), w.StationaryPair(plan), 2)
	return widestSmoothing(room, linalg.Block(perVariance.Covariance, 1, w.Model.Size()))
}

// stationaryVariance is E_b[w² (c − J)²], which is E_b[w²] times a mean under the
// Gaussian proportional to π² / b.
func (w weighting) stationaryVariance(smoothed model.Policy, logMoment float64) float64 {
	logger, plan := w.StationaryPair(w.Logger), w.StationaryPair(smoothed)
	pull := linalg.Transpose(linalg.Factorise(blend(logger, plan, 2)).Solve(plan.Covariance))
	tilted := model.Gaussian{Mean: append([]float64{1}, linalg.Apply(pull, linalg.Minus(plan.Mean, logger.Mean))...), Covariance: linalg.Zeros(w.Model.Size(), w.Model.Size())}
	floats.Add(tilted.Mean[1:], plan.Mean)
	linalg.Place(tilted.Covariance, 1, 1, linalg.Mul(pull, logger.Covariance))
	cost := w.Problem.Cost
	off := cost.Expected(0, tilted) - w.Model.Value(smoothed, cost)
	return math.Exp(logMoment) * (cost.Variance(tilted) + off*off)
}
