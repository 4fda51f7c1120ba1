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
	// findings names the checks that failed, or the refusal, and message is what the user was told.
	findings []string
	message  string
}

// A Judge evaluates plans on logs.
type Judge struct {
	Name string
	// dithered is true for a judge that compares a plan with the logged cost alone, dither included.
	dithered bool
	// judge has a judgement for each plan.
	judge func(ctx context.Context, s *Scenario, log evaluation.Blocks, plans []candidate) ([]judgement, error)
}

// The judges: the weights and FQE on their own, and plangate as it comes.
var (
	Weights = alone("weights alone", loop.MIS, loop.PDIS)
	FQE     = alone("FQE alone", loop.FQE, loop.FQE)
	Default = Judge{Name: "default", judge: throughResources}
)

// Judges lists who judges a scenario, the default first. The methods alone are compared where the
// user states the Loop and its logger has no integral. The weights are spared a growing log.
func (s *Scenario) Judges(compared bool) []Judge {
	switch {
	case !compared || s.fitted || s.logger.integral != 0:
		return []Judge{Default}
	case s.looks > 0:
		return []Judge{Default, FQE}
	default:
		return []Judge{Default, FQE, Weights}
	}
}

// alone is a method with the stated plant and logger, no history and no checks.
func alone(name string, average, overHorizon loop.Method) Judge {
	return Judge{Name: name, dithered: true, judge: func(ctx context.Context, s *Scenario, log evaluation.Blocks, plans []candidate) ([]judgement, error) {
		return eachOf(plans, func(plan candidate) (judgement, error) {
			p := s.problem(plan.policy)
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
		})
	}}
}

func eachOf(plans []candidate, judge func(candidate) (judgement, error)) (judgements []judgement, err error) {
	judgements = make([]judgement, len(plans))
	for i := 0; i < len(plans) && err == nil; i++ {
		judgements[i], err = judge(plans[i])
	}
	return judgements, err
}

// problem states the Loop, which knows nothing of the flaws.
func (s *Scenario) problem(plan policy) loop.Problem {
	n := s.states
	p := loop.Problem{
		States: s.stateNames(), Actions: s.actionNames(), Inputs: s.inputNames(), Context: s.contextNames(),
		Plant: &loop.Plant{}, Plan: s.stated(plan), Logger: s.stated(s.logger),
		Cost: loop.Cost{Q: diagonal(s.q[:n]), R: diagonal(s.r[:s.actions])}, Horizon: s.horizon,
	}
	if s.input == setPoint {
		p.Cost.TargetInputs = append(s.inputNames(), make([]string, n-1)...)
	}
	variances := make([]float64, n)
	for i := range n {
		variances[i] = s.spread[i] * s.spread[i]
		p.Plant.A = append(p.Plant.A, s.a[i][:n])
		p.Plant.B = append(p.Plant.B, []float64{s.staleGain * s.b[0][i], s.staleGain * s.b[1][i]}[:s.actions])
	}
	p.Plant.Noise = diagonal(variances)
	return p
}

func diagonal(entries []float64) (rows [][]float64) {
	for i, entry := range entries {
		rows = append(rows, make([]float64, len(entries)))
		rows[i][i] = entry
	}
	return rows
}

func (s *Scenario) stated(p policy) loop.Plan {
	if p.integral != 0 {
		return s.statedPID(p)
	}
	if p.schedule == nil {
		stated := loop.Policy{Offset: p.offset[:s.actions], Covariance: diagonal(p.dither[:s.actions])}
		for k := range s.actions {
			stated.Gain = append(stated.Gain, p.gain[k][:s.states])
		}
		return stated
	}
	var schedule loop.Schedule
	for _, offset := range p.schedule {
		schedule.Offsets = append(schedule.Offsets, []float64{offset})
	}
	return schedule
}

// statedPID has a loop from each state to each action.
func (s *Scenario) statedPID(p policy) (pid loop.PID) {
	for k, action := range s.actionNames() {
		for i, state := range s.stateNames() {
			pid = append(pid, loop.PIDLoop{State: state, Action: action, Kp: -p.gain[k][i]})
		}
		first := &pid[k*s.states]
		first.Setpoint, first.Bias, first.Dither = p.aim, p.offset[k], math.Sqrt(p.dither[k])
		if s.input == setPoint {
			first.SetpointInput = s.inputNames()[0]
		}
	}
	pid[0].Ki, pid[0].AntiWindup = -p.integral, p.antiWindup
	return pid
}
