package replay

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
	"github.com/plangate/plangate/internal/background"
)

// A Replay values a plan and its baseline on any fit of a plant.
//
// One pass replays the whole log on the fit to the whole log. Any other fit is replayed on a sample of the rows
// that is kept in memory, and changes the answer by as much as it changes the sample's. A short log is its own sample.
type Replay struct {
	*Plant
	problem *model.Problem
	sample  []*window
	// sides has the plan, and then the baselines, of which the least costly counts.
	sides []*side
	// usual is the size of their costs on the fit to the whole log.
	usual float64
	moves *moves
	// Settling is the time constant of the plan's loop in steps, or 0 over a horizon.
	Settling float64
	// Supports has the plan's and then any stated baseline's, and Trace the plan's path.
	Supports []*Support
	Trace    *Trace
}

// A Rival is a baseline other than the problem's own. The zero value is none.
type Rival struct {
	// Head, if not nil, makes the baseline the logger that those rows show, with no more dither than the plan has.
	Head *sums.Rows
	// Dithers counts the dither columns.
	Dithers int
	// Dithered says that the logger is known to have a dither, whose price must then be known too.
	Dithered bool
}

// ErrUnknownLogger says that the log does not show what its logger would do without dither.
var ErrUnknownLogger = errors.New("the logger's memory is hidden by its actuator")

// New replays the log. The problem is in the log's own layout, and fits is the same in the plant's.
func New(ctx context.Context, plant *Plant, p, fits *model.Problem, rival Rival) (*Replay, error) {
	plant = plant.forPlan(p)
	r := &Replay{Plant: plant, problem: p, sides: []*side{plant.plan}, Trace: plant.plan.trace, moves: newMoves(p.Layout, plant.Summary.Buckets.Count)}
	switch {
	case p.Baseline != nil:
		r.sides = append(r.sides, statedSide(p, plant, *p.Baseline))
	case rival.Head != nil:
		loggers, trusted := fitLoggers(p, rival.Head, plant.structure.Tested, rival.Dithers)
		if rival.Dithered && !trusted {
			return nil, ErrUnknownLogger
		}
		for _, logger := range loggers {
			r.sides = append(r.sides, &side{controller: func() controller { return logger.controller(plant.source.Layout) }})
		}
	default:
		r.sides = append(r.sides, &side{controller: func() controller { return asLogged{} }, fixed: true})
	}
	whole := fit.WholeEvidence(fits, plant.Summary)
	m, _ := fit.Model(fits, whole)
	if err := r.replayWhole(ctx, plant.response(m)); err != nil {
		return nil, err
	}
	if p.Horizon == 0 {
		r.Settling = 1 / (1 - min(1, r.RadiusOn(m)(p.Plan)))
	}
	for _, s := range r.sides {
		if s.support != nil {
			r.Supports = append(r.Supports, s.support)
		}
		if r.usual += math.Abs(s.whole.mean(whole.At(fit.Presence))); !linalg.Finite(r.usual) {
			r.usual = 0
		}
		if s.sampled = s.whole; len(r.sample) > 1 && !s.fixed {
			s.sampled = r.replaySample(s, m)
		}
	}
	return r, nil
}

// windowsUnderWay is the size of a pipeline of windows.
const windowsUnderWay = 4

// replayWhole walks every new side along the log, each on a core of its own while the next rows are read, and keeps the sample.
func (r *Replay) replayWhole(ctx context.Context, plant response) error {
	sides := slices.DeleteFunc(slices.Clone(r.sides), func(s *side) bool { return s.whole.cost != nil })
	counters := make([]*counter, len(sides))
	for i, s := range sides {
		s.whole = newTally(r.Summary.Buckets.Count)
		counters[i] = r.newCounter(s, plant, s.whole)
	}
	size, sample := max(windowRows, 2*r.problem.Horizon), sampler{stride: 1}
	if r.source.Whole() {
		size = r.source.HeadLength()
	}
	walks := background.NewPipeline(ctx, windowsUnderWay, background.Stages[*window]{Serial: func(w **window) error {
		var group background.Group
		for i, c := range counters {
			group.Go(func() { c.count(*w, sides[i].watch) })
		}
		if group.Wait(); !(*w).sampled {
			(*w).Free()
		}
		return nil
	}})
	defer walks.Close()
	err := r.source.EachRows(ctx, size, r.problem.Horizon, func(rows *sums.Rows) error {
		w := r.newWindow(rows)
		r.moves.add(w)
		sample.offer(w)
		*walks.Job() = w
		return walks.Submit()
	})
	if r.sample = sample.windows; err != nil {
		return err
	}
	return walks.Flush()
}

// replaySample replays a side on any fit.
func (r *Replay) replaySample(s *side, m model.Model) tally {
	other, _ := m.Plant.(otherNoise)
	if uneven, ok := m.Plant.(Uneven); ok {
		other = rescaled{uneven}
	}
	if other != nil {
		m.Plant = other.Even()
		return r.walkSample(s, r.response(m), other)
	}
	plant := r.response(m)
	return s.once(plant, func() tally { return r.walkSample(s, plant, nil) })
}

// walkSample walks each window on a core of its own.
func (r *Replay) walkSample(s *side, plant response, other otherNoise) tally {
	parts := make([]tally, len(r.sample))
	var group background.Group
	for i, w := range r.sample {
		group.Go(func() {
			parts[i] = newTally(r.Summary.Buckets.Count)
			c := r.newCounter(s, plant, parts[i])
			if other != nil {
				c.disturbances, c.resize = w.disturbances(), other.sizes(r.problem.Layout)
			}
			c.count(w)
		})
	}
	group.Wait()
	for _, part := range parts[1:] {
		parts[0].add(part)
	}
	return parts[0]
}

// runaway is how many times its usual size a cost reaches only in a loop that runs away.
const runaway = 1e4

// Values is the plan's cost and the baseline's on a fitted plant, over the rows that some evidence holds. A loop that runs away has none.
func (r *Replay) Values(m model.Model, e evaluation.Sums) (plan, baseline float64) {
	weights, values := e.At(fit.Presence), make([]float64, len(r.sides))
	var group background.Group
	for i, s := range r.sides {
		if values[i] = s.whole.mean(weights); !s.fixed {
			group.Go(func() { values[i] += r.replaySample(s, m).mean(weights) - s.sampled.mean(weights) })
		}
	}
	group.Wait()
	if plan, baseline = values[0], slices.Min(values[1:]); math.Abs(plan)+math.Abs(baseline) <= runaway*r.usual {
		return plan, baseline
	}
	return math.NaN(), math.NaN()
}
