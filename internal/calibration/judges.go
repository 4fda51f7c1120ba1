package calibration

import (
	"context"
	"math"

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
	case full && s.logger.integral == 0:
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
		States: s.stateNames(), Actions: []string{"u"}, Inputs: s.inputNames(), Context: s.contextNames(),
		Plant: &loop.Plant{}, Plan: s.stated(plan), Logger: s.stated(s.logger),
		Cost: loop.Cost{R: [][]float64{{s.r}}}, Horizon: s.horizon,
	}
	if s.input == setPoint {
		p.Cost.TargetInputs = append(s.inputNames(), make([]string, n-1)...)
	}
	for i := range n {
		noise, weight := make([]float64, n), make([]float64, n)
		noise[i], weight[i] = s.spread[i]*s.spread[i], s.q[i]
		p.Plant.A, p.Plant.B = append(p.Plant.A, s.a[i][:n]), append(p.Plant.B, []float64{s.staleGain * s.b[i]})
		p.Plant.Noise, p.Cost.Q = append(p.Plant.Noise, noise), append(p.Cost.Q, weight)
	}
	return p
}

func (s *Scenario) stated(p policy) loop.Plan {
	if p.integral != 0 {
		pid := loop.PID{}
		for i, name := range s.stateNames() {
			pid = append(pid, loop.PIDLoop{State: name, Action: "u", Kp: -p.gain[i]})
		}
		pid[0].Ki, pid[0].Setpoint, pid[0].Bias, pid[0].Dither = -p.integral, p.aim, p.offset, math.Sqrt(p.dither)
		if s.input == setPoint {
			pid[0].SetpointInput = s.inputNames()[0]
		}
		return pid
	}
	if p.schedule == nil {
		return loop.Policy{Gain: [][]float64{p.gain[:s.states]}, Offset: []float64{p.offset}, Covariance: [][]float64{{p.dither}}}
	}
	var schedule loop.Schedule
	for _, offset := range p.schedule {
		schedule.Offsets = append(schedule.Offsets, []float64{offset})
	}
	return schedule
}
