package loop

import "github.com/plangate/plangate/policy"

// A Plan chooses actions: a [Policy], a [Schedule], a [Controller] or a [PID], perhaps [Named].
// Its x is the states and then the inputs, and its u the actions. Each matrix is a slice of rows,
// and one that is omitted is zero.
type Plan interface {
	validate(field string, p ports) error
	// law also returns the names of the x and the u that it is written in.
	law(p ports) (policy.Law, ports)
	traits() traits
}

// traits is what must be known of a plan before it is compiled.
type traits struct {
	// steps is a schedule's length.
	steps int
	// remembers is true for a plan with memory of its own.
	remembers bool
	// setpoints names the inputs that the plan aims at.
	setpoints []string
}

// A Policy is u ~ N(Gain x + Offset, Covariance), for ever. Gain has a row for each action. Without a
// Covariance the policy is deterministic.
type Policy struct {
	Gain       [][]float64
	Offset     []float64
	Covariance [][]float64
}

// A Schedule is u_t ~ N(Gains[t] x + Offsets[t], Covariance), and ends after its
// last step. Without Gains it is open loop.
type Schedule struct {
	Gains      [][][]float64
	Offsets    [][]float64
	Covariance [][]float64
}

// A Controller has a memory h, which is zero at the start of a horizon:
//
//	u ~ N(C h + D x + Offset, Covariance),  h' = A h + B x + MemoryOffset
type Controller policy.Controller

// A PID is shorthand for a Controller. Each action is the sum of its loops.
type PID []PIDLoop

// A PIDLoop is one loop of a PID.
type PIDLoop = policy.PIDLoop

// A Named plan says by name what its x and u are. States may be any of the problem's states and
// inputs, and Actions is all its actions, each in any order. An empty list is the default.
type Named struct {
	States, Actions []string
	Plan            Plan
}

func (Policy) traits() traits { return traits{} }

func (s Schedule) traits() traits { return traits{steps: max(len(s.Gains), len(s.Offsets))} }

func (c Controller) traits() traits { return traits{remembers: c.memory() > 0} }

func (p PID) traits() (t traits) {
	for _, loop := range p {
		t.remembers = t.remembers || loop.Ki != 0 || loop.Kd != 0
		t.setpoints = append(t.setpoints, loop.SetpointInput)
	}
	return t
}

func (n Named) traits() traits { return traitsOf(n.Plan) }

func traitsOf(plan Plan) traits {
	if plan == nil {
		return traits{}
	}
	return plan.traits()
}

func (c Controller) memory() int { return policy.Controller(c).Memory() }

// ports names a plan's x and u.
type ports struct {
	reads, actions []string
	// each says what an entry of x is, in a message.
	each string
}

func (p Problem) ports() ports {
	if len(p.Inputs) == 0 {
		return ports{reads: p.States, actions: p.Actions, each: "state"}
	}
	return ports{reads: p.Columns()[:len(p.States)+len(p.Inputs)], actions: p.Actions, each: "state and then each input"}
}

func (n Named) ports(p ports) ports {
	if len(n.States) > 0 {
		p.reads, p.each = n.States, "of the plan's own states"
	}
	if len(n.Actions) > 0 {
		p.actions = n.Actions
	}
	return p
}
