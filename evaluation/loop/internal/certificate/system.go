package certificate

import (
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// A system is what a certificate reads: a linear plant, its starts and the logger.
type system struct {
	Problem *model.Problem
	options *Options
	Model   model.Model
	plant   model.LinearGaussian
	Logger  model.Policy
	// where names the plant in a refusal.
	where string
}

// fittedSystem is the plant and the logger as the evidence shows them.
func fittedSystem(p *model.Problem, options *Options, e evaluation.Sums) system {
	m, _ := fit.Model(p, e)
	return system{Problem: p, options: options, Model: m, plant: m.Linear().Steady(), Logger: fit.Logger(p, e), where: onFittedPlant}
}

// assumedSystem is the fitted system with whatever was stated in its place. The problem
// must have no history if the plant was stated.
func assumedSystem(p *model.Problem, options *Options, e evaluation.Sums) system {
	s := fittedSystem(p, options, e)
	if p.Logger != nil {
		s.Logger = *p.Logger
	}
	if p.Plant != nil {
		stated := model.LinearPlant{Stages: []model.LinearGaussian{*p.Plant}, Inputs: s.Model.Linear().Inputs}
		if stated.Inputs != nil {
			stated.Inputs.Pushes[0] = linalg.Pick(linalg.Identity(p.Observed()), linalg.Span(0, p.Observed()), linalg.Span(p.States, p.Observed()))
		}
		s.plant, s.Model.Plant, s.where = *p.Plant, stated, onStatedPlant
	}
	return s
}

// instability is the spectral radius of the policy's loop, if that does not settle.
func (s system) instability(policy model.Policy) (radius float64, unstable bool) {
	if model.Stable(s.Model.Layout, s.plant, policy.Steady()) {
		return 0, false
	}
	return model.CloseLoop(s.Model.Layout, s.plant, policy.Steady()).Radius(), true
}

// refuse holds the conditions that every method shares.
func (s system) refuse(plan model.Policy) *evaluation.Refusal {
	if s.Model.Horizon == 0 {
		if radius, unstable := s.instability(plan); unstable {
			return planUnstable(s.where, radius)
		}
		if radius, unstable := s.instability(s.Logger); unstable {
			return loggerUnstable(s.where, radius)
		}
	}
	if !s.Logger.Dithers(s.Model.Actions) {
		return noExcitation("The logger's covariance is singular: without dither in every action, its logs cannot show what another action would do.")
	}
	return nil
}

// refused is the certificate of a refusal that came before any second moment.
func (s system) refused(method Method, samples int, plan model.Policy, refusal *evaluation.Refusal) Certificate {
	c := unreached(method, samples, refusal)
	c.OneStepMargin = s.oneStepMargin(plan)
	return c
}

// oneStepMargin is the least eigenvalue of 2 S_b − S_π − 2 D Σ_b Dᵀ over the plan's
// steps, in the actions' own units. D is the difference of the gains.
func (s system) oneStepMargin(plan model.Policy) *float64 {
	if plan.Remembers || s.Logger.Remembers {
		return nil
	}
	logger, size := s.Logger.Steady(), s.Model.Size()
	logged, ok := s.Model.Plant.Stationary(s.Model.Layout, logger)
	if !ok {
		return nil
	}
	margin := math.Inf(1)
	for _, r := range plan.Stages {
		apart := linalg.Sandwich(linalg.Plus(r.Over(size), -1, logger.Over(size)), logged.Covariance)
		least, _ := linalg.Eigenvalues(linalg.Rescaled(linalg.Plus(linalg.Plus(linalg.Scaled(2, logger.Noise), -1, r.Noise), -2, apart), s.Problem.ActionScaler().Scale))
		margin = min(margin, least)
	}
	return &margin
}
