package loop

import (
	"context"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/internal/samplesize"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Draft is a start on a Problem, worked out from a log.
type Draft struct {
	// Plant and Logger are the least-squares fits without history. Plant is nil if Refusal is not, and if
	// an action has a dead time.
	Plant  *Plant
	Logger Policy
	// Limits has the actuators that the log's head bears the marks of.
	Limits []Limit
	// DeadTimes has one for each action, unless there is a Refusal.
	DeadTimes []int
	// Cost aims at the logs' mean state, and weighs each state by 1 over its variance.
	Cost Cost
	// Plan holds that state with a linear-quadratic gain, as bold as the logs can evaluate with room to spare.
	// Without a Plant it is the Logger without its dither.
	Plan Policy
	// Refusal, if not nil, says why these logs can evaluate no plan at all.
	Refusal *evaluation.Refusal
}

// NewDraft reads a log whose rows hold the states, the inputs and the actions.
func NewDraft(ctx context.Context, states, inputs, actions []string, log evaluation.Log) (Draft, error) {
	p := Problem{States: states, Inputs: inputs, Actions: actions, Plan: Policy{}, Method: Model}
	if err := p.Validate(); err != nil {
		return Draft{}, err
	}
	var cache Cache
	s, err := cache.read(ctx, p, log, cache.summarise)
	if err != nil {
		return Draft{}, err
	}
	problem, summary, options := s.problem, s.summary, p.options(s.problem.Layout)
	plain := problem.WithLags(0)
	whole := fit.WholeEvidence(plain, summary)
	logged := model.FromGram(linalg.Square(whole[fit.PooledGram]))
	d := Draft{Logger: policyOf(problem, fit.Logger(plain, whole).Steady()), Refusal: certificate.RefuseShort(problem, summary, options.MinEffective)}
	d.Plan = Policy{Gain: d.Logger.Gain, Offset: d.Logger.Offset}
	d.Limits = noticeActuators(s)
	weights := linalg.Zeros(problem.States, problem.States)
	for state, scale := range problem.StateScaler().Scale {
		if spread := scale * logged.Spread(1+state); spread > 0 {
			weights.Set(state, state, 1/(spread*spread))
		}
	}
	d.Cost = Cost{Q: linalg.ToRows(weights), Target: problem.StateScaler().Restored(logged.Mean[1 : 1+problem.States])}
	if d.Refusal == nil {
		d.Refusal = certificate.RefuseUnexcited(problem, summary, certificate.LinearFit)
	}
	if d.Refusal != nil {
		return d, nil
	}
	if d.DeadTimes = cache.past(s).DeadTimes; slices.Max(d.DeadTimes) > 0 {
		return d, nil
	}

	fitted, _ := model.Regress(linalg.Square(whole[fit.PooledGram]), linalg.Span(0, plain.Size()), plain.NextStates())
	plant := unscaled(fitted, problem.StateScaler(), problem.Scaler, plain.Size())
	d.Plant = &Plant{Offset: plant.Offset, Noise: plant.Covariance}
	for _, row := range plant.Gain {
		d.Plant.A, d.Plant.B = append(d.Plant.A, row[:problem.Observed()]), append(d.Plant.B, row[problem.Observed():])
	}
	for price := 0.05; price < 1e4; price *= 2 {
		problem.Plan = model.Regulator(plain.Layout, fitted, logged, price)
		if c := certificate.FromLogs(problem, options, summary); c.Certified() && c.EffectiveSamples >= samplesize.Margin*options.MinEffective && staysWithin(problem, summary, logged) {
			d.Plan = policyOf(problem, problem.Plan.Steady())
			d.Plan.Covariance = nil
			break
		}
	}
	return d, nil
}

// staysWithin reports whether the plan spreads each action no wider than the logs did.
func staysWithin(p *model.Problem, summary *sums.Summary, logged model.Gaussian) bool {
	m, _ := fit.Model(p, fit.WholeEvidence(p, summary))
	moments, ok := m.Pooled(p.Plan)
	for _, at := range p.ActionsAt(0) {
		ok = ok && model.FromGram(moments).Spread(at) <= logged.Spread(at)
	}
	return ok
}
