package excitation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// An Outcome is what the rows say of a stated logger.
type Outcome int

// The outcomes.
const (
	// Untested means that too few rows show what the logger would have done.
	Untested Outcome = iota
	BorneOut
	// OtherRule means that what the logger leaves of an action follows from the state or the past.
	OtherRule
	// OtherDither means that it is larger than the stated dither, or far smaller.
	OtherDither
	// Late means that the logger is borne out once each action is moved up a row.
	Late
	// ChangedLater means that it is borne out by the log's head alone.
	ChangedLater
)

const (
	// negligible is the share of an action's variety that may be unaccounted for, however long the log.
	negligible = 0.02
	// leastDitherShare is the least share of its stated variance that a dither may have.
	leastDitherShare = 0.5
	// fewestTested is the fewest rows that test a logger.
	fewestTested = 30
)

// critical is the normal score at the checks' level.
var critical = -distuv.UnitNormal.Quantile(fit.CheckLevel)

// A LoggerTest is the test of a stated logger against a log's rows.
type LoggerTest struct {
	Outcome Outcome
	// Action is the first that contradicts it. Stated and Seen are the standard deviations, in scaled
	// units, by which that should stray from the logger's rule and by which it does.
	Action       int
	Stated, Seen float64
	// Rest says that an action strays from the rule and its dither column by more than a log's rounding, though too little to contradict the logger.
	Rest bool
}

// BorneOut reports whether a logger was stated, and wrote the log for all that the log shows.
func (t *LoggerTest) BorneOut() bool { return t != nil && t.Outcome == BorneOut }

// Contradicted reports whether a logger was stated, and did not write the log.
func (t *LoggerTest) Contradicted() bool { return t != nil && t.Outcome > BorneOut }

// TestLogger asks whether the logged actions, less what the problem's logger would have done through the actuators, are its dither and nothing
// else. dithers lists the actions whose dither is a column, and variety is the result of [Variety].
func TestLogger(p *model.Problem, rows *sums.Rows, dithers []int, variety []float64) *LoggerTest {
	logger, commands := p.Logger.Steady(), CommandsOf(rows, p.Actuators)
	t := residualsOf(logger, commands, dithers, 0).test(rows, variety)
	if t.Contradicted() && residualsOf(logger, commands, dithers, 1).test(rows, variety).BorneOut() {
		t.Outcome = Late
	}
	return t
}

func (r *residuals) test(rows *sums.Rows, variety []float64) *LoggerTest {
	if len(r.tested) < fewestTested {
		return &LoggerTest{}
	}
	rest := false
	for action, squares := range r.squares {
		mean, spread := stat.MeanStdDev(squares, nil)
		stated, chance := r.stated[action], critical*spread/math.Sqrt(float64(len(squares)))
		t := &LoggerTest{Action: action, Stated: math.Sqrt(stated), Seen: math.Sqrt(mean)}
		tolerance := negligible*variety[action] + linalg.Dependence
		switch {
		case r.related(rows, action, tolerance/4):
			t.Outcome = OtherRule
		case mean-stated > max(chance, tolerance), leastDitherShare*stated-mean > chance:
			t.Outcome = OtherDither
		default:
			rest = rest || stated == 0 && mean > exactShare*variety[action]
			continue
		}
		return t
	}
	return &LoggerTest{Outcome: BorneOut, Rest: rest}
}

// related reports whether a constant, the row's observations, the row before and the last residual explain more of
// an action's residual than chance does, and more than a tolerance.
func (r *residuals) related(rows *sums.Rows, action int, tolerance float64) bool {
	const chunk = 1024
	l, values := rows.Layout, r.values[action]
	terms := 1 + l.Observed() + l.Width() + 2
	total, part := make([]float64, linalg.Packed(terms)), make([]float64, linalg.Packed(terms))
	scratch := linalg.BorrowScratch()
	defer scratch.Free()
	now, before := make([]int, 0, chunk), make([]int, 0, chunk)
	for tested := range slices.Chunk(r.steady, chunk) {
		scratch.Release(0)
		columns := scratch.Columns(terms, len(tested))
		ones, lastValues, ownValues := columns.At(0), columns.At(terms-2), columns.At(terms-1)
		now, before = now[:0], before[:0]
		for i, at := range tested {
			ones[i], lastValues[i], ownValues[i] = 1, values[at-1], values[at]
			now, before = append(now, r.tested[at]), append(before, r.tested[at]-1)
		}
		for column, logged := range rows.Columns {
			if linalg.GatherTo(columns.At(1+l.Observed()+column), logged, before); column < l.Observed() {
				linalg.GatherTo(columns.At(1+column), logged, now)
			}
		}
		columns.Gram(part)
		floats.Add(total, part)
	}
	gram, causes := linalg.Unpack(total, linalg.Span(0, terms)), linalg.Span(0, terms-1)
	if gram.At(0, 0) < float64(model.RowsPerCoefficient*terms) {
		return false
	}
	fitted, idle := model.Regress(gram, causes, []int{terms - 1})
	explained := floats.Dot(fitted.Coefficients.RawRowView(0), gram.RawRowView(terms - 1)[:terms-1])
	return explained > tolerance*gram.At(0, 0) && fit.ChiSquared(explained/fitted.Noise.At(0, 0), terms-1-len(idle)).Rejects()
}
