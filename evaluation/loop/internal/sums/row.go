package sums

import (
	"context"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// A Row is one logged step, in scaled units.
type Row struct {
	Values []float64
	// Depth counts the earlier rows of its run.
	Depth int
	// acted is false for a run's last row if that has no action.
	acted bool
	// starts is true for the first row of a unit or an episode.
	starts        bool
	Unit, episode int
	Tick          int64
}

// cluster numbers the part of the log that is independent of the other parts, or is 0.
func (r *Row) cluster() int {
	if r.Unit > 0 {
		return r.Unit
	}
	return r.episode
}

// enter readies r, which has advanced past the block before, for a block's first row.
func (r *Row) enter(b *evaluation.Block) {
	r.Unit, r.episode, r.Tick, r.starts = b.Unit, b.Episode, b.Tick, b.Link == evaluation.Starts
	if b.Link != evaluation.Continues {
		r.Depth = 0
	}
}

// advance moves r on by so many rows of its block, all but the last of which have an action.
func (r *Row) advance(rows int) {
	if r.Depth, r.Tick, r.starts = r.Depth+rows, r.Tick+int64(rows), false; !r.acted {
		r.Depth = 0
	}
}

// EachStated shows every row to visit, which must not keep it. The values are as they are stated, and
// the log's summing must have vouched for them.
func (s Source) EachStated(ctx context.Context, visit func(*Row)) error {
	width, observed := s.Layout.Width(), s.Layout.Observed()
	var r Row
	return s.log.Scan(ctx, func(b evaluation.Block) error {
		r.enter(&b)
		for rest := b.Values; len(rest) >= width; rest = rest[width:] {
			r.Values, r.acted = rest[:width], !math.IsNaN(rest[observed])
			visit(&r)
			r.advance(1)
		}
		return nil
	})
}

// Each is EachStated with the values in scaled units, and zeros for an action that is lacking.
func (s Source) Each(ctx context.Context, visit func(*Row)) error {
	scaled := make([]float64, s.Layout.Width())
	return s.EachStated(ctx, func(r *Row) {
		if s.Scaler.Standardise(scaled, r.Values); !r.acted {
			clear(scaled[s.Layout.Observed():])
		}
		r.Values = scaled
		visit(r)
	})
}

// EachPair shows, a chunk at a time, the rows that have an action and follow another row, with their ticks.
func (s Source) EachPair(ctx context.Context, visit func(c *Chunk, rows []int, ticks []int64)) error {
	c := newChunk(s.Layout)
	c.Scratch = linalg.BorrowScratch()
	defer c.Free()
	var rows []int
	var ticks []int64
	flush := func() {
		if len(rows) > 0 {
			visit(c, rows, ticks)
			c.Release(0)
		}
		rows, ticks = rows[:0], ticks[:0]
		c.follow(c)
	}
	err := s.Each(ctx, func(r *Row) {
		if c.full() {
			flush()
		}
		if c.push(r.Values); r.Depth > 0 && r.acted {
			rows, ticks = append(rows, c.rows-1), append(ticks, r.Tick)
		}
	})
	flush()
	return err
}
