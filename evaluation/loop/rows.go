package loop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const (
	// headRows is how much of a log's start is held in memory, to choose its frame.
	headRows = 1 << 15
	// farthestValue is the most scales from its column's centre that a value may
	// lie. Its fourth power must not overflow.
	farthestValue = 1e50
)

// A row is one logged step, in a frame.
type row struct {
	values []float64
	// depth counts the earlier rows of its run.
	depth int
	// acted is false for a run's last row if that has no action.
	acted bool
	// starts is true for the first row of a unit or an episode.
	starts        bool
	unit, episode int
	tick          int64
}

// cluster numbers the part of the log that is independent of the other parts, or is 0.
func (r *row) cluster() int {
	if r.unit > 0 {
		return r.unit
	}
	return r.episode
}

// A source is a log with the frame to read it in.
type source struct {
	log  evaluation.Log
	head evaluation.Blocks
	// short is true if the head is the whole log.
	short bool
	// cache keeps the log's sums, under keys that begin with key.
	cache *Cache
	key   string
	// summer, if set, gives the log's sums in place of a scan.
	summer  Summer
	columns []string
	// sample is rows spread over the head, in the frame.
	sample [][]float64
	// clamp, if positive, is the most scales that a value is let lie from its centre.
	clamp float64
	// layout has every column of the log.
	layout layout
	frame  frame
}

var errHeadRead = errors.New("the head is read")

// ReadHead returns as much of a log's start as an evaluation holds in memory, and whether that is
// all of it.
func ReadHead(ctx context.Context, p Problem, log evaluation.Log) (head evaluation.Blocks, whole bool, err error) {
	head, _, whole, err = readHead(ctx, p.storedLayout().width(), log)
	return head, whole, err
}

// readHead also returns the head's values in one piece.
func readHead(ctx context.Context, width int, log evaluation.Log) (head evaluation.Blocks, values []float64, whole bool, err error) {
	err = log.Scan(ctx, func(b evaluation.Block) error {
		if len(b.Values)%width != 0 {
			return ragged(b, width)
		}
		room := headRows*width - len(values)
		values = append(values, b.Values[:min(room, len(b.Values))]...)
		if head = append(head, b); len(b.Values) > room {
			head[len(head)-1].Values = b.Values[:room]
			return errHeadRead
		}
		return nil
	})
	rest := values
	for i, b := range head {
		head[i].Values, rest = rest[:len(b.Values):len(b.Values)], rest[len(b.Values):]
	}
	if errors.Is(err, errHeadRead) {
		return head, values, false, nil
	}
	return head, values, true, err
}

// open reads the head of the log. A log that ends within it is not read again.
func open(ctx context.Context, p Problem, log evaluation.Log) (source, error) {
	width := p.storedLayout().width()
	head, values, whole, err := readHead(ctx, width, log)
	if err != nil {
		return source{}, err
	}
	if len(values) == 0 {
		return source{}, evaluation.NoRows("has no rows")
	}
	s := source{columns: p.Columns(), layout: p.storedLayout(), head: head, short: whole}
	s.frame = frameOf(values, width)
	for _, i := range spreadSample(len(values) / width) {
		row := make([]float64, width)
		if s.frame.standardise(row, values[i*width:(i+1)*width]); allFinite(row) {
			s.sample = append(s.sample, row)
		}
	}
	return s, nil
}

// headOnly is the source cut to its head.
func (s source) headOnly() source {
	s.log, s.summer = s.head, nil
	return s
}

// reserve lets stretches of time grow to the length that the head calls for before any row
// is summed, which saves summing its rows one by one.
func (s source) reserve(stretches *evaluation.Groups) {
	for _, b := range s.head {
		stretches.Reserve(b.Tick, b.Tick+int64(len(b.Values)/s.layout.width())-1)
	}
}

func ragged(b evaluation.Block, width int) error {
	return fault("logs", fmt.Sprintf("has a block of %d values, which is no whole number of rows of %d", len(b.Values), width))
}

// each shows every row to visit, which must not keep it.
func (s source) each(ctx context.Context, visit func(*row)) error {
	r := s.newRow()
	return s.log.Scan(ctx, func(b evaluation.Block) error { return s.walk(r, b, visit) })
}

func (s *source) newRow() *row { return &row{values: make([]float64, s.layout.width())} }

// walk makes r, which is the row before the block, into each of the block's rows in turn.
func (s *source) walk(r *row, b evaluation.Block, visit func(*row)) error {
	width, observed := s.layout.width(), s.layout.observed()
	if len(b.Values)%width != 0 {
		return ragged(b, width)
	}
	r.unit, r.episode, r.tick, r.starts = b.Unit, b.Episode, b.Tick, b.Link == evaluation.Starts
	r.acted = r.acted && b.Link == evaluation.Continues
	for stated := range slices.Chunk(b.Values, width) {
		if r.depth++; !r.acted {
			r.depth = 0
		}
		s.frame.standardise(r.values, stated)
		if r.acted = !math.IsNaN(stated[observed]); !r.acted {
			clear(r.values[observed:])
		}
		for column, v := range r.values {
			if !(math.Abs(v) < farthestValue) {
				return fault("logs", fmt.Sprintf("has the value %g in column %q, where the others lie near %g",
					stated[column], s.columns[column], s.frame.centre[column]))
			}
			if s.clamp > 0 && math.Abs(v) > s.clamp {
				r.values[column] = math.Copysign(s.clamp, v)
			}
		}
		visit(r)
		r.tick, r.starts = r.tick+1, false
	}
	return nil
}

// A cutter finds the stretches of a log that a horizon is measured on: the first
// steps of each episode or, in a log without episodes, back-to-back windows.
type cutter struct {
	horizon         int
	step            int
	open            bool
	begun, complete int
	// resume is the step of the next row that seems to begin a run.
	resume int
}

// next gives the row's step within its stretch, or false if it lies in none. A
// stretch counts only once step horizon − 1 has been reached.
func (c *cutter) next(r *row) (step int, ok bool) {
	if r.depth == 0 {
		c.step, c.resume, c.open = c.resume, 0, r.episode == 0 || r.starts
		c.begun = max(c.begun, r.episode)
	}
	if !c.open || !r.acted {
		return 0, false
	}
	step = c.step
	if step == 0 && r.episode == 0 {
		c.begun++
	}
	if c.step++; c.step == c.horizon {
		c.step, c.open = 0, r.episode == 0
		c.complete++
	}
	return step, true
}
