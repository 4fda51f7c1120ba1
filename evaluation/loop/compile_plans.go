package loop

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

func (n Named) policy(problem *model.Problem, p ports) model.Policy {
	return n.Plan.policy(problem, n.ports(p))
}

func (p Policy) policy(problem *model.Problem, ports ports) model.Policy {
	return Controller{D: p.Gain, Offset: p.Offset, Covariance: p.Covariance}.policy(problem, ports)
}

func (s Schedule) policy(problem *model.Problem, p ports) model.Policy {
	a := model.Policy{Steps: s.traits().steps}
	for step := range a.Steps {
		policy := Policy{Covariance: s.Covariance}
		if len(s.Gains) > 0 {
			policy.Gain = s.Gains[step]
		}
		if len(s.Offsets) > 0 {
			policy.Offset = s.Offsets[step]
		}
		a.Stages = append(a.Stages, policy.policy(problem, p).Steady())
	}
	return a
}

// policy draws (u, h') given (x, h), with u in the problem's order.
func (c Controller) policy(problem *model.Problem, p ports) model.Policy {
	memory, reads := c.memory(), len(p.reads)
	gain, offset, covariance := linalg.Zeros(problem.Actions+memory, reads+memory), make([]float64, problem.Actions+memory), linalg.Zeros(problem.Actions+memory, problem.Actions+memory)
	linalg.PlaceRows(gain, 0, 0, c.D)
	linalg.PlaceRows(gain, 0, reads, c.C)
	linalg.PlaceRows(gain, problem.Actions, 0, c.B)
	linalg.PlaceRows(gain, problem.Actions, reads, c.A)
	linalg.PlaceRows(covariance, 0, 0, c.Covariance)
	copy(offset, c.Offset)
	copy(offset[problem.Actions:], c.MemoryOffset)

	columns, rows := positions(p.reads, problem.Names), append(positions(problem.ActionNames(), p.actions), linalg.Span(problem.Actions, problem.Actions+memory)...)
	in, out := problem.Scaler.Pick(columns).Join(model.IdentityScaler(memory)), problem.ActionScaler().Join(model.IdentityScaler(memory))
	r := out.LinearGaussian(in, linalg.Pick(gain, rows, linalg.Span(0, reads+memory)), linalg.Gather(offset, rows), linalg.Pick(covariance, rows, rows))
	for i, column := range columns {
		r.Reads[1+i] = problem.At(0, column)
	}
	for entry := range memory {
		r.Reads[1+reads+entry] = model.Remembered(entry)
	}
	return model.Policy{Stages: []model.LinearGaussian{r}, Remembers: memory > 0}
}

// positions is where each name stands among others.
func positions(names, among []string) []int {
	at := make([]int, len(names))
	for i, name := range names {
		at[i] = slices.Index(among, name)
	}
	return at
}

func (p PID) policy(problem *model.Problem, ports ports) model.Policy {
	return p.controller(ports).policy(problem, ports)
}

// controller remembers the sum of the errors for each loop that integrates, and the last error
// for each that differentiates. Memory that no action reads would count against stability.
func (p PID) controller(ports ports) Controller {
	table := func(rows, columns int) [][]float64 {
		return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
	}
	actions := len(ports.actions)
	c := Controller{C: make([][]float64, actions), D: table(actions, len(ports.reads)), Offset: make([]float64, actions), Covariance: table(actions, actions)}
	var keeps []float64
	for _, loop := range p {
		action, miss := slices.Index(ports.actions, loop.Action), make([]float64, len(ports.reads))
		miss[slices.Index(ports.reads, loop.State)]--
		if loop.SetpointInput != "" {
			miss[slices.Index(ports.reads, loop.SetpointInput)]++
		}
		floats.AddScaled(c.D[action], loop.Kp+loop.Ki+loop.Kd, miss)
		c.Offset[action] += loop.Bias + (loop.Kp+loop.Ki+loop.Kd)*loop.Setpoint
		c.Covariance[action][action] += loop.Dither * loop.Dither
		for _, term := range []struct{ gain, keep float64 }{{loop.Ki, 1}, {-loop.Kd, 0}} {
			if term.gain == 0 {
				continue
			}
			c.B, c.MemoryOffset, keeps = append(c.B, miss), append(c.MemoryOffset, loop.Setpoint), append(keeps, term.keep)
			for i := range c.C {
				c.C[i] = append(c.C[i], 0)
			}
			c.C[action][len(keeps)-1] = term.gain
		}
	}
	for entry, keep := range keeps {
		c.A = append(c.A, make([]float64, len(keeps)))
		c.A[entry][entry] = keep
	}
	return c
}
