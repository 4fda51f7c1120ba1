package loop

import (
	"slices"

	"github.com/viterin/vek"
)

// chunkRows is the most rows summed at once: few enough for their features to stay
// in the processor's cache.
const chunkRows = 256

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
	ones        []float64
	scratch     []float64
}

func newChunk(l layout) *chunk {
	c := &chunk{layout: l, rows: maxLags + 1, ones: slices.Repeat([]float64{1}, chunkRows)}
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
	c.rows, c.transitions, c.scratch = maxLags+1, c.transitions[:0], c.scratch[:0]
}

// blank is room for n numbers until the chunk is emptied.
func (c *chunk) blank(n int) []float64 {
	if len(c.scratch)+n > cap(c.scratch) {
		c.scratch = make([]float64, 0, 2*(cap(c.scratch)+n))
	}
	c.scratch = c.scratch[:len(c.scratch)+n]
	return c.scratch[len(c.scratch)-n : len(c.scratch) : len(c.scratch)]
}

// variables lists (x', y) at the given rows, one slice for each variable.
func (c *chunk) variables(rows []int, history int) [][]float64 {
	first, count := rows[0], len(rows)
	read := func(column []float64, lag int) []float64 {
		if rows[count-1]-first == count-1 {
			return column[first-lag : first-lag+count]
		}
		values := c.blank(count)
		for i, r := range rows {
			values[i] = column[r-lag]
		}
		return values
	}
	variables := make([][]float64, 0, c.layout.observed()+c.layout.withHistory(history).size())
	for _, column := range c.columns[:c.layout.observed()] {
		variables = append(variables, read(column, -1))
	}
	variables = append(variables, c.ones[:count])
	for lag := range history + 1 {
		for _, column := range c.columns {
			variables = append(variables, read(column, lag))
		}
	}
	return variables
}

// products lists the packed triangle of the variables' pairwise products.
func (c *chunk) products(variables [][]float64) [][]float64 {
	products := make([][]float64, 0, packed(len(variables)))
	for i, a := range variables {
		for _, b := range variables[:i+1] {
			products = append(products, vek.Mul_Into(c.blank(len(a)), a, b))
		}
	}
	return products
}

// sumLagged fills a family's table from the given rows.
//
// Over consecutive rows, a sum of products one lag further back is the same sum
// with one term gained at the start and one lost at the end. So only the products
// with the present cost a pass over the rows.
func (c *chunk) sumLagged(table []float64, rows []int, history int) {
	variables := c.variables(rows, history)
	var firsts, lasts []int
	for i, r := range rows {
		if i == 0 || rows[i-1] != r-1 {
			firsts = append(firsts, r)
		}
		if i == len(rows)-1 || rows[i+1] != r+1 {
			lasts = append(lasts, r)
		}
	}
	if history == 0 || 2*len(firsts) >= len(rows) {
		sumGram(table, variables)
		return
	}
	gained, lost := c.variables(firsts, history), c.variables(lasts, history)
	width, past := c.layout.width(), c.layout.observed()+c.layout.at(1, 0)
	for i, a := range variables {
		line := table[packed(i):packed(i+1)]
		for j := range line {
			switch {
			case j < past:
				line[j] = vek.Dot(a, variables[j])
			case len(firsts) == 1:
				line[j] = table[packed(i-width)+j-width] + gained[i][0]*gained[j][0] - lost[i-width][0]*lost[j-width][0]
			default:
				line[j] = table[packed(i-width)+j-width] + vek.Dot(gained[i], gained[j]) - vek.Dot(lost[i-width], lost[j-width])
			}
		}
	}
}

// sumGram fills a packed triangle with the variables' dot products.
func sumGram(table []float64, variables [][]float64) {
	for i := range variables {
		sumCross(table[packed(i):], variables[i:i+1], variables[:i+1])
	}
}

// sumCross fills a table, row by row, with the dot products of left and right.
func sumCross(table []float64, left, right [][]float64) {
	for i, a := range left {
		for j, b := range right {
			table[i*len(right)+j] = vek.Dot(a, b)
		}
	}
}
