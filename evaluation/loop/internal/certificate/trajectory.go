package certificate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// tilt carries the logger's law forward, tilted by the trajectory weight to the power
// α, and returns log E_b[W_h^α] for each horizon h: +Inf from the step where it escapes.
// Visit, if not nil, sees each step's tilted law of y.
//
// The tilt is applied to v = (1, x, e), with the logger's dither e in the action's
// place: tilting (x, u) loses digits on unstable loops. α log(π/b) is −½ vᵀ H v + c, so
// with v ~ N(μ, L Lᵀ) and M = I + Lᵀ H L, the tilted law has covariance Σ* = L M⁻¹ Lᵀ and
// mean μ − Σ* H μ.
func (w weighting) tilt(smoothed model.Policy, alpha float64, visit func(step int, logMoment float64, law model.Gaussian)) []float64 {
	l, logger := w.Model.Layout, w.Logger.Steady()
	logMoments := slices.Repeat([]float64{math.Inf(1)}, w.Model.Horizon)
	planFactor, loggerFactor := linalg.Factorise(smoothed.Steady().Noise), linalg.Factorise(logger.Noise)
	if !planFactor.Definite() {
		return logMoments
	}
	onlyDither := model.LinearGaussian{Reads: l.ActionsAt(0), Coefficients: linalg.Identity(l.Actions)}.Over(l.Size())
	action := model.LinearGaussian{Reads: linalg.Span(0, l.Size()), Coefficients: linalg.Plus(logger.Over(l.Size()), 1, onlyDither), Noise: linalg.Scaled(0, logger.Noise)}
	dither := model.Gaussian{Mean: make([]float64, l.Actions), Covariance: logger.Noise}.Unconditional()
	planPrecision, loggerCurve := planFactor.Inverse(), linalg.Sandwich(linalg.Transpose(onlyDither), loggerFactor.Inverse())

	law, logMoment, acting := w.Model.Starts[0].Law, 0.0, l.Acting()
	var curve linalg.Matrix
	for step := range logMoments {
		if step < len(smoothed.Stages) {
			miss := linalg.Plus(action.Coefficients, -1, smoothed.At(step, 0).Over(l.Size()))
			curve = linalg.Scaled(alpha, linalg.Plus(linalg.Sandwich(linalg.Transpose(miss), planPrecision), -1, loggerCurve))
		}
		law = law.Drawn(dither, acting)
		root := linalg.Factorise(law.Covariance).Root()
		inner := linalg.Factorise(linalg.Plus(linalg.Identity(l.Size()), 1, linalg.Sandwich(linalg.Transpose(root), curve)))
		if !inner.Definite() {
			break
		}
		covariance, pull := linalg.Mul(root, inner.Solve(linalg.Transpose(root))), linalg.Apply(curve, law.Mean)
		shift := linalg.Apply(covariance, pull)
		logMoment += (alpha*(loggerFactor.LogDet()-planFactor.LogDet()) - floats.Dot(law.Mean, pull) + floats.Dot(pull, shift) - inner.LogDet()) / 2
		if !linalg.Finite(logMoment) {
			break
		}
		logMoments[step] = logMoment
		law = model.Gaussian{Mean: linalg.Minus(law.Mean, shift), Covariance: covariance}.Drawn(action, acting)
		if visit != nil {
			visit(step, logMoment, law)
		}
		law = w.Model.Plant.Next(l, law, 0)
	}
	return logMoments
}

// pdisCertificate certifies PDIS for a plan that is already smoothed.
func (w weighting) pdisCertificate(smoothed model.Policy) Certificate {
	c := Certificate{Method: w.method, Samples: w.Samples}
	logMoments := w.tilt(smoothed, 2, nil)
	c = w.counted(c, logMoments)
	if escape := slices.Index(logMoments, math.Inf(1)); !smoothed.Dithers(w.Model.Actions) {
		c.Refusal = noDensity()
	} else if escape >= 0 {
		c.EscapeHorizon = new(escape + 1)
		c.Refusal = infiniteVariance(fmt.Sprintf("The trajectory weights' variance is infinite from step %d on.", escape+1), remedyWeights)
		if *c.CertifiedHorizon > 0 {
			c.Refusal.Remedy = fmt.Sprintf("Shorten the horizon to %d, or keep it: %s", *c.CertifiedHorizon, lowerFirst(remedyWeights))
		}
	}
	return c
}

// pdisLimit is the τ at which even one step's weight has infinite variance.
func (w weighting) pdisLimit(plan model.Policy) float64 {
	return widestSmoothing(linalg.Plus(linalg.Scaled(2, w.Logger.Steady().Noise), -1, plan.Steady().Noise), w.Problem.UnitDither())
}
