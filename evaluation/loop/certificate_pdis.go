package loop

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// tilt carries the logger's law forward, tilted by the trajectory weight to the power
// α, and returns log E_b[W_h^α] for each horizon h: +Inf from the step where it escapes.
// Visit, if not nil, sees each step's tilted law of y.
//
// The tilt is applied to v = (1, x, e), with the logger's dither e in the action's
// place: tilting (x, u) loses digits on unstable loops. α log(π/b) is −½ vᵀ H v + c, so
// with v ~ N(μ, L Lᵀ) and M = I + Lᵀ H L, the tilted law has covariance Σ* = L M⁻¹ Lᵀ and
// mean μ − Σ* H μ.
func (w weighing) tilt(smoothed actor, alpha float64, visit func(step int, logMoment float64, law gaussian)) []float64 {
	l, logger := w.world.layout, w.logger.lasting()
	logMoments := slices.Repeat([]float64{math.Inf(1)}, w.world.horizon)
	planFactor, loggerFactor := factorise(smoothed.lasting().noise), factorise(logger.noise)
	if !planFactor.definite() {
		return logMoments
	}
	onlyDither := rule{reads: l.actionsAt(0), coefficients: identity(l.actions)}.over(l.size())
	action := rule{reads: span(0, l.size()), coefficients: plus(logger.over(l.size()), 1, onlyDither), noise: scaled(0, logger.noise)}
	dither := gaussian{make([]float64, l.actions), logger.noise}.asRule()
	planPrecision, loggerCurve := planFactor.inverse(), sandwich(transpose(onlyDither), loggerFactor.inverse())

	law, logMoment, acting := w.world.starts[0].law, 0.0, l.acting()
	var curve matrix
	for step := range logMoments {
		if step < len(smoothed.rules) {
			miss := plus(action.coefficients, -1, smoothed.at(step, 0).over(l.size()))
			curve = scaled(alpha, plus(sandwich(transpose(miss), planPrecision), -1, loggerCurve))
		}
		law = law.and(dither).pick(acting)
		root := factorise(law.covariance).root()
		inner := factorise(plus(identity(l.size()), 1, sandwich(transpose(root), curve)))
		if !inner.definite() {
			break
		}
		covariance, pull := mul(root, inner.solve(transpose(root))), apply(curve, law.mean)
		shift := apply(covariance, pull)
		logMoment += (alpha*(loggerFactor.logDet()-planFactor.logDet()) - floats.Dot(law.mean, pull) + floats.Dot(pull, shift) - inner.logDet()) / 2
		if !finite(logMoment) {
			break
		}
		logMoments[step] = logMoment
		law = gaussian{minus(law.mean, shift), covariance}.and(action).pick(acting)
		if visit != nil {
			visit(step, logMoment, law)
		}
		law = w.world.plant.next(l, law, 0)
	}
	return logMoments
}

// pdisCertificate certifies PDIS for a plan that is already smoothed.
func (w weighing) pdisCertificate(smoothed actor) Certificate {
	c := Certificate{Method: PDIS, Samples: w.samples}
	logMoments := w.tilt(smoothed, 2, nil)
	c = w.task.counted(c, logMoments)
	if escape := slices.Index(logMoments, math.Inf(1)); !smoothed.dithers(w.world.actions) {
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
func (w weighing) pdisLimit(plan actor) float64 {
	return widestSmoothing(plus(scaled(2, w.logger.lasting().noise), -1, plan.lasting().noise), w.task.unitDither())
}
