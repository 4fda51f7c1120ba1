package loop

// A layout places the variables of one step in the vector
//
//	y = (1, z_t, z_{t−1}, …, z_{t−history}),  z = (x, context, u).
//
// The vector for a shorter history is a prefix of that for a longer one.
type layout struct {
	states, context, actions int
	history                  int
}

// observed is the number of a row's columns that are seen before acting.
func (l layout) observed() int { return l.states + l.context }

func (l layout) width() int { return l.observed() + l.actions }

// at is the index of a column, lag steps back.
func (l layout) at(lag, column int) int { return 1 + lag*l.width() + column }

func (l layout) size() int { return l.at(l.history+1, 0) }

func (l layout) withHistory(history int) layout {
	l.history = history
	return l
}

// observedAt and actionsAt are the indices of those columns, lag steps back.
func (l layout) observedAt(lag int) []int { return span(l.at(lag, 0), l.at(lag, l.observed())) }
func (l layout) actionsAt(lag int) []int  { return span(l.at(lag, l.observed()), l.at(lag+1, 0)) }

// known is the indices of all that is known before acting: y without u_t.
func (l layout) known() []int {
	return append(span(0, l.at(0, l.observed())), span(l.at(1, 0), l.size())...)
}

// next is the indices of the next observations, where they follow y.
func (l layout) next() []int { return span(l.size(), l.size()+l.observed()) }

// acting says where each entry of y comes from in (y, u) when u is chosen.
func (l layout) acting() []int {
	from := span(0, l.size())
	copy(from[l.at(0, l.observed()):], span(l.size(), l.size()+l.actions))
	return from
}

// advancing says where each entry of y comes from in (y, x') when x' is seen. The
// action keeps its old value until the next one is chosen.
func (l layout) advancing() []int {
	from := span(0, l.size())
	copy(from[1:], l.next())
	copy(from[l.at(1, 0):], span(1, l.at(l.history, 0)))
	return from
}
