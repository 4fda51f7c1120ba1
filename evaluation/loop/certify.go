package loop

import (
	"cmp"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// Certify says whether so many samples of the logger on the stated plant could
// evaluate the plan. It reads no log and no cost. Samples counts transitions or, for
// PDIS, episodes. A plan without a density gets the smoothing that leaves the most
// effective samples.
//
// A refusal is part of the certificate. An error is an [*evaluation.InputError].
func Certify(p Problem, samples int) (Certificate, error) {
	problem, err := statedProblem(p)
	if err = cmp.Or(err, p.requireLogger(), p.requireLinear()); err != nil {
		return Certificate{}, err
	}
	if samples < 1 {
		return Certificate{}, evaluation.Fault("samples", "must be at least 1")
	}
	start, ok := statedStart(problem, p.Initial, *problem.Logger)
	if ok {
		// The columns are centred on the logger's first step, as those of a log would be.
		first := problem.StatedModel(start)
		first.Horizon = 1
		first.Follow(*problem.Logger, func(_ int, law model.Gaussian) {
			problem = p.compile(problem.Layout, model.Scaler{Centre: law.Mean[1:problem.Size()], Scale: problem.Scaler.Scale})
		})
		start, _ = statedStart(problem, p.Initial, *problem.Logger)
	} else if problem.Horizon > 0 {
		return Certificate{}, evaluation.Fault("initial", "is needed, because the logger's loop has no stationary law to start from")
	}
	c := certificateOf(certificate.FromStated(problem, p.options(problem.Layout), start, samples))
	offerReplay(c.Refusal)
	return c, nil
}

// offerReplay tells a plan that is refused for its limits, and has no log, how it can be evaluated as it is.
func offerReplay(r *evaluation.Refusal) {
	if r != nil && r.Reason == evaluation.LimitsBind {
		r.Remedy = "Replay evaluates a plan at its limits, but only on a log: make one with plangate simulate, and evaluate on that with the method Auto."
	}
}

// statedProblem compiles a problem that has no logs, in the columns' own units.
func statedProblem(p Problem) (*model.Problem, error) {
	switch err := p.Validate(); {
	case err != nil:
		return nil, err
	case p.Plant == nil:
		return nil, evaluation.Fault("plant", "must be stated where there are no logs")
	case len(p.Inputs) > 0:
		return nil, evaluation.Fault("inputs", "move as only logs can show, so such a plant needs logs: evaluate it on a first stretch of them")
	}
	return p.compile(p.layout(), model.IdentityScaler(p.layout().Width())), nil
}

func (p Problem) requireLogger() error {
	if p.Logger == nil {
		return evaluation.Fault("logger", "must be stated where there are no logs")
	}
	return nil
}

// requireLinear refuses what only Replay evaluates, since that has no answer without rows.
func (p Problem) requireLinear() error {
	const remedy = "so there is no answer without a log: make one with plangate simulate, and evaluate on that"
	if field := p.nonlinear(); field != "" {
		return evaluation.Fault(field, "takes the method Replay, which runs on a log's own disturbances, "+remedy)
	}
	if p.Method == Replay {
		return evaluation.Fault("method", "is Replay, which runs on a log's own disturbances, "+remedy)
	}
	return nil
}

// statedStart is the stated initial law or else the policy's stationary one, if it has one.
func statedStart(p *model.Problem, initial *Law, policy model.Policy) (model.Gaussian, bool) {
	if initial != nil {
		return startFrom(p, *initial), true
	}
	law, ok := model.CloseLoop(p.Layout, *p.Plant, policy.Steady()).Stationary()
	if !ok {
		return law, false
	}
	return law.Pick(linalg.Span(0, p.Size())), true
}

// startFrom is the law of y in which the states follow the stated law.
func startFrom(p *model.Problem, law Law) model.Gaussian {
	states := p.StateScaler().LinearGaussian(p.StateScaler(), linalg.Zeros(p.States, p.States), law.Mean, linalg.FromRows(law.Covariance, p.States, p.States))
	origin := model.Gaussian{Mean: make([]float64, p.Size()), Covariance: linalg.Zeros(p.Size(), p.Size())}
	origin.Mean[0] = 1
	return origin.Drawn(states, p.Advancing())
}
