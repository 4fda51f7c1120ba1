package model

import (
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// A Layout places the variables of one step in the vector
//
//	y = (1, z_t, z_{t−1}, …, z_{t−history}, memory),  z = (x, inputs, context, u).
//
// Without memory, the vector for a shorter history is a prefix of that for a longer one.
type Layout struct {
	States, Inputs, Context, Actions int
	History                          int
	// Memory counts what a plan keeps for itself. The logs have none of it.
	Memory int
	// Targets has a bit for each input that is only aimed at, and does not act on the plant.
	Targets     uint32
	Instruments Instruments
	// Derived says that the context columns are worked out from earlier rows, and so need no fit. The first Loads of them are of inputs.
	Derived bool
	Loads   int
}

// Observed is the number of a row's columns that are seen before acting.
func (l Layout) Observed() int { return l.States + l.Inputs + l.Context }

// Width is the number of a row's columns.
func (l Layout) Width() int { return l.Observed() + l.Actions }

// At is the index of a column, lag steps back.
func (l Layout) At(lag, column int) int { return 1 + lag*l.Width() + column }

// Size is the length of y without its memory.
func (l Layout) Size() int { return l.At(l.History+1, 0) }

// Full is the length of y with its memory.
func (l Layout) Full() int { return l.Size() + l.Memory }

// WithHistory is the layout with another history.
func (l Layout) WithHistory(history int) Layout {
	l.History = history
	return l
}

// ObservedAt is the indices of what is seen before acting, lag steps back.
func (l Layout) ObservedAt(lag int) []int { return linalg.Span(l.At(lag, 0), l.At(lag, l.Observed())) }

// InputsAt is the indices of the inputs, lag steps back.
func (l Layout) InputsAt(lag int) []int { return l.ObservedAt(lag)[l.States:][:l.Inputs] }

// ActionsAt is the indices of the actions, lag steps back.
func (l Layout) ActionsAt(lag int) []int { return linalg.Span(l.At(lag, l.Observed()), l.At(lag+1, 0)) }

// Known is the indices of all that the logs show before acting: y without u_t.
func (l Layout) Known() []int {
	return append(linalg.Span(0, l.At(0, l.Observed())), linalg.Span(l.At(1, 0), l.Size())...)
}

// Next is the indices of the next observations in a table of (y, x').
func (l Layout) Next() []int { return linalg.Span(l.Size(), l.Size()+l.Observed()) }

// NextStates is the part of Next that is states.
func (l Layout) NextStates() []int { return l.Next()[:l.States] }

// NextInputs is the part of Next that is inputs.
func (l Layout) NextInputs() []int { return l.Next()[l.States:][:l.Inputs] }

// Column is the column of an index of (y, x'), or −1 for the constant.
func (l Layout) Column(at int) int { return (at - 1) % l.Width() }

// WithoutTargets drops the indices of inputs that are only aimed at.
func (l Layout) WithoutTargets(indices []int) []int {
	return slices.DeleteFunc(indices, func(at int) bool { return l.IsTarget(l.Column(at)) })
}

// Causes is the indices of (y, x') that may move the states. A load often shows in the state
// of its own row, so the next inputs are among them.
func (l Layout) Causes() []int {
	return l.WithoutTargets(append(linalg.Span(0, l.Size()), l.NextInputs()...))
}

// Acting says where each entry of y comes from in (y, u, memory) when u is chosen.
func (l Layout) Acting() []int {
	from := linalg.Span(0, l.Full())
	copy(from[l.At(0, l.Observed()):], linalg.Span(l.Full(), l.Full()+l.Actions))
	copy(from[l.Size():], linalg.Span(l.Full()+l.Actions, l.Full()+l.Actions+l.Memory))
	return from
}

// Advancing says where each entry of y comes from in (y, x') when x' is seen. The
// action keeps its old value until the next one is chosen.
func (l Layout) Advancing() []int {
	from := linalg.Span(0, l.Full())
	copy(from[1:], linalg.Span(l.Full(), l.Full()+l.Observed()))
	copy(from[l.At(1, 0):], linalg.Span(1, l.At(l.History, 0)))
	return from
}

// Remembered stands for an entry of memory among a linear Gaussian's reads, until WithMemory places it.
func Remembered(entry int) int { return -1 - entry }

// WithMemory makes room for the memory of a policy, which draws its next memory after its actions.
func (l Layout) WithMemory(policy LinearGaussian) (Layout, LinearGaussian) {
	if l.Memory = linalg.Rows(policy.Coefficients) - l.Actions; l.Memory > 0 {
		policy.Reads = slices.Clone(policy.Reads)
		for i, at := range policy.Reads {
			if at < 0 {
				policy.Reads[i] = l.Size() + Remembered(at)
			}
		}
	}
	return l, policy
}
