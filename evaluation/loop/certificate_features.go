package loop

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A reach says, for each step of a plan, by what factor the distance from the logs
// to the plan's law inflates the variance of a regression's answer.
type reach []float64

// reachOf measures each of the plan's laws.
func reachOf(w world, plan actor, measure func(moments matrix) float64) reach {
	var r reach
	if !w.follow(plan, func(_ int, law gaussian) { r = append(r, measure(block(law.moments(), 0, w.size()))) }) {
		return reach{math.Inf(1)}
	}
	return r
}

// momentMeasure is the method's factor for logs that are Gaussian with the given second
// moments. With the plan's moments whitened by them to V, it is 1 + ½ ‖V − I‖² for FQE,
// the chi-square restricted to quadratic features, and V's mean eigenvalue for Model.
func momentMeasure(method Method, logged matrix) func(matrix) float64 {
	f := factorise(logged)
	return func(moments matrix) float64 {
		white, ok := f.whiten(moments)
		if !ok {
			return math.Inf(1)
		}
		if method == Model {
			return max(1, white.Trace()/float64(order(white)))
		}
		away := cells(plus(white, -1, identity(order(white))))
		return 1 + floats.Dot(away, away)/2
	}
}

// featureCertificate certifies FQE or Model by the worst step. Where logs were read,
// own is the plan's reach from them, and the worse of the two is kept.
func (m model) featureCertificate(method Method, samples int, plan actor, own reach) Certificate {
	logMoments := make([]float64, max(1, m.world.horizon))
	modelled := make(reach, len(logMoments))
	// Inputs are far from Gaussian, so with them only the logs' own moments mean anything.
	if logged, ok := m.world.pooled(m.logger); ok && m.world.inputs == 0 {
		modelled = reachOf(m.world, plan, momentMeasure(method, logged))
	} else if own == nil {
		floats.AddConst(math.Inf(1), modelled)
	}
	worst := 1.0
	for step := range logMoments {
		worst = max(worst, modelled[step])
		if own != nil {
			worst = max(worst, own[step])
		}
		logMoments[step] = math.Log(worst)
	}
	return m.task.counted(Certificate{Method: method, Samples: samples, OneStepMargin: m.oneStepMargin(plan)}, logMoments)
}
