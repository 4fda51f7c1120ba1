package certificate

import (
	"cmp"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A Certificate says whether logs can evaluate a plan. The fields that it shares with loop.Certificate are described there.
type Certificate struct {
	Method                                   Method
	Refusal                                  *evaluation.Refusal
	Samples                                  int
	LogSecondMoment, EffectiveSamples        float64
	CIReliable                               *bool
	Smoothing, SmoothingLimit                *float64
	OneStepMargin, StateMargin, ActionMargin *float64
	CertifiedHorizon, EscapeHorizon          *int
	EffectiveByHorizon                       []float64
	Unsupported                              *float64

	// MustSettle is true where the logs show that the plan's loop must be stable.
	MustSettle bool
	// smoothings is the τ that the plan, and then the baseline, were certified at for weights.
	smoothings []float64
}

// Certified reports whether the logs can evaluate the plan.
func (c Certificate) Certified() bool { return c.Refusal == nil }

// FromStated judges so many samples of the stated logger on the stated plant, whose episodes start from the given law.
func FromStated(p *model.Problem, options *Options, start model.Gaussian, samples int) Certificate {
	s := system{Problem: p, options: options, Model: p.StatedModel(start), plant: *p.Plant, Logger: *p.Logger, where: onStatedPlant}
	return firstCertified(p, options.Methods, func(method Method, plan model.Policy) (c Certificate) {
		switch refusal := s.refuse(plan); {
		case refusal != nil:
			return s.refused(method, samples, plan, refusal)
		case method.Weighted():
			c = s.weighting(method, samples).mostEffective(plan)
		default:
			c = s.featureCertificate(method, samples, plan, nil)
		}
		c.Refusal = cmp.Or(s.refuseBeyondLimits(plan), c.Refusal)
		return c
	})
}

// firstCertified is the plan's certificate under the first candidate that certifies it
// and the baseline, or else the last refusal.
func firstCertified(p *model.Problem, methods []Method, certify func(Method, model.Policy) Certificate) (c Certificate) {
	for _, method := range methods {
		if c = certify(method, p.Plan); c.Certified() && p.Baseline != nil {
			if other := certify(method, *p.Baseline); !other.Certified() {
				c = other
				c.Refusal = other.Refusal.OfBaseline()
			}
		}
		if c.Certified() {
			break
		}
	}
	return c
}

// Refused is the certificate's method and samples, with a refusal that came before any measure.
func (c Certificate) Refused(refusal *evaluation.Refusal) Certificate {
	return unreached(c.Method, c.Samples, refusal)
}

func unreached(method Method, samples int, refusal *evaluation.Refusal) Certificate {
	return Certificate{Method: method, Samples: samples, LogSecondMoment: math.Inf(1), Refusal: refusal}
}

// counted completes a certificate from the log second moment at each horizon or,
// without one, from the only one. It refuses if too few effective samples are left.
func (s system) counted(c Certificate, logMoments []float64) Certificate {
	effective := func(logMoment float64) float64 { return float64(c.Samples) * math.Exp(-logMoment) }
	enough := func(logMoment float64) bool {
		return linalg.Finite(logMoment) && effective(logMoment) >= s.options.MinEffective
	}
	if c.LogSecondMoment = logMoments[len(logMoments)-1]; math.IsNaN(c.LogSecondMoment) {
		c.LogSecondMoment = math.Inf(1)
	}
	c.EffectiveSamples = effective(c.LogSecondMoment)
	if s.Problem.Horizon > 0 {
		longest := 0
		for longest < s.Problem.Horizon && enough(logMoments[longest]) {
			longest++
		}
		c.CertifiedHorizon = &longest
		for _, logMoment := range logMoments {
			c.EffectiveByHorizon = append(c.EffectiveByHorizon, effective(logMoment))
		}
	}
	if c.Refusal == nil && !enough(c.LogSecondMoment) {
		c.Refusal = tooFew(c, s.options.MinEffective)
	}
	return c
}
