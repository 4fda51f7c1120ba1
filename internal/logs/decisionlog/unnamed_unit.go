package decisionlog

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
)

const (
	// leastEvidence is the logarithm of the odds from which a column is taken to keep its actions.
	leastEvidence = 16
	// fewestUnits is the fewest values that a column of units has. It must also have twice as many as there are actions.
	fewestUnits = 8
	// keptShare is how often a unit is taken to keep its action.
	keptShare = 0.9
)

// UnnamedUnit returns the column that most clearly has values which repeat and keep one action each, as users do in
// a split by user, or "" if none does.
func (s Sample) UnnamedUnit() (column string) {
	actions, rests := map[string]bool{}, make([]string, len(s.Rows))
	for i, r := range s.Rows {
		actions[r.Action], rests[i] = true, r.Cells
	}
	most := agreement(leastEvidence)
	for _, name := range s.Columns {
		var repeats agreement
		last := map[string]*sampleRow{}
		for i := range s.Rows {
			var value string
			if value, rests[i], _ = strings.Cut(rests[i], "\x00"); value == "" {
				continue
			}
			if earlier := last[value]; earlier != nil {
				repeats.add(earlier, &s.Rows[i])
			}
			last[value] = &s.Rows[i]
		}
		// What follows from the action, as a latency or a backend's name does, keeps it too. But then so do neighbouring values.
		if repeats > most && len(last) >= max(fewestUnits, 2*len(actions)) && neighbours(last) < 0 {
			column, most = name, repeats
		}
	}
	return column
}

// An agreement is the evidence that the second of each pair of rows was given the action of the first. If each action was
// drawn afresh with its propensity, each pair's odds have a mean of at most 1, so it passes x
// with a probability below exp(−x).
type agreement float64

func (a *agreement) add(first, second *sampleRow) {
	odds := 1 - keptShare
	if first.Action == second.Action {
		odds += keptShare / second.Propensity
	}
	*a += agreement(math.Log(odds))
}

// neighbours pairs the rows of values that are next to each other, as numbers or else as texts.
func neighbours(rows map[string]*sampleRow) (a agreement) {
	numbers := map[string]float64{}
	for value := range rows {
		numbers[value], _ = cells.ParseFinite(value)
	}
	values := slices.SortedFunc(maps.Keys(rows), func(x, y string) int { return cmp.Or(cmp.Compare(numbers[x], numbers[y]), cmp.Compare(x, y)) })
	for i, value := range values[1:] {
		a.add(rows[values[i]], rows[value])
	}
	return a
}
