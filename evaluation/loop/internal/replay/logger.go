package replay

import (
	"math"
	"slices"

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

// loggerSides is the baselines that stand for the logger without its dither. It regresses the actions on all that is known before
// them. If so many of the last observed columns are dither, one for each action, the rest of the actions' movement stays.
//
// Behind an actuator that binds, no linear rule is the logger, so there are further baselines. One also loses what the actuator
// added. The other is the logs' cost, less what their dither would cost the plan.
func loggerSides(p *model.Problem, rows *sums.Rows, reach, dithers int) []*side {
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
	sides := []*side{{controller: func() controller { return f.controller(l) }}}
	if !rounded {
		return sides
	}
	dithered := p.Plan.WithDitherOf(model.Policy{Stages: []model.LinearGaussian{rule}}, p.Actions)
	if dithers > 0 {
		bare := f
		bare.restKept, dithered = make([]float64, p.Actions), withDitherColumns(p.Plan, l.Observed()-dithers)
		sides = append(sides, &side{controller: func() controller { return bare.controller(l) }})
	}
	return append(sides, &side{controller: func() controller { return statedController(p, rows.Scaler, dithered) }, priced: true})
}

// withDitherColumns is a plan that adds to each action, in place of its own dither, a column from the given one on.
func withDitherColumns(plan model.Policy, first int) model.Policy {
	law, reads := *plan.Stated, len(plan.Stated.Reads)
	law.Stages = slices.Clone(law.Stages)
	for _, action := range law.Actions {
		law.Reads = append(slices.Clip(law.Reads), first+action)
	}
	for i, stage := range law.Stages {
		gain := linalg.FromRows(stage.D, len(law.Actions), len(law.Reads))
		linalg.Place(gain, 0, reads, linalg.Identity(len(law.Actions)))
		law.Stages[i].D = linalg.ToRows(gain)
	}
	plan = plan.Undithered()
	plan.Stated = &law
	return plan
}

// A loggerRun is a fitted logger at work.
type loggerRun struct {
	*fittedLogger
	// log has the logged rows as a path has departures.
	log *path
	// wanted is the rule's actions on the log, moves its answer to the replay's departures, and last the actions that stand, in their own units.
	wanted, moves, last []float64
}

func (f *fittedLogger) controller(l model.Layout) controller {
	return &loggerRun{fittedLogger: f, log: newPath(l.Width()), wanted: make([]float64, l.Actions), moves: make([]float64, l.Actions), last: make([]float64, l.Actions)}
}

func (r *loggerRun) restart(last []float64) {
	for action := range r.last {
		r.last[action] = math.NaN()
	}
	if last != nil {
		r.last = r.problem.ActionScaler().Restored(last)
	}
}

func (r *loggerRun) act(w *walker) {
	first, scaler := w.layout.Observed(), r.problem.ActionScaler()
	copy(r.log.departure, w.logged)
	r.log.now++
	r.log.record()
	r.log.respond(r.wanted, r.rule)
	for i, kept := range r.ditherKept {
		column := first - len(r.ditherKept) + i
		w.departure[column] = (kept - 1) * (w.logged[column] - r.zeros[i])
	}
	w.record()
	w.respond(r.moves, r.rule)
	for action, move := range r.moves {
		command := w.logged[first+action] + move - (1-r.restKept[action])*(w.logged[first+action]-r.level[action]-r.wanted[action])
		r.last[action], _ = r.problem.Actuators[action].Apply(r.last[action], scaler.Centre[action]+scaler.Scale[action]*command)
		w.values[first+action] = (r.last[action] - scaler.Centre[action]) / scaler.Scale[action]
	}
}
