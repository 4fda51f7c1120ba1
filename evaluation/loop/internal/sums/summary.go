package sums

import (
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

const (
	// MostGroups bounds the groups kept. A long log has more than half as many.
	MostGroups = 80
	// mostDrivenGroups bounds the stretches of time where there are inputs, which stay put for
	// long and so tie short neighbours together.
	mostDrivenGroups = 16
	// mostWideGroups bounds the groups of a log with many columns: each costs a fit of its own, whose
	// time grows with their cube.
	mostWideGroups = 24
	// FewestClusters is how many units, or episodes, it takes to group by them
	// and not by time.
	FewestClusters = 20
	// mostStretches bounds the timeline, and so sets how late a change can be seen.
	mostStretches = 256
)

// A Summary is all that is kept of a log. It does not depend on the plan, nor,
// without a horizon, on the cost.
type Summary struct {
	// View and TimelineHistory are those of the spec.
	View            View
	TimelineHistory int
	Groups          []evaluation.Sums
	Total           evaluation.Sums
	// Timeline has EveryRow and InputGram for short stretches of time.
	Timeline []evaluation.Sums
	// ByUnit has the groups of units, if there are several. ByLevel has EveryRow and InputGram for each level of the first inputs.
	ByUnit  []evaluation.Sums
	ByLevel [][]evaluation.Sums
	// Buckets is nil unless the log is derived.
	Buckets *Buckets
	// Outliers has the lines of the first outlying rows, if the log gives lines.
	Outliers []int64
	// Ranges has the least and the greatest value of each action.
	Ranges [][2]float64
	// FirstStart and LastStart are the ticks at which episodes or windows began.
	FirstStart, LastStart int64

	// Runs counts the first rows of Units and episodes.
	Transitions, Units, Runs int
	Episodes, ShortEpisodes  int
	// LongestRuns has the rows with an action in each of the longest runs that could start a horizon.
	LongestRuns []int
	// Episodic is true if the log has episodes of its own.
	Episodic bool
}

// SeenAs is the view of the sums for a fit in the given layout.
func (summary *Summary) SeenAs(l model.Layout) View {
	return View{Stored: summary.View.Stored, Seen: l}
}

// Gram is Σ (y, x') (y, x')ᵀ over every row that has the layout's history.
func (summary *Summary) Gram(l model.Layout) linalg.Matrix {
	return summary.SeenAs(l).Gram(summary.Total, AllRows, MaxLags)
}

// Rows counts the transitions that reach back so far.
func (summary *Summary) Rows(history int) int {
	return int(summary.View.Count(summary.Total, EveryRow, history, MaxLags))
}

// LongestHorizon is the longest, up to most, that enough episodes or windows reach.
func (summary *Summary) LongestHorizon(most int) int {
	for horizon := min(most, slices.Max(summary.LongestRuns)); horizon > 0; horizon-- {
		stretches := 0
		for _, run := range summary.LongestRuns {
			if summary.Episodic {
				run = min(run, horizon)
			}
			stretches += run / horizon
		}
		if stretches >= FewestEpisodes {
			return horizon
		}
	}
	return 0
}

// FewestEpisodes is the fewest episodes or windows that give a horizon its starts and
// its baseline.
const FewestEpisodes = 20

// MostNarrow is the most variables that do not make a problem wide. Auto tries no FQE on a wide one,
// lags included, since those sums grow with the variables' fourth power.
const MostNarrow = 12
