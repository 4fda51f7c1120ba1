package model

import (
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/policy"
)

// A Problem is a control problem in scaled units: the plans, the cost, and whatever was stated of the loop.
type Problem struct {
	Layout
	// Names has the layout's columns, and Scaler their scales.
	Names  []string
	Scaler Scaler
	// Horizon is the number of steps evaluated, or 0 for the average cost a step.
	Horizon int
	Cost    Cost
	Plan    Policy
	// Actuators has one for each action, in its own units.
	Actuators []policy.Actuator
	// Plant, logger and baseline are nil unless they were stated.
	Plant            *LinearGaussian
	Logger, Baseline *Policy
}

// WithLags is a copy of the problem with another history.
func (p *Problem) WithLags(history int) *Problem {
	other := *p
	other.History = history
	return &other
}

// ActionNames names the actions.
func (p *Problem) ActionNames() []string { return p.Names[p.Observed():] }

// StateScaler scales the states.
func (p *Problem) StateScaler() Scaler { return p.Scaler.Part(0, p.States) }

// ActionScaler scales the actions.
func (p *Problem) ActionScaler() Scaler { return p.Scaler.Part(p.Observed(), p.Width()) }

// StatedModel is the stated plant, with episodes that start from the given law.
func (p *Problem) StatedModel(start Gaussian) Model {
	return Model{Layout: p.Layout, Plant: LinearPlant{Stages: []LinearGaussian{*p.Plant}}, Horizon: p.Horizon, Starts: []Cohort{{Law: start, Share: 1}}}
}

// UnitDither is the identity covariance of the actions, in scaled units.
func (p *Problem) UnitDither() linalg.Matrix {
	return linalg.Rescaled(linalg.Identity(p.Actions), p.ActionScaler().perUnit())
}

// Smoothed adds τ² I to the plan's covariance.
func (p *Problem) Smoothed(plan Policy, tau float64) Policy {
	noise := linalg.Plus(plan.Steady().Noise, tau*tau, p.UnitDither())
	return plan.withNoise(noise)
}

// Constant is the policy that always takes the given actions, which are in scaled units.
func (p *Problem) Constant(actions []float64) Policy {
	return Policy{
		Stages: []LinearGaussian{Gaussian{Mean: actions, Covariance: linalg.Zeros(p.Actions, p.Actions)}.Unconditional()},
		Stated: &StatedLaw{Law: policy.Law{Stages: []policy.Controller{{Offset: p.ActionScaler().Restored(actions)}}}, Actions: linalg.Span(0, p.Actions)},
	}
}
