package loop

import "slices"

// A layout places the variables of one step in the vector
//
//	y = (1, z_t, z_{t−1}, …, z_{t−history}, memory),  z = (x, inputs, context, u).
//
// Without memory, the vector for a shorter history is a prefix of that for a longer one.
type layout struct {
	states, inputs, context, actions int
	history                          int
	// memory counts what a plan keeps for itself. The logs have none of it.
	memory int
	// targets has a bit for each input that is only aimed at, and does not act on the plant.
	targets uint32
}

// observed is the number of a row's columns that are seen before acting.
func (l layout) observed() int { return l.states + l.inputs + l.context }

func (l layout) width() int { return l.observed() + l.actions }

// at is the index of a column, lag steps back.
func (l layout) at(lag, column int) int { return 1 + lag*l.width() + column }

// size is the length of y up to its memory, and full with it.
func (l layout) size() int { return l.at(l.history+1, 0) }
func (l layout) full() int { return l.size() + l.memory }

func (l layout) withHistory(history int) layout {
	l.history = history
	return l
}

// observedAt, inputsAt and actionsAt are the indices of those columns, lag steps back.
func (l layout) observedAt(lag int) []int { return span(l.at(lag, 0), l.at(lag, l.observed())) }
func (l layout) inputsAt(lag int) []int   { return l.observedAt(lag)[l.states:][:l.inputs] }
func (l layout) actionsAt(lag int) []int  { return span(l.at(lag, l.observed()), l.at(lag+1, 0)) }

// known is the indices of all that the logs show before acting: y without u_t.
func (l layout) known() []int {
	return append(span(0, l.at(0, l.observed())), span(l.at(1, 0), l.size())...)
}

// next is the indices of the next observations in a table of (y, x'), and nextStates and
// nextInputs those of its parts.
func (l layout) next() []int       { return span(l.size(), l.size()+l.observed()) }
func (l layout) nextStates() []int { return l.next()[:l.states] }
func (l layout) nextInputs() []int { return l.next()[l.states:][:l.inputs] }

// column is the column of an index of (y, x'), or −1 for the constant.
func (l layout) column(at int) int { return (at - 1) % l.width() }

// withoutTargets drops the indices of inputs that are only aimed at.
func (l layout) withoutTargets(indices []int) []int {
	return slices.DeleteFunc(indices, func(at int) bool {
		input := l.column(at) - l.states
		return input >= 0 && l.targets>>input&1 == 1
	})
}

// causes is the indices of (y, x') that may move the states. A load often shows in the state
// of its own row, so the next inputs are among them.
func (l layout) causes() []int { return l.withoutTargets(append(span(0, l.size()), l.nextInputs()...)) }

// acting says where each entry of y comes from in (y, u, memory) when u is chosen.
func (l layout) acting() []int {
	from := span(0, l.full())
	copy(from[l.at(0, l.observed()):], span(l.full(), l.full()+l.actions))
	copy(from[l.size():], span(l.full()+l.actions, l.full()+l.actions+l.memory))
	return from
}

// advancing says where each entry of y comes from in (y, x') when x' is seen. The
// action keeps its old value until the next one is chosen.
func (l layout) advancing() []int {
	from := span(0, l.full())
	copy(from[1:], span(l.full(), l.full()+l.observed()))
	copy(from[l.at(1, 0):], span(1, l.at(l.history, 0)))
	return from
}

// remembered stands for an entry of memory among a rule's reads, until the rule is seated.
func remembered(entry int) int { return -1 - entry }

// seat makes room for the memory of a policy, which draws its next memory after its actions.
func (l layout) seat(policy rule) (layout, rule) {
	if l.memory = order(policy.coefficients) - l.actions; l.memory > 0 {
		policy.reads = slices.Clone(policy.reads)
		for i, at := range policy.reads {
			if at < 0 {
				policy.reads[i] = l.size() + remembered(at)
			}
		}
	}
	return l, policy
}
