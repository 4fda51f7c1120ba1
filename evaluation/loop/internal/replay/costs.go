package replay

import (
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// Costs has what a log's own actions cost, and what a policy would have on each of some plants, by stretch of time and by unit.
// A group's one table has its steps or episodes, and then those costs.
type Costs struct {
	inTime, byUnit evaluation.Groups
	// Count is the number of steps or, over a horizon, of episodes.
	Count int
	// negative says that one of the log's own costs is below 0.
	negative bool
}

// LoggedCosts sums what a log's own actions cost.
func LoggedCosts(ctx context.Context, source sums.Source, p *model.Problem) (*Costs, error) {
	return costsOf(ctx, source, p, model.Policy{}, nil)
}

func costsOf(ctx context.Context, source sums.Source, p *model.Problem, policy model.Policy, plants []response) (*Costs, error) {
	costs := &Costs{inTime: evaluation.Groups{Limit: 2 * mostGroups}, byUnit: evaluation.Groups{Limit: sums.MostGroups}}
	if p.Inputs > 0 {
		costs.inTime.Limit = mostGroups // Inputs tie short stretches together.
	}
	counters := []*counter{newCounter(p, source.Layout, asLogged{}, response{}, tally{})}
	for _, plant := range plants {
		counters = append(counters, newCounter(p, source.Layout, statedController(p, policy), plant, tally{}))
	}
	step := evaluation.Sums{make([]float64, 1+len(counters))}
	err := eachWindow(ctx, source, p, func(w *window) {
		for _, c := range counters {
			c.tally = newTally(w.Len())
			c.count(w)
		}
		for row, place := range w.Places {
			if step[0][0] = counters[0].tally.count[row]; step[0][0] == 0 {
				continue
			}
			for i, c := range counters {
				step[0][1+i] = c.cost[row]
			}
			costs.inTime.Add(place.Tick, step)
			costs.byUnit.Add(int64(place.Unit), step)
			costs.Count, costs.negative = costs.Count+1, costs.negative || step[0][1] < -linalg.Dependence
		}
	})
	if err == nil && costs.Count == 0 {
		err = evaluation.NoRows("has no whole step, or no episode that reaches the horizon")
	}
	return costs, err
}

// eachWindow shows a log in windows that have a bucket for each row.
func eachWindow(ctx context.Context, source sums.Source, p *model.Problem, visit func(*window)) error {
	own := func(buckets []int32, _ *sums.Rows, row int) []int32 { return append(buckets, int32(row)) }
	return source.EachRows(ctx, max(windowRows, 2*p.Horizon), p.Horizon, func(rows *sums.Rows) error {
		visit(windowOf(rows, own, false))
		return ctx.Err()
	})
}

// Floor is a lower bound on the log's own cost that needs no standard error, which a loop that runs away makes vast. By the maximal
// ergodic inequality, a running mean of costs that are never negative reaches 1/α times their expectation with a chance of at most α.
func (c *Costs) Floor(level evaluation.Level) float64 {
	if c.negative || c.Count < sums.FewestEpisodes {
		return math.Inf(-1)
	}
	total := evaluation.Total(c.inTime.List())[0]
	return (1 - level.Confidence) / 2 * total[1] / total[0]
}

// Compare sets two costs against each other. Each is the policy's on a plant, counted from 1, or with 0 the log's own.
// The intervals hold those by stretch of time and by unit, where there are enough of each, and otherwise have no bounds.
func (c *Costs) Compare(ctx context.Context, plan, baseline int, level evaluation.Level) (evaluation.Comparison, error) {
	statistic := func(s evaluation.Sums) (float64, float64) {
		if table := s.At(0); len(table) > 0 {
			return table[1+plan] / table[0], table[1+baseline] / table[0]
		}
		return math.NaN(), math.NaN()
	}
	inTime, byUnit := c.inTime.List(), c.byUnit.List()
	own, other := statistic(evaluation.Total(inTime))
	held := evaluation.Comparison{Plan: evaluation.Around(own, 0), Baseline: other, Difference: evaluation.Around(own-other, 0)}
	var divisions [][]evaluation.Sums
	if len(inTime) >= fewestGroups {
		divisions = append(divisions, inTime)
	}
	if len(byUnit) >= sums.FewestClusters {
		divisions = append(divisions, byUnit)
	}
	if len(divisions) == 0 || c.Count < sums.FewestEpisodes {
		return held.Unbounded(), nil
	}
	for _, groups := range divisions {
		found, err := evaluation.Jackknife{Groups: groups, Level: level}.Compare(ctx, statistic)
		if err != nil {
			return held, err
		}
		held = held.Holding(found)
	}
	return held, nil
}
