package fit

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

const (
	// MostChosenHistory is the longest history that is chosen unasked.
	MostChosenHistory = 3
	// leastShareOfSample is the share of the transitions that must reach back as far as a fit.
	leastShareOfSample = 0.1
)

// Histories is how far back the method reads, and how far the checks do.
type Histories struct{ Method, Checks int }

// A HistoryChoice is what bears on the choice of a history, besides the log.
type HistoryChoice struct {
	// Stated, if not nil, is the method's history.
	Stated *int
	// Narrow keeps a chosen history short enough for FQE.
	Narrow bool
	// Unchecked says that no checks will run.
	Unchecked bool
}

// ReadsLog reports whether the choice needs any sums.
func (c HistoryChoice) ReadsLog() bool { return !c.Unchecked || c.Stated == nil }

// Choose gives the checks the furthest lag that explains the next state better than
// those before it do alone: on a fit that is too short, every other assumption would seem to
// fail. The method takes the same, unless one is stated or FQE would grow too wide.
func (c HistoryChoice) Choose(p *model.Problem, summary *sums.Summary) Histories {
	shown := 0
	if c.ReadsLog() {
		shown = furthestLag(p.Layout, summary, func(history int) bool { return LagsMatter(p, summary, history-1, history, 1) })
	}
	method := shown
	for method > 0 && c.Narrow && p.WithHistory(method).Size()-1 > sums.MostNarrow {
		method--
	}
	method = max(*cmp.Or(c.Stated, &method), p.Cost.History)
	return Histories{method, max(method, shown)}
}

// LoggerHistory is the furthest lag that the logger seems to read.
func LoggerHistory(l model.Layout, summary *sums.Summary) int {
	return furthestLag(l, summary, func(history int) bool {
		l := l.WithHistory(history)
		known := l.Known()
		nearer := len(known) - l.Width()
		return TestMore(summary.Gram(l), known[:nearer], known[nearer:], l.ActionsAt(0)).Rejects()
	})
}

func furthestLag(l model.Layout, summary *sums.Summary, matters func(history int) bool) int {
	history := DeepestUseful(l, summary, MostChosenHistory)
	for history > 0 && !matters(history) {
		history--
	}
	return history
}

// LagsMatter reports whether the lags after one history, up to another, explain the next state
// or, over a horizon, the next inputs, allowing for a design effect.
func LagsMatter(p *model.Problem, summary *sums.Summary, from, to int, designEffect float64) bool {
	l := p.WithHistory(to)
	gram := summary.Gram(l)
	further := func(at int) bool { return at >= l.At(from+1, 0) && at < l.Size() }
	explain := func(causes, effects []int) bool {
		nearer := slices.DeleteFunc(slices.Clone(causes), further)
		return ResidualsOf(gram, nearer, effects).Against(ResidualsOf(gram, causes, effects)).Over(designEffect).Rejects()
	}
	return explain(l.Causes(), l.NextStates()) || p.Horizon > 0 && l.Inputs > 0 && explain(inputStage(l, gram).Reads, l.NextInputs())
}

// DeepestUseful is the longest history, up to most, that enough rows have for a fit.
func DeepestUseful(l model.Layout, summary *sums.Summary, most int) int {
	for history := most; history > 0; history-- {
		rows := summary.View.Count(summary.Total, sums.EveryRow, history, sums.MaxLags)
		if rows >= float64(model.RowsPerCoefficient*l.WithHistory(history).Size()) && rows >= leastShareOfSample*float64(summary.Transitions) {
			return history
		}
	}
	return 0
}
