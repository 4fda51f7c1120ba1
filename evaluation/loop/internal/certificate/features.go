package certificate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// An inflation says, for each step of a plan, by what factor the distance from the logs
// to the plan's law inflates the variance of a regression's answer.
type inflation []float64

// inflationOf measures each of the plan's laws.
func inflationOf(m model.Model, plan model.Policy, measure func(moments linalg.Matrix) float64) inflation {
	var r inflation
	ok := m.FollowChanges(plan, func(from, to int, law model.Gaussian) {
		r = append(r, slices.Repeat(inflation{measure(linalg.Block(law.Moments(), 0, m.Size()))}, to-from)...)
	})
	if !ok {
		return inflation{math.Inf(1)}
	}
	return r
}

// momentMeasure is the method's factor for logs that are Gaussian with the given second
// moments. With the plan's moments whitened by them to V, it is 1 + ½ ‖V − I‖² for FQE,
// the chi-square restricted to quadratic features, and V's mean eigenvalue for Model.
func momentMeasure(b basis, logged linalg.Matrix) func(linalg.Matrix) float64 {
	c := linalg.Factorise(logged)
	return func(moments linalg.Matrix) float64 {
		white, ok := c.Whiten(moments)
		if !ok {
			return math.Inf(1)
		}
		if b == LinearFit {
			return max(1, white.Trace()/float64(linalg.Rows(white)))
		}
		away := linalg.Data(linalg.Plus(white, -1, linalg.Identity(linalg.Rows(white))))
		return 1 + floats.Dot(away, away)/2
	}
}

// featureCertificate certifies FQE or Model by the worst step. Where logs were read,
// own is the plan's inflation from them, and the worse of the two is kept.
func (s system) featureCertificate(method Method, samples int, plan model.Policy, own inflation) Certificate {
	logMoments := make([]float64, max(1, s.Model.Horizon))
	modelled := make(inflation, len(logMoments))
	// Inputs are far from Gaussian, so with them only the logs' own moments mean anything.
	if logged, ok := s.Model.Pooled(s.Logger); ok && s.Model.Inputs == 0 {
		modelled = inflationOf(s.Model, plan, momentMeasure(method.Basis, logged))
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
	return s.counted(Certificate{Method: method, Samples: samples, OneStepMargin: s.oneStepMargin(plan)}, logMoments)
}
