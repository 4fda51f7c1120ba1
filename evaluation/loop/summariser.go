package loop

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/memory"
)

// A summariser adds rows to totals.
type summariser struct {
	recipe
	*totals
	source      source
	seenColumns []int
	observed    int
	// batch is being filled, while the others of the ring are summed.
	*batch
	ring    [ringSize]*batch
	flushes int
	// muted says that rows only move the summariser on, since another will sum them.
	muted bool
	// held counts the totals. Once they do not fit, unheld says why.
	held   *memory.Item
	unheld error

	// row is the next, and filters the inputs' filters before it.
	row     row
	unit    int
	filters []float64
	cutter  cutter
	// tick and cluster are the last transition's. clusters counts those seen, of which seen is the last.
	tick           int64
	cluster        int
	clusters, seen int
	// start is y at the first row of the open episode, and spent its cost so far.
	start      []float64
	startDepth int
	spent      float64
	y          []float64
	// run is the length so far of the last run that could start a horizon.
	run int
}

func newSummariser(s source, r recipe, onto *totals) *summariser {
	z := &summariser{recipe: r, totals: onto, source: s, seenColumns: r.view.columns(), observed: s.layout.observed(), cutter: cutter{horizon: r.horizon}}
	for i := range z.ring {
		z.ring[i] = &batch{of: &r, chunk: newChunk(s.layout), filtered: newChunk(layout{states: s.layout.filters()})}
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
	if err := z.sumAll(ctx, func() error { return s.log.Scan(ctx, z.take) }); err != nil {
		return nil, err
	}
	z.endRun()
	return z.summary(r), nil
}

// sumAll calls scan, which has the summariser take rows, and waits for their sums.
func (z *summariser) sumAll(ctx context.Context, scan func() error) error {
	if z.source.allowance.Bytes > 0 {
		z.held = z.source.allowance.Item(ctx)
	}
	err := scan()
	z.finish()
	if err = cmp.Or(err, z.unheld); err != nil {
		z.held.Release()
	}
	return err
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
	width := len(z.chunk.columns)
	if len(b.Values)%width != 0 {
		return ragged(b, width)
	}
	z.row.enter(&b)
	if cluster := z.row.cluster(); cluster != z.seen {
		z.seen, z.clusters = cluster, z.clusters+1
	}
	for rest := b.Values; len(rest) > 0; {
		rows := z.makeRoom(len(rest) / width)
		for i, action := 0, rest[z.observed:]; i < rows; i++ {
			if z.row.acted = !math.IsNaN(action[i*width]); !z.row.acted {
				rows = i + 1
			}
		}
		if err := cmp.Or(z.add(rest[:rows*width], rows), z.unheld); err != nil {
			return err
		}
		rest = rest[rows*width:]
	}
	return nil
}

// finish waits for the sums of all rows taken.
func (z *summariser) finish() {
	for range z.ring {
		z.flush()
	}
	z.Begun, z.Complete = z.Begun+z.cutter.begun, z.Complete+z.cutter.complete
}

// makeRoom returns how many of the next rows, at least one, fit in the chunk with their transitions in its group.
func (z *summariser) makeRoom(rows int) int {
	// The first of those transitions starts at this tick.
	r := &z.row
	tick := r.tick - int64(min(r.depth, 1))
	joins := z.ByCluster.Together(int64(z.cluster), int64(z.seen)) && (z.Clustered || z.ByTime.Together(z.tick, tick))
	if z.chunk.full() || !z.muted && !joins {
		z.flush()
	}
	if rows = min(rows, len(z.chunk.columns[0])-z.chunk.rows); z.Clustered || z.muted {
		return rows
	}
	return int(min(int64(rows), z.ByTime.Left(tick)))
}

// add takes rows that fit, of which only the last may lack an action.
func (z *summariser) add(stated []float64, rows int) error {
	r, c, first := &z.row, z.chunk, z.chunk.rows
	if err := z.source.push(c, stated, r.acted); err != nil {
		return err
	}
	if skipped := 1 - min(r.depth, 1); !z.muted {
		for i := skipped; i < rows; i++ {
			c.transitions = append(c.transitions, transition{first + i - 1, min(r.depth+i-1, maxLags), r.tick + int64(i) - 1})
		}
		z.tick, z.cluster, z.Transitions = r.tick+int64(max(skipped, rows-1))-1, z.seen, z.Transitions+rows-skipped
		z.Clustered = z.Clustered || z.clusters >= fewestClusters && rows > skipped
	}
	acted := c.rows
	if !r.acted {
		acted--
	}
	for i, column := range c.columns[z.observed:] {
		low, high := z.Ranges[i][0], z.Ranges[i][1]
		for _, v := range column[first:acted] {
			if v < low || v > high {
				low, high = min(low, v), max(high, v)
			}
		}
		z.Ranges[i] = [2]float64{low, high}
	}
	if z.filtered.rows += rows; z.view.stored.inputs > 0 {
		z.filter(first)
	}
	if z.horizon == 0 {
		r.advance(rows)
		return nil
	}
	for at := first; at < c.rows; at++ {
		r.acted = at < acted
		z.addToEpisode(r, at)
		r.advance(1)
	}
	return nil
}

// filter runs the inputs through their filters, from a row of the chunk on.
func (z *summariser) filter(first int) {
	l := z.view.stored
	for at := first; at < z.chunk.rows; at++ {
		z.y = z.y[:0]
		for _, column := range z.chunk.columns[l.states:][:l.inputs] {
			z.y = append(z.y, column[at])
		}
		// Before a unit's first row, its inputs are taken to have stood still.
		if z.filters == nil || at == first && z.row.starts {
			z.filters = slices.Repeat(z.y, len(filterLengths))
		}
		filter(z.filters, z.y)
		for i, column := range z.filtered.columns {
			column[at] = z.filters[i]
		}
	}
}

// addToEpisode takes the row at a place in the chunk.
func (z *summariser) addToEpisode(r *row, at int) {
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
	if step == 0 {
		z.FirstStart, z.LastStart = min(z.FirstStart, r.tick), max(z.LastStart, r.tick)
		z.startDepth, z.spent = min(r.depth, maxLags), 0
		z.start = append(z.start[:0], 1)
		for lag := range z.startDepth + 1 {
			for _, column := range z.chunk.columns {
				z.start = append(z.start, column[at-lag])
			}
		}
	}
	z.y = append(z.y[:0], 1)
	for lag := range 1 + z.cost.history {
		for _, column := range z.seenColumns {
			z.y = append(z.y, z.chunk.columns[column][at-min(lag, r.depth)]) // A first action is no change.
		}
	}
	z.spent += z.cost.at(step, z.y)
	if step == z.horizon-1 && !z.muted {
		z.keepStart(z.startDepth, z.start)
		costs := z.sums.Table(episodeCosts, 2)
		costs[0], costs[1] = costs[0]+1, costs[1]+z.spent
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
	b.summing.Wait()
	if len(b.sums) > 0 {
		if b.cluster > 0 {
			z.ByCluster.Add(int64(b.cluster), b.sums)
		}
		if z.Clustered {
			z.ByTime = evaluation.Groups{Limit: z.ByTime.Limit}
		} else {
			z.ByTime.Add(b.tick, b.sums)
		}
	}
	b.addTimeline(&z.Stretches)
	b.sums.Reset()
	z.hold()
}
