package replay

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// stretches is the number of groups that the jackknife leaves out in turn.
const stretches = 16

// The tables of a stretch.
const (
	// termsGram is the packed sums of the terms' products.
	termsGram = iota
	// presence is 1 at the stretch's own place, so that a sum of stretches has the weight of each.
	presence
)

// A Replay compares plans on some rows.
type Replay struct {
	problem   *model.Problem
	structure *Structure
	table     *table
	level     evaluation.Level
	groups    []evaluation.Sums
	// logger, if not nil, takes the place of the logs.
	logger *fittedLogger
}

// New sums the structure's terms over stretches of the rows.
func New(p *model.Problem, s *Structure, rows *sums.Rows, level evaluation.Level) *Replay {
	r := &Replay{problem: p, structure: s, table: tableOf(rows), level: level}
	for g := range stretches {
		own := make([]float64, stretches)
		own[g] = 1
		within := span{g * rows.Len() / stretches, (g + 1) * rows.Len() / stretches}
		r.groups = append(r.groups, evaluation.Sums{termsGram: r.table.gram(within, s.Terms, s.Reach()), presence: own})
	}
	return r
}

// TakeDither makes the baseline the logger as the rows show it, given no more dither than the plan has. If so many of
// the last observed columns are dither, one for each action, only that is taken away.
func (r *Replay) TakeDither(dithers int) {
	if dithers != r.problem.Actions {
		dithers = 0
	}
	r.logger = fitLogger(r.table, r.problem.Layout, r.structure.Tested, dithers, r.problem.Plan.Steady().Noise)
}

// Compare sets the plan against the problem's baseline, or else against the logs' own cost.
func (r *Replay) Compare(ctx context.Context) (evaluation.Comparison, error) {
	p, logged := r.problem, r.costs(response{}, asLogged{})
	return evaluation.Jackknife{Groups: r.groups, Level: r.level}.Compare(ctx, func(e evaluation.Sums) (float64, float64) {
		plant, baseline := r.plant(e), logged
		if p.Baseline != nil {
			baseline = r.costs(plant, statedController(*p.Baseline, p.Actions))
		} else if r.logger != nil {
			baseline = r.costs(plant, r.logger)
		}
		return r.costs(plant, statedController(p.Plan, p.Actions)).mean(e[presence]), baseline.mean(e[presence])
	})
}

// plant fits the plant to some stretches' sums.
func (r *Replay) plant(e evaluation.Sums) response {
	s, l := r.structure, r.table.Layout
	gram := linalg.Unpack(e[termsGram], linalg.Span(0, len(s.Terms)))
	fitted, _ := model.Regress(gram, s.Causes(), s.Outputs)
	if len(s.Excluded) > 0 {
		fitted, _ = s.Fit(gram)
	}
	return responseOf(s.Terms, fitted, func(t Term) bool { return t.Column < l.States || t.Column >= l.Observed() })
}

// A tally has the cost in each stretch, and the steps or the episodes that it is the cost of.
type tally struct{ cost, count [stretches]float64 }

func (t tally) mean(weights []float64) float64 {
	if mean := floats.Dot(weights, t.cost[:]) / floats.Dot(weights, t.count[:]); linalg.Finite(mean) {
		return mean
	}
	return math.NaN()
}

func (r *Replay) costs(plant response, c controller) (t tally) {
	p, rows := r.problem, r.table.Rows
	columns, y := sums.View{Stored: rows.Layout, Seen: p.Layout}.Columns(), make([]float64, p.WithHistory(p.Cost.History).Size())
	y[0] = 1
	follow(rows, plant, c, p.Horizon > 0, func(row, step int, values, previous []float64) {
		for i, column := range columns {
			if y[1+i] = values[column]; p.Cost.History > 0 {
				y[1+len(columns)+i] = previous[column]
			}
		}
		// An episode counts where it began.
		g := (row - step) * stretches / rows.Len()
		if t.cost[g] += p.Cost.At(step, y); step == 0 {
			t.count[g]++
		}
	})
	return t
}
