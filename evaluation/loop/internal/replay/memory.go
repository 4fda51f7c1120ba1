package replay

import (
	"math"
	"slices"

	"github.com/viterin/vek"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

const (
	// near is the reach of a log's lagged sums. Memory beyond it is long.
	near = sums.MaxLags + 1
	// responseScore is the normal score from which an action is seen to act at some lag, out of a hundred.
	responseScore = 4.5
	// responseShare is the share of the strongest response at which the dead time ends.
	responseShare = 1.0 / 3
)

// A Memory is how far back a plant is seen to remember.
type Memory struct {
	// DeadTimes has, for each action, the steps that pass before it moves any state.
	DeadTimes []int
	// Tested is how far back the rows allowed a test, and beyond is that of the terms which lagged sums do not reach.
	Tested int
	beyond fit.Test
}

// Long reports whether the plant remembers more than lagged sums reach, allowing for a design effect.
func (m *Memory) Long(designEffect float64) bool {
	return slices.Max(m.DeadTimes) >= near || m.beyond.Over(designEffect).Rejects()
}

// MemoryOf tests some rows, of which a fit sees the given layout.
func MemoryOf(rows *sums.Rows, seen model.Layout) *Memory {
	m := &Memory{Tested: longestReach(rows, seen, edges[len(edges)-1])}
	c := newChooser(rows, seen, m.Tested)
	terms := c.terms(make([]int, seen.Actions), m.Tested)
	gram, outputs := c.gramOf(terms), among(terms, c.isOutput)
	nearer := among(terms, func(t Term) bool { return c.isCause(t) && t.To <= near })
	m.DeadTimes, m.beyond = c.deadTimes(terms, gram, m.Tested), fit.ResidualsOf(gram, nearer, outputs).Against(fit.ResidualsOf(gram, among(terms, c.isCause), outputs))
	return m
}

// deadTimes finds the first lag at which an action's own movement shows in what the states' past leaves unexplained.
func (c *chooser) deadTimes(terms []Term, gram linalg.Matrix, reach int) []int {
	left := func(causes, outputs []int) [][]float64 {
		r, _ := model.Regress(gram, causes, outputs)
		return c.misses(c.rows, terms, reachOf(terms), r, outputs)
	}
	acts := func(t Term) bool { return c.isAction(t) && t.From == 0 }
	states := left(among(terms, func(t Term) bool { return c.isCause(t) && !c.isAction(t) }), among(terms, c.isOutput))
	moves := left(among(terms, func(t Term) bool { return t.From >= 0 && !acts(t) }), among(terms, acts))
	deadTimes := make([]int, c.seen.Actions)
	for action, move := range moves {
		if dithers := c.seen.Instruments.Dithers; dithers == c.seen.Actions {
			move = c.Columns[c.Layout.Observed()-dithers+action][:len(move)]
			move = vek.SubNumber(move, vek.Mean(move))
		}
		scores := make([]float64, min(reach, len(move)))
		for _, state := range states {
			size := vek.Norm(state) * vek.Norm(move) / math.Sqrt(gram.At(0, 0))
			for lag := range scores {
				if score := math.Abs(vek.Dot(state[lag:], move[:len(move)-lag])) / size; score > scores[lag] {
					scores[lag] = score
				}
			}
		}
		if peak := slices.Max(scores); peak > responseScore {
			deadTimes[action] = slices.IndexFunc(scores, func(score float64) bool { return score >= max(responseScore, responseShare*peak) })
		}
	}
	return deadTimes
}
