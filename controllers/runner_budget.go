package controllers

import "github.com/plangate/plangate/evaluation/memory"

const (
	// ordinaryMemory is enough for a decision plan, or for a loop of a few columns.
	ordinaryMemory = 128 << 20
	// One part in reserveShare of the evaluations' memory is lent to those whose logs turn out to be unusual.
	reserveShare = 4
)

// A budget divides the memory of running evaluations.
type budget struct {
	// admitted is the bytes that the scheduler shares out, by what is known before a log is read.
	admitted int
	reserve  *memory.Reserve
}

func newBudget(bytes int) budget {
	bytes = max(0, bytes)
	return budget{admitted: bytes - bytes/reserveShare, reserve: memory.NewReserve(bytes / reserveShare)}
}

// largest is the most for one evaluation. A large one must leave room for an ordinary one.
func (b budget) largest() int { return max(b.admitted-ordinaryMemory, min(b.admitted, ordinaryMemory)) }
