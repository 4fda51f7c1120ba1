package linalg

import (
	"sync"

	"github.com/viterin/vek"
)

const (
	// Lanes is how many numbers vek takes in one stride. It takes a remainder singly, at many times the cost.
	Lanes = 16
	// mostProducts is the size from which vek spreads one matrix product over goroutines of its own.
	mostProducts = 100_000
)

// A Columns holds variables over the same rows, one after another, so that their sums of products
// with a variable are one matrix product. Each is padded with zeros to a whole number of lanes.
type Columns struct {
	Values       []float64
	Rows, Stride int
}

// Variables is the number of columns.
func (c Columns) Variables() int { return len(c.Values) / c.Stride }

// At is a variable with its padding.
func (c Columns) At(i int) []float64 { return c.Values[i*c.Stride : (i+1)*c.Stride] }

// Unpadded is a variable without its padding.
func (c Columns) Unpadded(i int) []float64 { return c.At(i)[:c.Rows] }

// Part is the variables from up to to.
func (c Columns) Part(from, to int) Columns {
	c.Values = c.Values[from*c.Stride : to*c.Stride]
	return c
}

// Dots writes each variable's dot product with v.
func (c Columns) Dots(out, v []float64) {
	most := (mostProducts - 1) / c.Stride
	for rest := c.Values; len(rest) > 0; {
		size := min(len(rest), most*c.Stride)
		out, rest = out[len(vek.MatMul_Into(out, rest[:size], v, c.Stride)):], rest[size:]
	}
}

// Gram fills a packed triangle with the variables' dot products.
func (c Columns) Gram(table []float64) {
	for i := range c.Variables() {
		c.Part(0, i+1).Dots(table[Packed(i):], c.At(i))
	}
}

// Combine writes the sum of the first variables, each times its weight.
func (c Columns) Combine(out, weights []float64) {
	vek.MatMul_Into(out, weights, c.Values[:len(weights)*c.Stride], len(weights))
}

// A Scratch is room for Columns and vectors, taken and given back as on a stack.
type Scratch struct{ room []float64 }

// scratches lends a core the room that it used last, which is still in its cache.
var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// BorrowScratch returns an empty scratch, which the caller must Free.
func BorrowScratch() *Scratch { return scratches.Get().(*Scratch) }

// Free gives the scratch back, with all that was taken from it.
func (s *Scratch) Free() {
	s.Release(0)
	scratches.Put(s)
}

// Mark is a point for Release to return to.
func (s *Scratch) Mark() int { return len(s.room) }

// Release frees all that was taken since the mark.
func (s *Scratch) Release(mark int) { s.room = s.room[:mark] }

// Vector is room for n numbers, which holds anything. The next starts a whole number of lanes further on.
func (s *Scratch) Vector(n int) []float64 {
	from, to := len(s.room), len(s.room)+padded(n)
	if to > cap(s.room) {
		s.room = make([]float64, to, 2*to)
	}
	s.room = s.room[:to]
	return s.room[from : from+n : from+n]
}

func padded(rows int) int { return (rows + Lanes - 1) / Lanes * Lanes }

// Columns is room for variables, of which only the padding is set.
func (s *Scratch) Columns(variables, rows int) Columns {
	out := Columns{Values: s.Vector(variables * padded(rows)), Rows: rows, Stride: padded(rows)}
	for at := 0; rows < out.Stride && at < len(out.Values); at += out.Stride {
		clear(out.Values[at+rows : at+out.Stride])
	}
	return out
}

// Mapped is a v for each row v of the columns, over as much of v as a covers.
func (s *Scratch) Mapped(a Matrix, v Columns) Columns {
	rows, reads := a.Dims()
	out := Columns{Values: s.Vector(rows * v.Stride), Rows: v.Rows, Stride: v.Stride}
	most := max(1, (mostProducts-1)/(reads*v.Stride))
	for i := 0; i < rows; i += most {
		vek.MatMul_Into(out.Values[i*v.Stride:], Data(a)[i*reads:min(i+most, rows)*reads], v.Values[:reads*v.Stride], reads)
	}
	return out
}

// columnsOf has a variable for each row of a.
func (s *Scratch) columnsOf(a Matrix) Columns {
	out := s.Columns(a.Dims())
	for from, to := Data(a), out.Values; len(from) > 0; from, to = from[out.Rows:], to[out.Stride:] {
		copy(to, from[:out.Rows])
	}
	return out
}

// copyTo writes each variable over a row of a.
func (c Columns) copyTo(a Matrix) Matrix {
	for from, to := c.Values, Data(a); len(to) > 0; from, to = from[c.Stride:], to[c.Rows:] {
		copy(to, from[:c.Rows])
	}
	return a
}

// PickTo writes over a the given variables at the rows of the same numbers. It copies consecutive rows at once.
func (c Columns) PickTo(a Matrix, indices []int) Matrix {
	n, cells := len(indices), Data(a)
	for from, to := 0, 1; from < n; from, to = to, to+1 {
		for to < n && indices[to] == indices[to-1]+1 {
			to++
		}
		for i, at := range indices {
			copy(cells[i*n+from:i*n+to], c.Values[at*c.Stride+indices[from]:])
		}
	}
	return a
}

// AddQuadratic adds vᵀ a v to out, for each row v of the columns.
func (s *Scratch) AddQuadratic(out []float64, a Matrix, v Columns) {
	defer s.Release(s.Mark())
	term := s.Vector(v.Stride)
	for i := range Rows(a) {
		v.Combine(term, a.RawRowView(i))
		vek.Mul_Inplace(term, v.At(i))
		vek.Add_Inplace(out, term)
	}
}

// Products fills out with the packed triangle of the variables' pairwise products.
func (c Columns) Products(out Columns) Columns {
	for i := range c.Variables() {
		for j := range i + 1 {
			vek.Mul_Into(out.At(Packed(i)+j), c.At(i), c.At(j))
		}
	}
	return out
}

// Squares fills out with the variables' squares.
func (c Columns) Squares(out Columns) { vek.Mul_Into(out.Values, c.Values, c.Values) }

// FillOnes sets every number to 1.
func FillOnes(v []float64) { vek.Ones_Into(v, len(v)) }
