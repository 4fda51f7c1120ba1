package loop

import (
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
)

// chunkRows is the most rows summed at once: enough to pay for a goroutine and for adding up the
// tables, even where short episodes spread them over every depth.
const chunkRows = 1024

// A transition is a row of a chunk whose next row belongs to the same run.
type transition struct {
	row, depth int
	tick       int64
}

// A chunk holds recent rows by column, so that every sum of products is a dot
// product of two slices.
type chunk struct {
	layout      layout
	columns     [][]float64
	rows        int
	transitions []transition
	// scratch is borrowed while the chunk is summed.
	*scratch
}

func newChunk(l layout) *chunk {
	c := &chunk{layout: l, rows: maxLags + 1}
	for range l.width() {
		c.columns = append(c.columns, make([]float64, c.rows+chunkRows))
	}
	return c
}

func (c *chunk) full() bool { return c.rows == len(c.columns[0]) }

func (c *chunk) push(values []float64) {
	for column, v := range values {
		c.columns[column][c.rows] = v
	}
	c.rows++
}

// follow empties the chunk but for the rows of the one before, which may be itself, that later
// transitions may reach back to.
func (c *chunk) follow(before *chunk) {
	for i, column := range before.columns {
		copy(c.columns[i], column[before.rows-maxLags-1:before.rows])
	}
	c.rows, c.transitions = maxLags+1, c.transitions[:0]
}

var ones = slices.Repeat([]float64{1}, chunkRows)

// read writes an entry of (x', y) at the given rows, which must ascend.
func (c *chunk) read(out []float64, rows []int, at int) {
	column, lag, observed := at, -1, c.layout.observed()
	if at == observed {
		copy(out[:len(rows)], ones)
		return
	} else if at > observed {
		column, lag = c.layout.column(at-observed), (at-observed-1)/c.layout.width()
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

// variables is the given entries of (x', y) at the given rows.
func (c *chunk) variables(rows, entries []int) sheet {
	s := c.sheet(len(entries), len(rows))
	for i, at := range entries {
		c.read(s.at(i), rows, at)
	}
	return s
}

// sumLagged fills a family's table, which must be zero, from the given rows.
func (c *chunk) sumLagged(table []float64, rows []int, history int) {
	defer c.release(c.mark())
	size := c.layout.observed() + c.layout.withHistory(history).size()
	if len(rows) <= fewRows {
		c.sumSingly(table, c.blank(size)[:0], rows, history)
		return
	}
	if history > 0 {
		if firsts, lasts := runsOf(rows); 3*len(firsts) < len(rows) {
			c.sumRuns(table, size, rows, firsts, lasts)
			return
		}
	}
	c.variables(rows, span(0, size)).gram(table)
}

// fewRows is the most rows that are quicker summed one by one than as a sheet.
const fewRows = 3

// sumSingly adds each row's products to the table. It has room for (x', y) in v.
func (c *chunk) sumSingly(table, v []float64, rows []int, history int) {
	for _, row := range rows {
		v = v[:0]
		for _, column := range c.columns[:c.layout.observed()] {
			v = append(v, column[row+1])
		}
		v = append(v, 1)
		for lag := range history + 1 {
			for _, column := range c.columns {
				v = append(v, column[row-lag])
			}
		}
		for i, x := range v {
			floats.AddScaled(table[packed(i):packed(i+1)], x, v[:i+1])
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
func (c *chunk) sumRuns(table []float64, size int, rows, firsts, lasts []int) {
	observed, width := c.layout.observed(), c.layout.width()
	now, acting, past := observed+1, 2*observed+1, observed+1+width
	present := c.variables(rows, span(0, past))
	present.gram(table)

	// ends has each variable at the runs' starts, and then its value a step later at their ends.
	ends, runs := c.sheet(size, 2*len(firsts)), len(firsts)
	clear(ends.values)
	for i := now; i < size; i++ {
		c.read(ends.at(i), firsts, i)
		if i >= past {
			c.read(ends.at(i)[runs:], lasts, i-width)
		} else if i < acting {
			c.read(ends.at(i)[runs:], lasts, i-now)
		}
	}
	lagged, signed := c.sheet(1, len(rows)).values, c.blank(ends.stride)
	for i := past; i < size; i++ {
		line, later := table[packed(i):packed(i+1)], table[packed(i-width):]
		copy(signed, ends.at(i))
		vek.Neg_Inplace(signed[runs:])
		ends.part(now, i+1).dots(line[now:], signed)
		floats.Add(line[now:acting], later[:observed])
		floats.Add(line[past:], later[now:][:len(line)-past])
		c.read(lagged, rows, i)
		present.part(0, now).dots(line, lagged)
		present.part(acting, past).dots(line[acting:], lagged)
	}
}
