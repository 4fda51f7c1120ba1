package sums

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
)

// version changes whenever what is summed, or how it is encoded, does.
const version = 4

// A Spec is all that decides the sums of a log.
type Spec struct {
	// Context names the context columns.
	Context []string
	// Tables has the plan's table and, if there is a baseline, that one's. A scored plan has nil.
	Tables []*contexts.Table
	// Modelled says that the plan's residuals are taken from the reward model. A baseline's never are.
	Modelled bool
	// Clip, if set, replaces each weight, and ClipRule says how in words, with the threshold.
	Clip      func(weight, threshold float64) float64
	Threshold float64
	ClipRule  string
	// Bounds are those stated for a reward, and may be infinite.
	Bounds   Extent
	Discount float64
}

// Key is a digest that only equal specs share.
func (s *Spec) Key() string {
	// Adding 0 turns −0 into 0.
	text := fmt.Appendf(nil, "%d %q %t %q %v %v %v\n", version, s.Context, s.Modelled, s.ClipRule, s.Bounds.Low+0, s.Bounds.High+0, s.Discount)
	for _, table := range s.Tables {
		if table != nil {
			text = table.AppendKey(text)
		}
		text = append(text, '\n')
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// ReadsActions reports whether some plan is a table, which needs each row's action.
func (s *Spec) ReadsActions() bool {
	return slices.ContainsFunc(s.Tables, func(t *contexts.Table) bool { return t != nil })
}

// AllowsExact reports whether the exact interval could apply, were the log growing and of single steps.
func (s *Spec) AllowsExact() bool { return !math.IsInf(s.Bounds.Width(), 0) && len(s.Tables) == 1 }
