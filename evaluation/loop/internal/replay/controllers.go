package replay

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// asLogged takes the logged actions.
type asLogged struct{}

func (asLogged) forget() {}

func (asLogged) act(*path, int, int, []float64) {}

// A stated runs a policy that the caller stated.
type stated struct {
	model.Policy
	run *model.Run
	// spread takes standard normal draws to the dither, and is nil without one.
	spread linalg.Matrix
	random *rand.Rand
	draws  []float64
}

// statedController draws the same dither in every replay, so that replays differ only in their plants.
func statedController(policy model.Policy, actions int) controller {
	s := &stated{Policy: policy, run: model.NewRun(policy.Steady(), actions), random: rand.New(rand.NewPCG(1, 2)), draws: make([]float64, actions)}
	if factor := linalg.Factorise(linalg.Block(policy.Steady().Noise, 0, actions)); len(factor.Kept) > 0 {
		s.spread = factor.Root()
	}
	return s
}

func (s *stated) forget() { s.run.Forget() }

func (s *stated) act(_ *path, _, step int, values []float64) {
	s.run.Use(s.At(step, 0))
	actions := values[len(values)-len(s.draws):]
	copy(actions, s.run.Step(values))
	for i := 0; s.spread != nil && i < len(actions); i++ {
		s.draws[i] = s.random.NormFloat64()
		actions[i] += floats.Dot(s.spread.RawRowView(i)[:i+1], s.draws[:i+1])
	}
}

// A fittedLogger is the logger as the rows show it, with its dither made smaller.
type fittedLogger struct {
	rule response
	// dither has each action's, or its column's, in every row. lost is the share of each that is taken away.
	dither [][]float64
	lost   []float64
	// columns is where those departures go: to the dither columns, or else to the actions.
	columns []int
}

// fitLogger regresses the actions on all that is known before them. The dither that it keeps has the given covariance.
func fitLogger(t *table, seen model.Layout, reach int, dithers int, kept linalg.Matrix) *fittedLogger {
	l, terms := t.Layout, []Term{{}}
	for column := range l.Width() {
		if column < seen.Observed() || column >= l.Observed()-dithers {
			terms = append(terms, spans(column, 0, reach)...)
		}
	}
	acts := func(t Term) bool { return t.To == 1 && t.Column >= l.Observed() }
	all, outputs := span{0, t.Len()}, among(terms, acts)
	gram := linalg.Unpack(t.gram(all, terms, reachOf(terms)), linalg.Span(0, len(terms)))
	rule, _ := model.Regress(gram, among(terms, func(t Term) bool { return !acts(t) }), outputs)
	f := &fittedLogger{rule: responseOf(terms, rule, func(t Term) bool { return t.Column < l.States || t.Column >= l.Observed()-dithers })}
	if dithers == 0 {
		f.dither, f.columns = t.misses(all, terms, reachOf(terms), rule, outputs), linalg.Span(l.Observed(), l.Width())
	}
	for column := l.Observed() - dithers; column < l.Observed(); column++ {
		values := slices.Clone(t.Columns[column])
		floats.AddConst(-stat.Mean(values, nil), values)
		f.dither, f.columns = append(f.dither, values), append(f.columns, column)
	}
	for action, values := range f.dither {
		size := stat.StdDev(values, nil) * t.Scaler.Scale[f.columns[action]] / t.Scaler.Scale[l.Observed()+action]
		f.lost = append(f.lost, 1-min(1, math.Sqrt(kept.At(action, action))/max(size, math.SmallestNonzeroFloat64)))
	}
	return f
}

func (*fittedLogger) forget() {}

func (f *fittedLogger) act(p *path, row, _ int, values []float64) {
	first := len(values) - len(f.lost)
	taken := func(action int) float64 {
		if row < 0 {
			return 0
		}
		return f.lost[action] * f.dither[action][row]
	}
	for action, column := range f.columns {
		p.departure[column] = -taken(action)
	}
	p.record()
	moves := p.departure[first:]
	p.respond(moves, f.rule)
	for action, column := range f.columns {
		if values[first+action] += moves[action]; column >= first {
			values[first+action] -= taken(action)
		}
	}
}
