package sums

import (
	"errors"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/evaluation/memory"
)

// allowance is for what grows with the log: its contexts, its actions and its longest episode.
var allowance = memory.Allowance{For: "decisions", Bytes: 16 << 20}

// stepBytes is about the memory of a step that waits to be added.
const stepBytes = 260

// Memory is the most bytes that an evaluation of so many plans holds before it borrows.
func Memory(plans int) int {
	// The groups of long episodes are counted twice, for a join, and the jackknife's besides.
	lastStage, _ := stageOf(rowblock.MaxSteps - 1)
	groups := (2*(mostStretches+mostPeriods) + mostGroups + unitGroups) * 8 * lastStage * StageTerms * plans
	return 4<<20 + groups + allowance.Bytes
}

// Bytes is about how much memory the totals hold.
func (t *Totals) Bytes() int {
	total := 1024
	for _, group := range slices.Concat(t.Grouping.Stretches, t.Grouping.ByTime.Sums, t.Grouping.ByUnit[:]) {
		total += 24 + group.Bytes()
	}
	for _, plan := range t.Plans {
		total += 16*cap(plan.Histogram) + 32*cap(plan.Stages) + plan.contexts.Bytes()
	}
	return total
}

func (t *Totals) peakContextBytes() (total int) {
	for _, plan := range t.Plans {
		total += plan.contexts.PeakBytes()
	}
	return total
}

// hold counts what the scan has after a block. If that can never fit, the fault is in the block's last row.
func (s *scan) hold(b *rowblock.Block) error {
	s.mostSteps = max(s.mostSteps, len(s.steps.positions))
	labels, steps := s.totals.peakContextBytes(), stepBytes*s.mostSteps
	err := s.held.Resize(labels + steps)
	if err == nil || errors.Is(err, memory.ErrBusy) || len(b.Lines) == 0 {
		return err
	}
	line := b.Lines[len(b.Lines)-1]
	switch {
	case steps > labels:
		return &evaluation.RowError{Line: line, Field: rowblock.FieldEpisode, Problem: err.Error() + ": log shorter episodes"}
	case len(s.spec.Context) == 0:
		return &evaluation.RowError{Line: line, Field: rowblock.FieldAction, Problem: err.Error() + ": score the plan's probability into the log instead"}
	default:
		return &evaluation.RowError{Line: line, Field: rowblock.FieldContext, Problem: err.Error() + ": name only columns of few values, and no identifiers"}
	}
}
