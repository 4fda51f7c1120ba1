package replay

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A tally has the cost in each bucket, and the steps or the episodes that it is the cost of.
type tally struct{ cost, count []float64 }

func newTally(buckets int) tally { return tally{make([]float64, buckets), make([]float64, buckets)} }

func (t tally) add(other tally) {
	floats.Add(t.cost, other.cost)
	floats.Add(t.count, other.count)
}

func (t tally) mean(weights []float64) float64 {
	return floats.Dot(weights, t.cost[:len(weights)]) / floats.Dot(weights, t.count[:len(weights)])
}

// A counter adds a walker's costs to a tally.
type counter struct {
	*walker
	tally
	problem *model.Problem
	// columns has the log's column for each of the problem's.
	columns []int
	// spent is the open episode's cost.
	spent float64
}

func (r *Replay) newCounter(s *side, plant response, t tally) *counter {
	if s.fixed {
		plant = response{}
	}
	return newCounter(r.problem, r.source.Layout, s.controller(), plant, t)
}

func newCounter(p *model.Problem, stored model.Layout, acting controller, plant response, t tally) *counter {
	return &counter{walker: newWalker(stored, plant, acting, p.Horizon > 0), tally: t, problem: p, columns: sums.View{Stored: stored, Seen: p.Layout}.Columns()}
}

// count goes on along a window, and shows each leg to those who watch.
func (c *counter) count(w *window, watchers ...func(*window, *leg)) {
	scratch := linalg.BorrowScratch()
	defer scratch.Free()
	l, costs, stretches := newLeg(scratch, c.problem, c.columns), scratch.Vector(legSteps), w.stretches
	for row := 0; row < w.Len(); l.rows = l.rows[:0] {
		if row = c.walk(w, row, l); len(l.rows) == 0 {
			return
		}
		l.pad()
		l.price(scratch, costs, &c.problem.Cost, w)
		for at := 0; at < len(l.rows); {
			for stretches[0].to <= l.rows[at] {
				stretches = stretches[1:]
			}
			at += c.spend(w, &stretches[0], l.rows[at:], costs[at:])
		}
		for _, watch := range watchers {
			watch(w, l)
		}
	}
}

// spend tallies the first steps, as far as they lie in a stretch, and counts them. An episode counts in the buckets where it ends.
func (c *counter) spend(w *window, within *stretch, rows []int, costs []float64) (steps int) {
	spent, last, cost, count := c.spent, max(0, c.problem.Horizon-1), 0.0, 0
	for ; steps < len(rows) && rows[steps] < within.to; steps++ {
		step := w.stepOf(rows[steps])
		if step == 0 {
			spent = 0
		}
		if spent += costs[steps]; step == last {
			cost, count = cost+spent, count+1
		}
	}
	c.spent = spent
	for _, bucket := range w.bucketsOf(within) {
		c.cost[bucket] += cost
		c.tally.count[bucket] += float64(count)
	}
	return steps
}
