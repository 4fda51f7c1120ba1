package loop

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

const (
	// mostGroups bounds the groups kept. A long log has more than half as many.
	mostGroups = 80
	// mostDrivenGroups bounds the stretches of time where there are inputs, which stay put for
	// long and so tie short neighbours together.
	mostDrivenGroups = 16
	// mostWideGroups bounds the groups of a log with many columns: each costs a fit of its own, whose
	// time grows with their cube.
	mostWideGroups = 24
	// fewestClusters is how many units, or episodes, it takes to group by them
	// and not by time.
	fewestClusters = 20
	// mostStretches bounds the timeline, and so sets how late a change can be seen.
	mostStretches = 256
)

// A recipe says what to sum besides the lagged second moments.
type recipe struct {
	// view is the layout of the checks' fits, with their history.
	view view
	// features, if not nil, asks for FQE's fourth-order sums in that view.
	features *view
	// pilot, if not nil, asks for the checks' sums.
	pilot *pilot
	// timelineHistory is how far back the timeline reaches.
	timelineHistory int
	// horizon, if positive, asks for the starts and costs of episodes.
	horizon int
	cost    stepCost
}

// A summary is all that is kept of a log. It does not depend on the plan, nor,
// without a horizon, on the cost.
type summary struct {
	recipe
	groups []evaluation.Sums
	total  evaluation.Sums
	// timeline has everyRow and inputGram for short stretches of time.
	timeline []evaluation.Sums
	// ranges has the least and the greatest value of each action.
	ranges [][2]float64
	// firstStart and lastStart are the ticks at which episodes or windows began.
	firstStart, lastStart int64

	// runs counts the first rows of units and episodes.
	transitions, units, runs int
	episodes, shortEpisodes  int
	// longestRuns has the rows with an action in each of the longest runs that could start a horizon.
	longestRuns []int
	// episodic is true if the log has episodes of its own.
	episodic bool
}

// A summariser turns rows into a summary.
type summariser struct {
	summary
	// batch is being filled, while the others of the ring are summed.
	*batch
	ring    [ringSize]*batch
	flushes int
	// filters is the inputs' filters after the last row.
	filters []float64
	cutter  cutter
	// tick and cluster are the last transition's.
	tick    int64
	cluster int
	// Until there are enough clusters to group by, both groupings are kept.
	byTime, byCluster evaluation.Groups
	stretches         evaluation.Groups
	// start is (0, y) at the first row of the open episode, and spent its cost so far.
	start      []float64
	startDepth int
	spent      float64
	y          []float64
	// run is the length so far of the last of those runs.
	run int
}

func summarise(ctx context.Context, s source, r recipe) (*summary, error) {
	z := summariser{
		summary: summary{
			recipe: r, ranges: slices.Repeat([][2]float64{{math.Inf(1), math.Inf(-1)}}, s.layout.actions),
			firstStart: math.MaxInt64, lastStart: math.MinInt64,
		},
		stretches: evaluation.Groups{Limit: mostStretches},
		cutter:    cutter{horizon: r.horizon},
		byTime:    evaluation.Groups{Limit: mostGroups}, byCluster: evaluation.Groups{Limit: mostGroups},
	}
	for i := range z.ring {
		z.ring[i] = &batch{of: &z.recipe, chunk: newChunk(s.layout), filtered: newChunk(layout{states: s.layout.filters()})}
	}
	z.batch = z.ring[0]
	s.reserve(&z.byTime)
	s.reserve(&z.stretches)
	err := s.each(ctx, z.add)
	for range z.ring {
		z.flush()
	}
	if err != nil {
		return nil, err
	}
	z.endRun()
	z.groups = z.byTime.List()
	if z.cluster >= fewestClusters {
		z.groups = z.byCluster.List()
	} else if s.layout.inputs > 0 {
		z.groups = evaluation.Merged(z.groups, mostDrivenGroups)
	}
	if s.layout.width() > mostAutoFeatures {
		z.groups = evaluation.Merged(z.groups, mostWideGroups)
	}
	z.total, z.timeline = evaluation.Total(z.groups), z.stretches.List()
	z.episodes, z.shortEpisodes = z.cutter.complete, z.cutter.begun-z.cutter.complete
	return new(z.summary), nil
}

