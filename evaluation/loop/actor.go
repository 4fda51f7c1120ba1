package loop

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// An actor is a plan in a frame: the rule for the action, and for its own next memory, at each step.
type actor struct {
	// rules has one rule for each step, and its last holds from then on.
	rules []rule
	// byDepth makes that one rule for each number of earlier rows that can be read.
	byDepth bool
	traits
}

func (a actor) at(step, depth int) rule {
	if a.byDepth {
		step = depth
	}
	return a.rules[min(step, len(a.rules)-1)]
}

// lasting is the rule that holds in the long run.
func (a actor) lasting() rule { return a.rules[len(a.rules)-1] }

// withNoise returns the actor with another dither.
func (a actor) withNoise(noise matrix) actor {
	a.rules = slices.Clone(a.rules)
	for i := range a.rules {
		a.rules[i].noise = noise
	}
	return a
}

// dithers reports whether the actor dithers every one of so many actions.
func (a actor) dithers(actions int) bool {
	return factorise(block(a.lasting().noise, 0, actions)).definite()
}

func (n Named) actor(t *task, p ports) actor { return n.Plan.actor(t, n.ports(p)) }

func (p Policy) actor(t *task, ports ports) actor {
	return Controller{D: p.Gain, Offset: p.Offset, Covariance: p.Covariance}.actor(t, ports)
}

func (s Schedule) actor(t *task, p ports) actor {
	a := actor{traits: s.traits()}
	for step := range a.steps {
		policy := Policy{Covariance: s.Covariance}
		if len(s.Gains) > 0 {
			policy.Gain = s.Gains[step]
		}
		if len(s.Offsets) > 0 {
			policy.Offset = s.Offsets[step]
		}
		a.rules = append(a.rules, policy.actor(t, p).lasting())
	}
	return a
}

// actor is the rule for (u, h') given (x, h), with u in the problem's order.
func (c Controller) actor(t *task, p ports) actor {
	memory, reads := c.memory(), len(p.reads)
	gain, offset, covariance := zeros(t.actions+memory, reads+memory), make([]float64, t.actions+memory), zeros(t.actions+memory, t.actions+memory)
	placeRows(gain, 0, 0, c.D)
	placeRows(gain, 0, reads, c.C)
	placeRows(gain, t.actions, 0, c.B)
	placeRows(gain, t.actions, reads, c.A)
	placeRows(covariance, 0, 0, c.Covariance)
	copy(offset, c.Offset)
	copy(offset[t.actions:], c.MemoryOffset)

	columns, rows := positions(p.reads, t.problem.Columns()), append(positions(t.problem.Actions, p.actions), span(t.actions, t.actions+memory)...)
	in, out := t.frame.pick(columns).join(plainFrame(memory)), t.actionFrame().join(plainFrame(memory))
	r := out.rule(in, pick(gain, rows, span(0, reads+memory)), gather(offset, rows), pick(covariance, rows, rows))
	for i, column := range columns {
		r.reads[1+i] = t.at(0, column)
	}
	for entry := range memory {
		r.reads[1+reads+entry] = remembered(entry)
	}
	return actor{rules: []rule{r}, traits: c.traits()}
}

// positions is where each name stands among others.
func positions(names, among []string) []int {
	at := make([]int, len(names))
	for i, name := range names {
		at[i] = slices.Index(among, name)
	}
	return at
}

func (p PID) actor(t *task, ports ports) actor { return p.controller(ports).actor(t, ports) }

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
