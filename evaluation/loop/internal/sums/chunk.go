package sums

import (
	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
)

// chunkRows is the most rows summed at once: enough to pay for a goroutine and for adding up the
// tables, even where short episodes spread them over every depth.
const chunkRows = 1024

// A transition is a row of a chunk whose next row belongs to the same run.
type transition struct {
	row, depth int
	tick       int64
}

// A Chunk holds recent rows by column, so that every sum of products is a dot
// product of two slices.
type Chunk struct {
	layout  model.Layout
	columns [][]float64
	rows    int
	// lines has the places in the log's files of the rows that were added last, or zeros.
	lines       []int64
	transitions []transition
	// Scratch is borrowed while the chunk is summed.
	*linalg.Scratch
}

func newChunk(l model.Layout) *Chunk {
	c := &Chunk{layout: l, rows: MaxLags + 1, lines: make([]int64, MaxLags+1+chunkRows)}
	for range l.Width() {
		c.columns = append(c.columns, make([]float64, c.rows+chunkRows))
	}
	return c
}

func (c *Chunk) full() bool { return c.rows == len(c.columns[0]) }

func (c *Chunk) push(values []float64) {
	for column, v := range values {
		c.columns[column][c.rows] = v
	}
	c.rows++
}

// follow empties the chunk but for the rows of the one before, which may be itself, that later
// transitions may reach back to.
func (c *Chunk) follow(before *Chunk) {
	for i, column := range before.columns {
		copy(c.columns[i], column[before.rows-MaxLags-1:before.rows])
	}
	c.rows, c.transitions = MaxLags+1, c.transitions[:0]
}

// Read writes an entry of (x', y) at the given rows, which must ascend.
func (c *Chunk) Read(out []float64, rows []int, at int) {
	column, lag, observed := at, -1, c.layout.Observed()
	if at == observed {
		linalg.FillOnes(out[:len(rows)])
		return
	} else if at > observed {
		column, lag = c.layout.Column(at-observed), (at-observed-1)/c.layout.Width()
	}
	values, out := c.columns[column], out[:len(rows)]
	if rows[len(rows)-1]-rows[0] == len(rows)-1 {
		copy(out, values[rows[0]-lag:])
		return
	}
	for i, r := range rows {
		out[i] = values[r-lag]
	}
}

// Variables is the given entries of (x', y) at the given rows.
func (c *Chunk) Variables(rows, entries []int) linalg.Columns {
	s := c.Columns(len(entries), len(rows))
	for i, at := range entries {
		c.Read(s.At(i), rows, at)
	}
	return s
}

// sumLagged fills a class's table, which must be zero, from the given rows.
func (c *Chunk) sumLagged(table []float64, rows []int, history int) {
	defer c.Release(c.Mark())
	size := c.layout.Observed() + c.layout.WithHistory(history).Size()
	if len(rows) <= fewRows {
		c.sumSingly(table, c.Vector(size)[:0], rows, history)
		return
	}
	if history > 0 {
		if firsts, lasts := runsOf(rows); 3*len(firsts) < len(rows) {
			c.sumRuns(table, size, rows, firsts, lasts)
			return
		}
	}
	c.Variables(rows, linalg.Span(0, size)).Gram(table)
}

// fewRows is the most rows that are quicker summed one by one than by columns.
const fewRows = 3

// sumSingly adds each row's products to the table. It has room for (x', y) in v.
func (c *Chunk) sumSingly(table, v []float64, rows []int, history int) {
	for _, row := range rows {
		v = v[:0]
		for _, column := range c.columns[:c.layout.Observed()] {
			v = append(v, column[row+1])
		}
		v = append(v, 1)
		for lag := range history + 1 {
			for _, column := range c.columns {
				v = append(v, column[row-lag])
			}
		}
		for i, x := range v {
			floats.AddScaled(table[linalg.Packed(i):linalg.Packed(i+1)], x, v[:i+1])
		}
	}
}

// runsOf lists the first and the last of each run of consecutive rows.
func runsOf(rows []int) (firsts, lasts []int) {
	firsts = append(firsts, rows[0])
	for i, r := range rows[1:] {
		if r != rows[i]+1 {
			firsts, lasts = append(firsts, r), append(lasts, rows[i])
		}
	}
	return firsts, append(lasts, rows[len(rows)-1])
}

// sumRuns is sumLagged for rows that are mostly consecutive.
//
// Over a run, a sum of products one lag further back is the same sum with one term gained at
// the start and one lost at the end. So of the past's products, only those with x', 1 and u_t,
// which have nothing a step later, cost a pass over the rows.
func (c *Chunk) sumRuns(table []float64, size int, rows, firsts, lasts []int) {
	observed, width := c.layout.Observed(), c.layout.Width()
	now, acting, past := observed+1, 2*observed+1, observed+1+width
	present := c.Variables(rows, linalg.Span(0, past))
	present.Gram(table)

	// ends has each variable at the runs' starts, and then its value a step later at their ends.
	ends, runs := c.Columns(size, 2*len(firsts)), len(firsts)
	clear(ends.Values)
	for i := now; i < size; i++ {
		c.Read(ends.At(i), firsts, i)
		if i >= past {
			c.Read(ends.At(i)[runs:], lasts, i-width)
		} else if i < acting {
			c.Read(ends.At(i)[runs:], lasts, i-now)
		}
	}
	lagged, signed := c.Columns(1, len(rows)).Values, c.Vector(ends.Stride)
	for i := past; i < size; i++ {
		line, later := table[linalg.Packed(i):linalg.Packed(i+1)], table[linalg.Packed(i-width):]
		copy(signed, ends.At(i))
		vek.Neg_Inplace(signed[runs:])
		ends.Part(now, i+1).Dots(line[now:], signed)
		floats.Add(line[now:acting], later[:observed])
		floats.Add(line[past:], later[now:][:len(line)-past])
		c.Read(lagged, rows, i)
		present.Part(0, now).Dots(line, lagged)
		present.Part(acting, past).Dots(line[acting:], lagged)
	}
}
