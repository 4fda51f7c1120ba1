package estimator

import (
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// An estimator is one row of the table of estimators.
type estimator struct {
	certificate.Method
	estimate func(context.Context, Input) (Estimate, error)
}

// estimators lists every estimator.
var estimators = []estimator{
	{certificate.Method{Name: "PDIS", Basis: certificate.TrajectoryWeights}, byPDIS},
	{certificate.Method{Name: "MIS", Basis: certificate.StationaryWeights}, byMIS},
	{certificate.Method{Name: "DR", Basis: certificate.StationaryWeights}, byDR},
	{certificate.Method{Name: "FQE", Basis: certificate.QuadraticFit}, byFQE},
	{certificate.Method{Name: "Model", Basis: certificate.LinearFit}, byModel},
	{certificate.Method{Name: "Replay", Basis: certificate.Replayed}, byModel},
}

func lookUp(name string) estimator {
	for _, e := range estimators {
		if e.Name == name {
			return e
		}
	}
	return estimator{}
}

// Named is the estimator of that name as a certificate sees it, or the zero value.
func Named(name string) certificate.Method { return lookUp(name).Method }

// Names lists the estimators.
func Names() (names []string) {
	for _, e := range estimators {
		names = append(names, e.Name)
	}
	return names
}

// An Input is what an estimator may read.
type Input struct {
	Regression *Regression
	// Certificate must certify, under Options.
	Certificate certificate.Certificate
	Options     *certificate.Options
	// Source is scanned again by the weighted methods.
	Source sums.Source
	// Resamples is the number of draws of a bootstrap.
	Resamples int
}

// An Estimate is a method's comparison, with what else the method has to report. The fields that it shares
// with loop.Estimate are described there.
type Estimate struct {
	evaluation.Comparison
	// Refusal is set in place of all else if the weights collapse.
	Refusal *evaluation.Refusal

	History                             int
	ModelCorrection, ModelShare         float64
	EffectiveSamples, NormalisationBias *float64
	// Resamples counts a bootstrap's draws, if there was one, and Refused those that were not certified.
	Resamples, Refused int
}

// Run estimates by the method that was certified.
func Run(ctx context.Context, in Input) (Estimate, error) {
	return lookUp(in.Certificate.Method.Name).estimate(ctx, in)
}
