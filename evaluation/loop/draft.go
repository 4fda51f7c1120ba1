package loop

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// A Draft is a start on a Problem, worked out from a log.
type Draft struct {
	// Plant and Logger are the least-squares fits without history. Plant is nil if Refusal is not.
	Plant  *Plant
	Logger Policy
	// Cost aims at the logs' mean state, and weighs each state by 1 over its variance.
	Cost Cost
	// Plan holds that state with a linear-quadratic gain, as bold as the logs can evaluate with room to spare.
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
	s, err := newStudy(ctx, p, log, &Cache{})
	if err != nil {
		return Draft{}, err
	}
	plain := s.at(0)
	whole := plain.whole()
	m, logged := plain.fittedModel(whole), lawOf(square(whole[pooledGram]))
	d := Draft{Logger: s.policyOf(m.logger.lasting()), Refusal: s.refuseShort()}
	d.Plan = Policy{Gain: d.Logger.Gain, Offset: d.Logger.Offset}
	weights := zeros(s.states, s.states)
	for state, scale := range s.stateFrame().scale {
		if spread := scale * logged.spread(1+state); spread > 0 {
			weights.Set(state, state, 1/(spread*spread))
		}
	}
	d.Cost = Cost{Q: rowsOf(weights), Target: s.stateFrame().restored(logged.mean[1 : 1+s.states])}
	if d.Refusal == nil {
		d.Refusal = s.refuseUnexcited(Model)
	}
	if d.Refusal != nil {
		return d, nil
	}

	fit, _ := regress(square(whole[pooledGram]), span(0, plain.size()), plain.nextStates())
	plant := s.stateFrame().stated(fit, s.frame, plain.size())
	d.Plant = &Plant{Offset: plant.Offset, Noise: plant.Covariance}
	for _, row := range plant.Gain {
		d.Plant.A, d.Plant.B = append(d.Plant.A, row[:s.observed()]), append(d.Plant.B, row[s.observed():])
	}
	for price := 0.05; price < 1e4; price *= 2 {
		s.plan = plain.regulator(fit, logged, price)
		if c := s.certify(); c.Certified() && c.EffectiveSamples >= evaluation.CertifyingMargin*s.minEffective && s.staysWithin(logged) {
			d.Plan = s.policyOf(s.plan.lasting())
			d.Plan.Covariance = nil
			break
		}
	}
	return d, nil
}

// staysWithin reports whether the plan spreads each action no wider than the logs did.
func (s *study) staysWithin(logged gaussian) bool {
	moments, ok := s.fittedModel(s.whole()).world.pooled(s.plan)
	for _, at := range s.actionsAt(0) {
		ok = ok && lawOf(moments).spread(at) <= logged.spread(at)
	}
	return ok
}

// regulator is the linear-quadratic policy around the logs' mean, with a weight of 1 on each state and
// of price on each action, in the frame.
func (t *task) regulator(plant rule, logged gaussian, price float64) actor {
	const iterations = 2000
	states, wide := span(0, t.states), plant.over(t.size())
	a, b := pick(wide, states, span(1, 1+t.states)), pick(wide, states, t.actionsAt(0))
	value, gain := identity(t.states), zeros(t.actions, t.states)
	for range iterations {
		// K = −(R + BᵀPB)⁻¹ BᵀPA,  P = Q + KᵀRK + (A + BK)ᵀ P (A + BK)
		gain = scaled(-1, factorise(plus(sandwich(transpose(b), value), price, identity(t.actions))).solve(mul(mul(transpose(b), value), a)))
		next := plus(plus(identity(t.states), price, mul(transpose(gain), gain)), 1, sandwich(transpose(plus(a, 1, mul(b, gain))), value))
		settled := floats.EqualApprox(cells(next), cells(value), 1e-6)
		if value = next; settled {
			break
		}
	}
	r := rule{reads: span(0, 1+t.states), coefficients: zeros(t.actions, 1+t.states), noise: zeros(t.actions, t.actions)}
	place(r.coefficients, 0, 1, gain)
	r.coefficients.SetCol(0, minus(gather(logged.mean, t.actionsAt(0)), apply(gain, logged.mean[1:1+t.states])))
	return actor{rules: []rule{r}}
}
