package decision

import (
	"errors"

	"github.com/plangate/plangate/evaluation/memory"
)

// growing is the allowance for what grows with the log: its contexts, its actions and its longest episode.
var growing = memory.Allowance{For: "decisions", Bytes: 16 << 20}

// Memory is the most bytes that one evaluation holds. A log with tens of thousands of contexts, or of steps
// in one episode, takes the rest from the context's [memory.Reserve].
func (p Problem) Memory() int {
	// The groups of long episodes, twice for a join, and the jackknife's.
	lastStage, _ := stageOf(MaxSteps - 1)
	groups := (2*mostStretches + mostGroups) * 8 * lastStage * stageTerms * len(p.plans())
	return 4<<20 + groups + growing.Bytes
}

// About the bytes that each of these takes, besides its texts.
const (
	situationBytes = 128
	menuBytes      = 96
	noveltyBytes   = 72
	entryBytes     = 64
	stepBytes      = 220
)

func textBytes(labels []string) (total int) {
	for _, label := range labels {
		total += 16 + len(label)
	}
	return total
}

func mapBytes(probabilities map[string]float64) int { return max(256, 48*len(probabilities)) }

func (c *chooser) bytes() (total int) {
	for _, choice := range c.choices {
		total += 256 + mapBytes(choice.probabilities)
	}
	return total
}

// labelBytes counts the situations twice, since encoding or joining a tally copies them.
func (s *scan) labelBytes() (total int) {
	for _, side := range s.tally.sums.Sides {
		total += 2*side.situations.bytes + side.situations.indexBytes
	}
	return total
}

// hold counts what the scan has after a block. If that can never fit, the fault is in the block's last row.
func (s *scan) hold(b *Block) error {
	s.mostSteps = max(s.mostSteps, len(s.steps.places))
	labels, steps := s.labelBytes(), stepBytes*s.mostSteps
	err := s.held.Resize(labels + steps)
	if err == nil || errors.Is(err, memory.ErrBusy) || len(b.Lines) == 0 {
		return err
	}
	line := b.Lines[len(b.Lines)-1]
	switch {
	case steps > labels:
		return &RowError{line, FieldEpisode, err.Error() + ": log shorter episodes"}
	case len(s.tally.problem.Context) == 0:
		return &RowError{line, FieldAction, err.Error() + ": score the plan's probability into the log instead"}
	default:
		return &RowError{line, FieldContext, err.Error() + ": name only columns of few values, and no identifiers"}
	}
}
