package linalg

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// Dependence is the share of a variable's second moment below which the
	// variables before it are taken to determine it.
	Dependence = 1e-11
	// Straying is the share by which a vector may break such a dependence and
	// still be taken to respect it.
	Straying = 1e-7
)

// A Cholesky is the Cholesky factor of a positive semidefinite matrix. Logs are often
// singular in harmless ways (a constant column, a state that copies another), which
// gonum's factor refuses and its pivoted one reorders. This one keeps the order, so
// that of two dependent variables the later is dropped, and it does not depend on
// the variables' scales.
type Cholesky struct {
	// lower has, for a dropped variable, 1 on the diagonal and 0 below it. Solving
	// by it leaves in that place how far a vector breaks the dependence.
	lower         Matrix
	Kept, Dropped []int
	diagonal      []float64
}

// Factorise also drops a variable at which the matrix is indefinite or not finite.
func Factorise(a Matrix) Cholesky {
	n := Rows(a)
	c := Cholesky{lower: Zeros(n, n), Kept: make([]int, 0, n), diagonal: make([]float64, n)}
	for i := range n {
		from, row := a.RawRowView(i), c.lower.RawRowView(i)
		for _, j := range c.Kept {
			above := c.lower.RawRowView(j)
			row[j] = (from[j] - floats.Dot(row[:j], above[:j])) / above[j]
		}
		c.diagonal[i] = from[i]
		if pivot := from[i] - floats.Dot(row[:i], row[:i]); pivot > Dependence*math.Abs(from[i]) {
			row[i], c.Kept = math.Sqrt(pivot), append(c.Kept, i)
		} else {
			row[i], c.Dropped = 1, append(c.Dropped, i)
		}
	}
	return c
}

// Definite reports whether no variable was dropped.
func (c Cholesky) Definite() bool { return len(c.Dropped) == 0 }

// LogDet is the log determinant of a definite matrix.
func (c Cholesky) LogDet() float64 {
	sum := 0.0
	for _, i := range c.Kept {
		sum += 2 * math.Log(c.lower.At(i, i))
	}
	return sum
}

// Root is L, with L Lᵀ the matrix.
func (c Cholesky) Root() Matrix {
	l := mat.DenseCopyOf(c.lower)
	for _, i := range c.Dropped {
		l.Set(i, i, 0)
	}
	return l
}

// forward overwrites x, which has a variable for each row of a matrix, with L⁻¹ x.
func (c Cholesky) forward(scratch *Scratch, x Columns) Columns {
	known := scratch.Vector(x.Stride)
	for i := range Rows(c.lower) {
		row := c.lower.RawRowView(i)
		if i > 0 {
			x.Combine(known, row[:i])
			vek.Sub_Inplace(x.At(i), known)
		}
		vek.MulNumber_Inplace(x.At(i), 1/row[i])
	}
	return x
}

// backward overwrites x with L⁻ᵀ x.
func (c Cholesky) backward(scratch *Scratch, x Columns) Columns {
	n, lower := Rows(c.lower), Data(c.lower)
	known, column := scratch.Vector(x.Stride), scratch.Vector(n)
	for i := n - 1; i >= 0; i-- {
		for j := i + 1; j < n; j++ {
			column[j] = lower[j*n+i]
		}
		if i < n-1 {
			x.Part(i+1, n).Combine(known, column[i+1:])
			vek.Sub_Inplace(x.At(i), known)
		}
		vek.MulNumber_Inplace(x.At(i), 1/lower[i*n+i])
	}
	return x
}

// divided is L⁻¹ b.
func (c Cholesky) divided(b Matrix) Matrix {
	scratch := BorrowScratch()
	defer scratch.Free()
	return c.forward(scratch, scratch.columnsOf(b)).copyTo(Zeros(b.Dims()))
}

// Whitened is L⁻¹ b, with zero rows for the dropped variables.
func (c Cholesky) Whitened(b Matrix) Matrix {
	x := c.divided(b)
	for _, i := range c.Dropped {
		clear(x.RawRowView(i))
	}
	return x
}

// Solve is a⁻¹ b, with zero rows for the dropped variables.
func (c Cholesky) Solve(b Matrix) Matrix {
	scratch := BorrowScratch()
	defer scratch.Free()
	x := c.forward(scratch, scratch.columnsOf(b))
	for _, i := range c.Dropped {
		clear(x.At(i))
	}
	return c.backward(scratch, x).copyTo(Zeros(b.Dims()))
}

// Inverse is a⁻¹ over the variables kept.
func (c Cholesky) Inverse() Matrix { return c.Solve(Identity(Rows(c.lower))) }

// Leverage is vᵀ a⁻¹ v: +Inf if v breaks a dependence that a has.
func (c Cholesky) Leverage(v []float64) float64 {
	white := Data(c.divided(mat.NewDense(len(v), 1, v)))
	for _, i := range c.Dropped {
		if !(white[i]*white[i] <= Straying*c.diagonal[i]) {
			return math.Inf(1)
		}
		white[i] = 0
	}
	return floats.Dot(white, white)
}

// Whiten is L⁻¹ m L⁻ᵀ over the variables kept. It reports false if the second
// moments m break a dependence that a has.
func (c Cholesky) Whiten(m Matrix) (Matrix, bool) {
	white := c.divided(Transpose(c.divided(m)))
	for _, i := range c.Dropped {
		if !(white.At(i, i) <= Straying*c.diagonal[i]) {
			return nil, false
		}
	}
	if len(c.Kept) == 0 {
		return nil, false
	}
	return Pick(white, c.Kept, c.Kept), true
}
