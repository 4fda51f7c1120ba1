package loop

// An actor is a plan in a frame: the rule for the action at each step.
type actor struct {
	// rules has one rule for each step, and its last holds from then on.
	rules []rule
	// byDepth makes that one rule for each number of earlier rows that can be read.
	byDepth bool
	// ends is true for a schedule.
	ends bool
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
	rules := make([]rule, len(a.rules))
	for i, r := range a.rules {
		r.noise = noise
		rules[i] = r
	}
	a.rules = rules
	return a
}

func (p Policy) actor(t *task) actor {
	gain := dense(p.Gain, t.actions, t.states)
	return actor{rules: []rule{t.actionFrame().rule(t.stateFrame(), gain, p.Offset, p.Covariance)}}
}

func (s Schedule) actor(t *task) actor {
	a := actor{ends: true}
	for step := range s.steps() {
		a.rules = append(a.rules, s.step(step).actor(t).lasting())
	}
	return a
}

func (s Schedule) steps() int { return max(len(s.Gains), len(s.Offsets)) }

func (s Schedule) step(step int) Policy {
	p := Policy{Covariance: s.Covariance}
	if len(s.Gains) > 0 {
		p.Gain = s.Gains[step]
	}
	if len(s.Offsets) > 0 {
		p.Offset = s.Offsets[step]
	}
	return p
}

// hasDensity reports whether the actor dithers every action.
func (a actor) hasDensity() bool { return factorise(a.lasting().noise).definite() }
