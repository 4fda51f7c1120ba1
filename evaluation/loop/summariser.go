package loop

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// A summariser adds rows to totals.
type summariser struct {
	recipe
	*totals
	source source
	// batch is being filled, while the others of the ring are summed.
	*batch
	ring    [ringSize]*batch
	flushes int
	// muted says that rows only move the summariser on, since another will sum them.
	muted bool

	// row is the last, and filters the inputs' filters after it.
	row     *row
	unit    int
	filters []float64
	cutter  cutter
	// tick and cluster are the last transition's. clusters counts those seen, of which seen is the last.
	tick           int64
	cluster        int
	clusters, seen int
	// start is (0, y) at the first row of the open episode, and spent its cost so far.
	start      []float64
	startDepth int
	spent      float64
	y          []float64
	// run is the length so far of the last run that could start a horizon.
	run int
}

func newSummariser(s source, r recipe, onto *totals) *summariser {
	z := &summariser{recipe: r, totals: onto, source: s, row: s.newRow(), cutter: cutter{horizon: r.horizon}}
	for i := range z.ring {
		z.ring[i] = &batch{of: &z.recipe, chunk: newChunk(s.layout), filtered: newChunk(layout{states: s.layout.filters()})}
	}
	z.batch = z.ring[0]
	return z
}

func summarise(ctx context.Context, s source, r recipe) (*summary, error) {
	onto := s.reserved()
	if s.clamp > 0 {
		// A pilot reads only the total.
		onto = newTotals(s.layout)
		onto.ByTime.Limit, onto.ByCluster.Limit = 2, 2
		s.reserve(&onto.ByTime)
	}
	z := newSummariser(s, r, onto)
	err := s.log.Scan(ctx, z.take)
	if z.finish(); err != nil {
		return nil, err
	}
	z.endRun()
	return z.summary(r), nil
}

// reserved is empty totals whose stretches of time have the length that the head calls for, which
// saves summing the first rows one by one.
func (s source) reserved() *totals {
	t := newTotals(s.layout)
	s.reserve(&t.ByTime)
	s.reserve(&t.Stretches)
	return t
}

func (z *summariser) take(b evaluation.Block) error {
	if b.Unit != z.unit {
		z.unit, z.filters = b.Unit, nil
	}
	z.Units, z.LastEpisode = b.Unit, max(z.LastEpisode, b.Episode)
	if b.Link == evaluation.Starts && len(b.Values) > 0 && !z.muted {
		z.Runs++
	}
	return z.source.walk(z.row, b, z.add)
}

// finish waits for the sums of all rows taken.
func (z *summariser) finish() {
	for range z.ring {
		z.flush()
	}
	z.Begun, z.Complete = z.Begun+z.cutter.begun, z.Complete+z.cutter.complete
}

func (z *summariser) add(r *row) {
	summed := r.depth > 0 && !z.muted
	if z.chunk.full() || summed && !z.sameGroup(r) {
		z.flush()
	}
	z.chunk.push(r.values)
	if l := &z.view.stored; l.inputs > 0 {
		// Before a unit's first row, its inputs are taken to have stood still.
		inputs := r.values[l.states:][:l.inputs]
		if z.filters == nil || r.starts {
			z.filters = slices.Repeat(inputs, len(filterLengths))
		}
		filter(z.filters, inputs)
	}
	z.filtered.push(z.filters)
	if cluster := r.cluster(); cluster != z.seen {
		z.seen, z.clusters = cluster, z.clusters+1
	}
	if summed {
		z.tick, z.cluster, z.Clustered = r.tick-1, z.seen, z.Clustered || z.clusters >= fewestClusters
		z.chunk.transitions = append(z.chunk.transitions, transition{z.chunk.rows - 2, min(r.depth-1, maxLags), z.tick})
		z.Transitions++
	}
	for i, v := range r.values[len(r.values)-len(z.Ranges):] {
		if r.acted && (v < z.Ranges[i][0] || v > z.Ranges[i][1]) {
			z.Ranges[i] = [2]float64{min(z.Ranges[i][0], v), max(z.Ranges[i][1], v)}
		}
	}
	if z.horizon > 0 {
		z.addToEpisode(r)
	}
}

// sameGroup reports whether the transition that ends at r joins the chunk's.
func (z *summariser) sameGroup(r *row) bool {
	return z.ByCluster.Together(int64(z.cluster), int64(r.cluster())) && (z.Clustered || z.ByTime.Together(z.tick, r.tick-1))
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
		z.FirstStart, z.LastStart = min(z.FirstStart, r.tick), max(z.LastStart, r.tick)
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
	if step == z.horizon-1 && !z.muted {
		if len(z.chunk.transitions) == 0 {
			z.tick, z.cluster = r.tick, z.seen // No transition has said where the batch belongs.
		}
		z.keepStart(z.startDepth, z.start)
		floats.Add(z.sums.Table(episodeCosts, 2), []float64{1, z.spent})
	}
}

func (z *summariser) endRun() {
	if !z.muted {
		z.LongestRuns = longest(z.LongestRuns, z.run)
	}
	z.run = 0
}

// flush starts summing the batch, and goes on with the oldest one once that is in its groups.
func (z *summariser) flush() {
	full := z.batch
	full.tick, full.cluster = z.tick, z.cluster
	if z.pilot != nil {
		full.cut(z.Stretches.Together)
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
			z.ByCluster.Add(int64(b.cluster), b.sums)
		}
		if !z.Clustered {
			z.ByTime.Add(b.tick, b.sums)
		}
	}
	for _, part := range b.parts {
		z.Stretches.Add(part.transitions[0].tick, part.sums)
	}
	b.sums.Reset()
	b.parts = b.parts[:0]
}