func (z *summariser) add(r *row) {
	if z.chunk.full() || r.depth > 0 && !z.sameGroup(r) {
		z.flush()
	}
	z.chunk.push(r.values)
	if l := z.view.stored; l.inputs > 0 {
		// Before a unit's first row, its inputs are taken to have stood still.
		inputs := r.values[l.states:][:l.inputs]
		if z.filters == nil || r.starts {
			z.filters = slices.Repeat(inputs, len(filterLengths))
		}
		filter(z.filters, inputs)
	}
	z.filtered.push(z.filters)
	if r.depth > 0 {
		z.tick, z.cluster = r.tick-1, r.cluster()
		z.chunk.transitions = append(z.chunk.transitions, transition{z.chunk.rows - 2, min(r.depth-1, maxLags), z.tick})
		z.transitions++
	}
	for i, v := range r.values[z.view.stored.observed():] {
		if r.acted && (v < z.ranges[i][0] || v > z.ranges[i][1]) {
			z.ranges[i] = [2]float64{min(z.ranges[i][0], v), max(z.ranges[i][1], v)}
		}
	}
	if r.starts {
		z.runs++
	}
	z.units, z.episodic = r.unit, r.episode > 0
	if z.horizon > 0 {
		z.addToEpisode(r)
	}
}

// sameGroup reports whether the transition that ends at r joins the chunk's.
func (z *summariser) sameGroup(r *row) bool {
	return z.byCluster.Together(int64(z.cluster), int64(r.cluster())) &&
		(z.cluster >= fewestClusters || z.byTime.Together(z.tick, r.tick-1))
}

func (z *summariser) addToEpisode(r *row) {
	if r.depth == 0 {
		z.endRun()
	}
	if r.acted && z.run == r.depth && (r.depth > 0 || r.starts || r.episode == 0) {
		z.run++
	}
	step, ok := z.cutter.next(r)
	if !ok {
		return
	}
	stored := z.view.stored
	if step == 0 {
		z.firstStart, z.lastStart = min(z.firstStart, r.tick), max(z.lastStart, r.tick)
		z.startDepth, z.spent = min(r.depth, maxLags), 0
		z.start = append(append(z.start[:0], make([]float64, stored.observed())...), 1)
		for lag := range z.startDepth + 1 {
			for _, column := range z.chunk.columns {
				z.start = append(z.start, column[z.chunk.rows-1-lag])
			}
		}
	}
	z.y = z.view.present(z.y, r)
	if z.cost.history > 0 {
		// A first action is no change.
		for _, column := range z.view.columns() {
			z.y = append(z.y, z.chunk.columns[column][z.chunk.rows-1-min(1, r.depth)])
		}
	}
	z.spent += z.cost.at(step, z.y)
	if step == z.horizon-1 {
		table := z.sums.Table(startRow.table(z.startDepth), packed(len(z.start)))
		for i, v := range z.start {
			floats.AddScaled(table[packed(i):packed(i+1)], v, z.start[:i+1])
		}
		floats.Add(z.sums.Table(episodeCosts, 2), []float64{1, z.spent})
	}
}

func (z *summariser) endRun() {
	if len(z.longestRuns) < fewestEpisodes {
		z.longestRuns = append(z.longestRuns, z.run)
	} else if shortest := slices.Index(z.longestRuns, slices.Min(z.longestRuns)); z.run > z.longestRuns[shortest] {
		z.longestRuns[shortest] = z.run
	}
	z.run = 0
}

// flush starts summing the batch, and goes on with the oldest one once that is in its groups.
func (z *summariser) flush() {
	full := z.batch
	full.tick, full.cluster = z.tick, z.cluster
	if z.pilot != nil {
		full.cut(z.stretches.Together)
	}
	full.start()
	z.flushes++
	z.batch = z.ring[z.flushes%len(z.ring)]
	z.collect(z.batch)
	z.chunk.follow(full.chunk)
	z.filtered.follow(full.filtered)
}

// collect waits for a batch, adds it to its groups and empties it.
func (z *summariser) collect(b *batch) {
	b.wait()
	if len(b.sums) > 0 {
		if b.cluster > 0 {
			z.byCluster.Add(int64(b.cluster), b.sums)
		}
		if b.cluster < fewestClusters {
			z.byTime.Add(b.tick, b.sums)
		}
	}
	for _, part := range b.parts {
		z.stretches.Add(part.transitions[0].tick, part.sums)
	}
	b.sums.Reset()
	b.parts = b.parts[:0]
}
