package excitation

import (
	"slices"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Source is where a log's evidence comes from.
type Source string

// The sources.
const (
	// Unknown allows no pass.
	Unknown      Source = ""
	Randomised   Source = "Randomised"
	StatedLogger Source = "StatedLogger"
	DitherColumn Source = "DitherColumn"
	SetPoint     Source = "SetPoint"
)

const (
	// leastFirstStage is the usual bound below which instruments are too weak to be trusted.
	leastFirstStage = 10
	// exactShare is the share of the actions' variety below which a log's rounding may account for it.
	exactShare = 1e-4
	// mostGrowth is how many times more of the actions the whole log may leave unexplained than its head does.
	mostGrowth = 1.04
)

// Claims is what the caller stated, with what the log's head showed of it.
type Claims struct {
	Randomised bool
	// Dithers lists the actions that have dither columns, in the order of those.
	Dithers []int
	// Logger is nil if none was stated.
	Logger *LoggerTest
	// Head is the sums of the log's head.
	Head *sums.Summary
}

// An Identification says what a log's evidence rests on.
type Identification struct {
	Source Source
	// Instruments are used if the actions also move in ways that the source does not account for.
	Instruments model.Instruments
	// Logger is the test of the stated logger, if there is one.
	Logger *LoggerTest
	// Weak says that there are instruments, and that they move the actions too little.
	Weak bool
	// Misfit says that no order of the plant passes Sargan's test.
	Misfit bool
}

// Identify takes all of the actions' movement as evidence if all of it is accounted for, and otherwise what the instruments cause.
func Identify(l model.Layout, c Claims, summary *sums.Summary) Identification {
	id := Identification{Logger: c.Logger}
	l.Instruments = model.Instruments{Dithers: len(c.Dithers)}
	if summary != c.Head && c.Logger.BorneOut() {
		id.Logger = c.Logger.throughout(l, c.Head, summary)
	}
	switch {
	case c.Randomised:
		id.Source = Randomised
	case len(c.Dithers) == l.Actions && exact(l, summary):
		id.Source = DitherColumn
	case id.Logger.BorneOut() && (len(c.Dithers) == 0 || !id.Logger.Rest):
		id.Source = StatedLogger
	case len(c.Dithers) > 0 || l.Targets != 0:
		l.History = fit.DeepestUseful(l, summary, sums.MaxLags)
		gram := summary.Gram(l)
		if id.Weak = !(fit.FirstStage(l, gram) >= leastFirstStage); id.Weak {
			return id
		}
		if id.Source = DitherColumn; len(c.Dithers) == 0 {
			id.Source = SetPoint
		}
		order, passed := fit.LowestOrder(l, gram)
		id.Instruments, id.Misfit = model.Instruments{Used: true, Dithers: len(c.Dithers), Order: order}, !passed
	}
	return id
}

// exact reports whether each action follows from its own row's observations and dither.
func exact(l model.Layout, summary *sums.Summary) bool {
	l.History = 0
	gram := summary.Gram(l)
	without, with := unexplained(l, gram, l.Known()), unexplained(l, gram, slices.Concat(l.Known(), l.DithersAt(0)))
	for action := range l.Actions {
		if !(with[action] < exactShare*without[action]) {
			return false
		}
	}
	return true
}

// unexplained is the variance that some indices leave in each action.
func unexplained(l model.Layout, gram linalg.Matrix, by []int) []float64 {
	r, _ := model.Regress(gram, by, l.ActionsAt(0))
	left := make([]float64, l.Actions)
	for action := range left {
		left[action] = max(0, r.Noise.At(action, action))
	}
	return left
}

// Variety is the variance of each action that the plant's own past leaves unexplained. It is what a fit learns from.
func Variety(l model.Layout, summary *sums.Summary) []float64 {
	l.History = fit.DeepestUseful(l, summary, sums.MaxLags)
	return unexplained(l, summary.Gram(l), l.WithoutTargets(l.Known()))
}

// throughout is the test of a log's head, failed if the rest of the log has more movement than that showed.
func (t *LoggerTest) throughout(l model.Layout, head, whole *sums.Summary) *LoggerTest {
	l.History = min(fit.DeepestUseful(l, head, sums.MaxLags), fit.DeepestUseful(l, whole, sums.MaxLags))
	by := l.Known()
	for lag := range l.History + 1 {
		by = append(by, l.DithersAt(lag)...)
	}
	first, all, variety := unexplained(l, head.Gram(l), by), unexplained(l, whole.Gram(l), by), Variety(l, head)
	for action := range l.Actions {
		if whole.Transitions > head.Transitions && all[action] > mostGrowth*first[action]+negligible*variety[action] {
			return &LoggerTest{Outcome: ChangedLater, Action: action}
		}
	}
	return t
}
