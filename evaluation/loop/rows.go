package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/memory"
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
	// allowance is for the log's sums, or zero if no log can pass it.
	allowance memory.Allowance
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
		if len(values)+len(b.Values) > cap(values) {
			values = slices.Grow(values, min(room, len(b.Values)+3*len(values)))
		}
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

// enter readies r, which has advanced past the block before, for a block's first row.
func (r *row) enter(b *evaluation.Block) {
	r.unit, r.episode, r.tick, r.starts = b.Unit, b.Episode, b.Tick, b.Link == evaluation.Starts
	if b.Link != evaluation.Continues {
		r.depth = 0
	}
}

// advance moves r on by so many rows of its block, all but the last of which have an action.
func (r *row) advance(rows int) {
	if r.depth, r.tick, r.starts = r.depth+rows, r.tick+int64(rows), false; !r.acted {
		r.depth = 0
	}
}

// eachStated shows every row to visit, which must not keep it. The values are as they are stated, and
// the log's summing must have vouched for them.
func (s source) eachStated(ctx context.Context, visit func(*row)) error {
	width, observed := s.layout.width(), s.layout.observed()
	var r row
	return s.log.Scan(ctx, func(b evaluation.Block) error {
		r.enter(&b)
		for rest := b.Values; len(rest) >= width; rest = rest[width:] {
			r.values, r.acted = rest[:width], !math.IsNaN(rest[observed])
			visit(&r)
			r.advance(1)
		}
		return nil
	})
}

// each is eachStated with the values in the frame, and zeros for an action that is lacking.
func (s source) each(ctx context.Context, visit func(*row)) error {
	framed := make([]float64, s.layout.width())
	return s.eachStated(ctx, func(r *row) {
		if s.frame.standardise(framed, r.values); !r.acted {
			clear(framed[s.layout.observed():])
		}
		r.values = framed
		visit(r)
	})
}

// push adds rows to a chunk, in the frame. Unless acted is set, the last has no action.
func (s *source) push(c *chunk, stated []float64, acted bool) error {
	width := len(c.columns)
	rows := len(stated) / width
	for column, values := range c.columns {
		values, from := values[c.rows:][:rows], stated[column:]
		if !acted && column >= width-s.layout.actions {
			values[rows-1], values = 0, values[:rows-1]
		}
		centre, scale, limit := s.frame.centre[column], s.frame.scale[column], cmp.Or(s.clamp, farthestValue)
		for i := range values {
			v := (from[i*width] - centre) / scale
			if far := math.Abs(v); !(far < limit) {
				if !(far < farthestValue) {
					return fault("logs", fmt.Sprintf(`has the value "%g" in column %q, where the others lie near "%g"`, from[i*width], s.columns[column], centre))
				}
				v = math.Copysign(limit, v)
			}
			values[i] = v
		}
	}
	c.rows += rows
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
