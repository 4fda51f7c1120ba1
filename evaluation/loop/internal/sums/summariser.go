package sums

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/background"
)

// A Summariser adds rows to totals.
type Summariser struct {
	*Spec
	*Totals
	pilot       *Pilot
	seenColumns []int
	observed    int
	// deepest is the most lags that are summed.
	deepest int
	// batch is being filled, while those in the pipeline are summed.
	*batch
	pipeline *background.Pipeline[batch]
	// err is the pipeline's.
	err error
	// skipping says that rows only move the summariser on, since another will sum them.
	skipping bool
	// beforeSkipping is the segmenter as it was before that.
	beforeSkipping Segmenter
	// held counts the totals' memory.
	held *memory.Item

	// row is the next, and filters the inputs' filters before it.
	row       Row
	unit      int
	filters   []float64
	segmenter Segmenter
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

// Summarise sums a whole log.
func Summarise(ctx context.Context, spec *Spec) (*Summary, error) {
	s := spec.Source
	onto := s.Reserved()
	if s.clamp > 0 {
		// A pilot reads only the total.
		onto = NewTotals(s.Layout)
		onto.ByTime.Limit, onto.ByCluster.Limit = 2, 2
		s.Reserve(&onto.ByTime)
	}
	err := AddRows(ctx, spec, onto, func(summariser *Summariser) error {
		defer summariser.endRun()
		return s.log.Scan(ctx, summariser.Take)
	})
	if err != nil {
		return nil, err
	}
	return onto.summary(spec, mergedInPlace), nil
}

// AddRows adds to the totals the rows that scan has the summariser take, and waits for their sums.
func AddRows(ctx context.Context, spec *Spec, onto *Totals, scan func(*Summariser) error) error {
	s := &Summariser{Spec: spec, Totals: onto, seenColumns: spec.View.Columns(), observed: spec.Source.Layout.Observed(), segmenter: Segmenter{Horizon: spec.Horizon}}
	if !spec.Source.Layout.Derived {
		s.deepest = MaxLags
	}
	if spec.Pilot != nil {
		s.pilot = spec.Pilot()
	}
	s.held = spec.Source.allowance.Item(ctx)
	s.pipeline = background.NewPipeline(ctx, batchesUnderWay, background.Stages[batch]{Parallel: (*batch).sum, Collect: s.collect})
	defer s.pipeline.Close()
	s.nextBatch()
	err := scan(s)
	if err == nil {
		s.flush()
		err = s.pipeline.Flush()
	}
	if err != nil {
		s.held.Release()
		return err
	}
	s.Begun, s.Complete = s.Begun+s.segmenter.begun, s.Complete+s.segmenter.complete
	return nil
}

// Take adds the rows of the next block.
func (s *Summariser) Take(b evaluation.Block) error {
	if b.Unit != s.unit {
		s.unit, s.filters = b.Unit, nil
	}
	s.Units, s.LastEpisode = b.Unit, max(s.LastEpisode, b.Episode)
	if b.Link == evaluation.Starts && len(b.Values) > 0 && !s.skipping {
		s.Runs++
	}
	width := len(s.chunk.columns)
	if len(b.Values)%width != 0 {
		return ragged(b, width)
	}
	s.row.enter(&b)
	if cluster := s.row.cluster(); cluster != s.seen {
		s.seen, s.clusters = cluster, s.clusters+1
	}
	for rest := b.Values; len(rest) > 0; {
		rows := s.makeRoom(len(rest) / width)
		for i, action := 0, rest[s.observed:]; i < rows; i++ {
			if s.row.acted = !math.IsNaN(action[i*width]); !s.row.acted {
				rows = i + 1
			}
		}
		if b.Lines != nil {
			b.Lines = b.Lines[copy(s.chunk.lines[s.chunk.rows:], b.Lines[:rows]):]
		}
		if err := cmp.Or(s.add(rest[:rows*width], rows), s.err); err != nil {
			return err
		}
		rest = rest[rows*width:]
	}
	return nil
}

// makeRoom returns how many of the next rows, at least one, fit in the chunk with their transitions in its group.
func (s *Summariser) makeRoom(rows int) int {
	// The first of those transitions starts at this tick.
	r := &s.row
	tick := r.Tick - int64(min(r.Depth, 1))
	joins := s.ByCluster.Together(int64(s.cluster), int64(s.seen)) && (s.Clustered || s.ByTime.Together(s.tick, tick))
	if s.chunk.full() || !s.skipping && !joins {
		s.flush()
	}
	if rows = min(rows, len(s.chunk.columns[0])-s.chunk.rows); s.Clustered || s.skipping {
		return rows
	}
	return int(min(int64(rows), s.ByTime.Left(tick)))
}

// add takes rows that fit, of which only the last may lack an action.
func (s *Summariser) add(stated []float64, rows int) error {
	r, c, first := &s.row, s.chunk, s.chunk.rows
	if err := s.Source.push(c, stated, r.acted); err != nil {
		return err
	}
	if skipped := 1 - min(r.Depth, 1); !s.skipping {
		for i := skipped; i < rows; i++ {
			c.transitions = append(c.transitions, transition{first + i - 1, min(r.Depth+i-1, s.deepest), r.Tick + int64(i) - 1})
		}
		s.tick, s.cluster, s.Transitions = r.Tick+int64(max(skipped, rows-1))-1, s.seen, s.Transitions+rows-skipped
		s.Clustered = s.Clustered || s.clusters >= FewestClusters && rows > skipped
	}
	acted := c.rows
	if !r.acted {
		acted--
	}
	for i, column := range c.columns[s.observed:] {
		low, high := s.Ranges[i][0], s.Ranges[i][1]
		for _, v := range column[first:acted] {
			if v < low || v > high {
				low, high = min(low, v), max(high, v)
			}
		}
		s.Ranges[i] = [2]float64{low, high}
	}
	if s.filtered.rows += rows; s.View.Stored.Inputs > 0 && !s.View.Stored.Derived {
		s.filter(first)
	}
	if s.Horizon == 0 {
		r.advance(rows)
		return nil
	}
	for at := first; at < c.rows; at++ {
		r.acted = at < acted
		s.addToEpisode(r, at)
		r.advance(1)
	}
	return nil
}

// filter runs the inputs through their filters, from a row of the chunk on.
func (s *Summariser) filter(first int) {
	l := s.View.Stored
	for at := first; at < s.chunk.rows; at++ {
		s.y = s.y[:0]
		for _, column := range s.chunk.columns[l.States:][:l.Inputs] {
			s.y = append(s.y, column[at])
		}
		// Before a unit's first row, its inputs are taken to have stood still.
		if s.filters == nil || at == first && s.row.starts {
			s.filters = slices.Repeat(s.y, len(model.FilterLengths))
		}
		model.Filter(s.filters, s.y)
		for i, column := range s.filtered.columns {
			column[at] = s.filters[i]
		}
	}
}

// addToEpisode takes the row at a place in the chunk.
func (s *Summariser) addToEpisode(r *Row, at int) {
	if r.Depth == 0 {
		s.endRun()
	}
	if r.acted && s.run == r.Depth && (r.Depth > 0 || r.starts || r.episode == 0) {
		s.run++
	}
	step, ok := s.segmenter.Next(r)
	if !ok {
		return
	}
	if step == 0 {
		s.FirstStart, s.LastStart = min(s.FirstStart, r.Tick), max(s.LastStart, r.Tick)
		s.startDepth, s.spent = min(r.Depth, MaxLags), 0
		s.start = append(s.start[:0], 1)
		for lag := range s.startDepth + 1 {
			for _, column := range s.chunk.columns {
				s.start = append(s.start, column[at-lag])
			}
		}
	}
	s.y = append(s.y[:0], 1)
	for lag := range 1 + s.Cost.History {
		for _, column := range s.seenColumns {
			s.y = append(s.y, s.chunk.columns[column][at-min(lag, r.Depth)]) // A first action is no change.
		}
	}
	s.spent += s.Cost.At(step, s.y)
	if step == s.Horizon-1 && !s.skipping {
		s.keepStart(s.startDepth, s.start)
		costs := s.sums.Table(EpisodeCosts, 2)
		costs[0], costs[1] = costs[0]+1, costs[1]+s.spent
	}
}

func (s *Summariser) endRun() {
	if !s.skipping {
		s.LongestRuns = Longest(s.LongestRuns, s.run)
	}
	s.run = 0
}

// flush starts summing the batch, and goes on with the oldest one once that is in its groups.
func (s *Summariser) flush() {
	full := s.batch
	full.tick, full.cluster = s.tick, s.cluster
	if s.pilot != nil {
		full.cut(s.Stretches.Together)
	}
	s.err = s.pipeline.Submit()
	s.nextBatch()
	s.chunk.follow(full.chunk)
	s.filtered.follow(full.filtered)
}

func (s *Summariser) nextBatch() {
	if s.batch = s.pipeline.Job(); s.chunk == nil {
		l := s.Source.Layout
		*s.batch = batch{spec: s.Spec, pilot: s.pilot, chunk: newChunk(l), filtered: newChunk(model.Layout{States: l.Filters()})}
	}
}

// collect adds a summed batch to its groups and empties it.
func (s *Summariser) collect(b *batch) error {
	if !b.sums.Empty() {
		if b.cluster > 0 {
			s.ByCluster.Add(int64(b.cluster), b.sums)
		}
		if s.Clustered {
			s.ByTime = evaluation.Groups{Limit: s.ByTime.Limit}
		} else {
			s.ByTime.Add(b.tick, b.sums)
		}
	}
	b.addTimeline(&s.Stretches)
	b.addLevels(s.ByLevel)
	s.addOutliers(b.outliers)
	b.outliers = b.outliers[:0]
	b.sums.Reset()
	return s.hold()
}

// hold counts the memory of the totals, with the groups that will be merged from them.
func (s *Summariser) hold() error {
	if s.held == nil {
		return nil
	}
	return TooLarge(s.held.Resize(s.Bytes() + max(s.ByTime.Bytes(), s.ByCluster.Bytes())*mostWideGroups/MostGroups))
}

// TooLarge restates a failure to borrow memory as a fault of the logs, unless waiting may cure it.
func TooLarge(err error) error {
	if err != nil && !errors.Is(err, memory.ErrBusy) {
		return evaluation.Fault("logs", err.Error()+": use fewer columns, a shorter history or longer runs")
	}
	return err
}
