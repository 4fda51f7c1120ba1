package calibration

import (
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// A judgement is what one evaluation said.
type judgement struct {
	verdict    evaluation.Verdict
	difference evaluation.Interval
	flagged    bool
}

// A Judge evaluates plans on logs.
type Judge struct {
	Name string
	// on prepares a log, so that it can be asked about several plans.
	on func(s *Scenario, log evaluation.Blocks) func(context.Context, policy) (judgement, error)
}

// The judges: the weights and FQE on their own, and plangate as it comes.
var (
	Weights = alone("weights alone", loop.MIS, loop.PDIS)
	FQE     = alone("FQE alone", loop.FQE, loop.FQE)
	Default = Judge{"default", throughResources}
)

// Judges lists who judges a scenario, the default first. A growing log takes as long as all
// other rows together, so it is left to the full table, and the weights are spared it.
func (s *Scenario) Judges(full bool) []Judge {
	switch {
	case full && s.looks > 0:
		return []Judge{Default, FQE}
	case full:
		return []Judge{Default, FQE, Weights}
	case s.looks > 0:
		return nil
	default:
		return []Judge{Default}
	}
}

// alone is a method with the stated plant and logger, no history and no checks.
func alone(name string, average, overHorizon loop.Method) Judge {
	return Judge{name, func(s *Scenario, log evaluation.Blocks) func(context.Context, policy) (judgement, error) {
		return func(ctx context.Context, plan policy) (judgement, error) {
			p := s.problem(plan)
			p.Method, p.History, p.Unchecked = average, new(0), true
			if s.horizon > 0 {
				p.Method = overHorizon
			}
			result, err := loop.Evaluate(ctx, p, log)
			j := judgement{verdict: result.Verdict(0)}
			if e := result.Estimate; e != nil {
				j.difference = e.Difference
			}
			return j, err
		}
	}}
}

// problem states the Loop, which knows nothing of the flaws.
func (s *Scenario) problem(plan policy) loop.Problem {
	n := s.states
	p := loop.Problem{
		States: s.stateNames(), Actions: []string{"u"}, Context: s.contextNames(),
		Plant: &loop.Plant{}, Plan: plan.stated(n), Logger: s.logger.stated(n),
		Cost: loop.Cost{R: [][]float64{{s.r}}}, Horizon: s.horizon,
	}
	for i := range n {
		noise, weight := make([]float64, n), make([]float64, n)
		noise[i], weight[i] = s.spread[i]*s.spread[i], s.q[i]
		p.Plant.A, p.Plant.B = append(p.Plant.A, s.a[i][:n]), append(p.Plant.B, []float64{s.staleGain * s.b[i]})
		p.Plant.Noise, p.Cost.Q = append(p.Plant.Noise, noise), append(p.Cost.Q, weight)
	}
	return p
}

func (p policy) stated(states int) loop.Plan {
	if p.schedule == nil {
		return loop.Policy{Gain: [][]float64{p.gain[:states]}, Offset: []float64{p.offset}, Covariance: [][]float64{{p.dither}}}
	}
	var s loop.Schedule
	for _, offset := range p.schedule {
		s.Offsets = append(s.Offsets, []float64{offset})
	}
	return s
}
