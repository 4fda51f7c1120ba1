package replay

import (
	"math"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A fittedLogger is the logger as a log's head shows it, with no more dither than the plan has.
type fittedLogger struct {
	problem *model.Problem
	// rule reads every column, and level is its constant.
	rule  response
	level []float64
	// ditherKept is the share of each dither column that stays, and restKept that of what the rule leaves unexplained.
	ditherKept, restKept []float64
	// zeros is each dither column's value without any dither.
	zeros []float64
}

const (
	// mostHidden is the share of the rows in which an actuator may hide the command of a logger with memory.
	mostHidden = 0.02
	// leastRemembered is how many times more the present row alone must leave of an action for the logger to have memory.
	leastRemembered = 1.1
)

// fitLoggers regresses the actions on all that is known before them. If so many of the last observed columns are dither, one for each
// action, the rest of the actions' movement stays. But what an actuator adds to it should not, so there are then two loggers, one with it and one without.
//
// It also reports whether they can be trusted. A memory cannot be read through an actuator that binds: a windup does not show in the actions.
func fitLoggers(p *model.Problem, rows *sums.Rows, reach, dithers int) (loggers []*fittedLogger, trusted bool) {
	l, terms, t := rows.Layout, []Term{{}}, tableOf(rows)
	if dithers != p.Actions {
		dithers = 0
	}
	for column := range l.Width() {
		if column < p.Observed() || column >= l.Observed()-dithers {
			terms = append(terms, shared(spans(column, 0, reach), (p.Width()+dithers+1)/2)...)
		}
	}
	commands, hidden := excitation.CommandsOf(rows, p.Actuators), 0
	t.skips = func(row int) bool { return !commands.Shown(row) }
	for row := range rows.Len() {
		if rows.Places[row].Acted && t.skips(row) {
			hidden++
		}
	}
	acts := func(t Term) bool { return t.To == 1 && t.Column >= l.Observed() }
	gram := linalg.Unpack(t.gram(span{0, t.Len()}, terms, reachOf(terms)), linalg.Span(0, len(terms)))
	rule, _ := model.Regress(gram, among(terms, func(t Term) bool { return !acts(t) }), among(terms, acts))
	f := fittedLogger{problem: p, rule: responseOf(terms, rule, p.Actions, func(Term) bool { return true }), level: linalg.Transpose(rule.Coefficients).RawRowView(0)}
	kept := func(action int, variance float64) float64 {
		return min(1, math.Sqrt(p.Plan.Steady().Noise.At(action, action)/max(variance, math.SmallestNonzeroFloat64)))
	}
	rounded := hidden > 0
	for action := range p.Actions {
		if rounded = rounded || p.Actuators[action].Step > 0; dithers == 0 {
			f.restKept = append(f.restKept, kept(action, rule.Noise.At(action, action)))
			continue
		}
		column := l.Observed() - dithers + action
		at, size := among(terms, func(t Term) bool { return t == Term{column, 0, 1} })[0], rows.Scaler.Scale[column]/p.ActionScaler().Scale[action]
		f.ditherKept, f.restKept = append(f.ditherKept, kept(action, size*size*gram.At(at, at)/gram.At(0, 0))), append(f.restKept, 1)
		f.zeros = append(f.zeros, -rows.Scaler.Centre[column]/rows.Scaler.Scale[column])
	}
	if loggers = append(loggers, &f); dithers > 0 && rounded {
		bare := f
		bare.restKept = make([]float64, p.Actions)
		loggers = append(loggers, &bare)
	}
	present, _ := model.Regress(gram, among(terms, func(t Term) bool { return !acts(t) && t.To <= 1 }), among(terms, acts))
	for action, a := range p.Actuators {
		remembers := present.Noise.At(action, action) > leastRemembered*rule.Noise.At(action, action)+linalg.Straying
		if remembers && (a.Step > 0 || float64(hidden) > mostHidden*float64(rows.Len())) {
			return loggers, false
		}
	}
	return loggers, true
}

// A loggerRun is a fitted logger at work.
type loggerRun struct {
	*fittedLogger
	// log has the logged rows as a path has departures.
	log *path
	// scaler is the actions'.
	scaler model.Scaler
	// wanted is the rule's actions on the log, moves its answer to the replay's departures, and last the actions that stand, in their own units.
	wanted, moves, last []float64
}

func (f *fittedLogger) controller(l model.Layout) controller {
	return &loggerRun{
		fittedLogger: f, log: newPath(l.Width()), scaler: f.problem.ActionScaler(),
		wanted: make([]float64, l.Actions), moves: make([]float64, l.Actions), last: make([]float64, l.Actions),
	}
}

func (r *loggerRun) restart(last []float64) {
	for action := range r.last {
		r.last[action] = math.NaN()
	}
	if last != nil {
		r.last = r.scaler.Restored(last)
	}
}

func (r *loggerRun) act(w *walker) {
	first, scaler := w.observed, &r.scaler
	copy(r.log.departure, w.logged)
	r.log.now++
	r.log.record()
	r.log.respond(r.wanted, &r.rule)
	for i, kept := range r.ditherKept {
		column := first - len(r.ditherKept) + i
		w.departure[column] = (kept - 1) * (w.logged[column] - r.zeros[i])
	}
	w.record()
	w.respond(r.moves, &r.rule)
	for action, move := range r.moves {
		command := w.logged[first+action] + move - (1-r.restKept[action])*(w.logged[first+action]-r.level[action]-r.wanted[action])
		r.last[action], _ = r.problem.Actuators[action].Apply(r.last[action], scaler.Centre[action]+scaler.Scale[action]*command)
		w.values[first+action] = (r.last[action] - scaler.Centre[action]) / scaler.Scale[action]
	}
}
