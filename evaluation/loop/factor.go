package loop

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// dependence is the share of a variable's second moment below which the
	// variables before it are taken to determine it.
	dependence = 1e-11
	// straying is the share by which a vector may break such a dependence and
	// still be taken to respect it.
	straying = 1e-7
)

// A factor is the Cholesky factor of a positive semidefinite matrix. Logs are often
// singular in harmless ways (a constant column, a state that copies another), which
// gonum's factor refuses and its pivoted one reorders. This one keeps the order, so
// that of two dependent variables the later is dropped, and it does not depend on
// the variables' scales.
type factor struct {
	// lower has, for a dropped variable, 1 on the diagonal and 0 below it. Solving
	// by it leaves in that place how far a vector breaks the dependence.
	lower         matrix
	kept, dropped []int
	diagonal      []float64
}

// factorise also drops a variable at which the matrix is indefinite or not finite.
func factorise(a matrix) factor {
	n := order(a)
	f := factor{lower: zeros(n, n), kept: make([]int, 0, n), diagonal: make([]float64, n)}
	for i := range n {
		from, row := a.RawRowView(i), f.lower.RawRowView(i)
		for _, j := range f.kept {
			above := f.lower.RawRowView(j)
			row[j] = (from[j] - floats.Dot(row[:j], above[:j])) / above[j]
		}
		f.diagonal[i] = from[i]
		if pivot := from[i] - floats.Dot(row[:i], row[:i]); pivot > dependence*math.Abs(from[i]) {
			row[i], f.kept = math.Sqrt(pivot), append(f.kept, i)
		} else {
			row[i], f.dropped = 1, append(f.dropped, i)
		}
	}
	return f
}

func (f factor) definite() bool { return len(f.dropped) == 0 }

// logDet is the log determinant of a definite matrix.
func (f factor) logDet() float64 {
	sum := 0.0
	for _, i := range f.kept {
		sum += 2 * math.Log(f.lower.At(i, i))
	}
	return sum
}

// root is L, with L Lᵀ the matrix.
func (f factor) root() matrix {
	l := mat.DenseCopyOf(f.lower)
	for _, i := range f.dropped {
		l.Set(i, i, 0)
	}
	return l
}

// forward overwrites x, which has a variable for each row of a matrix, with L⁻¹ x.
func (f factor) forward(room *scratch, x sheet) sheet {
	known := room.blank(x.stride)
	for i := range order(f.lower) {
		row := f.lower.RawRowView(i)
		if i > 0 {
			x.combine(known, row[:i])
			vek.Sub_Inplace(x.at(i), known)
		}
		vek.MulNumber_Inplace(x.at(i), 1/row[i])
	}
	return x
}

// backward overwrites x with L⁻ᵀ x.
func (f factor) backward(room *scratch, x sheet) sheet {
	n, lower := order(f.lower), cells(f.lower)
	known, column := room.blank(x.stride), room.blank(n)
	for i := n - 1; i >= 0; i-- {
		for j := i + 1; j < n; j++ {
			column[j] = lower[j*n+i]
		}
		if i < n-1 {
			x.part(i+1, n).combine(known, column[i+1:])
			vek.Sub_Inplace(x.at(i), known)
		}
		vek.MulNumber_Inplace(x.at(i), 1/lower[i*n+i])
	}
	return x
}

// divided is L⁻¹ b.
func (f factor) divided(b matrix) matrix {
	room := borrowScratch()
	defer room.giveBack()
	return f.forward(room, room.sheetOf(b)).copyTo(zeros(b.Dims()))
}

// whitened is L⁻¹ b, and solve a⁻¹ b, with zero rows for the dropped variables.
func (f factor) whitened(b matrix) matrix {
	x := f.divided(b)
	for _, i := range f.dropped {
		clear(x.RawRowView(i))
	}
	return x
}

func (f factor) solve(b matrix) matrix {
	room := borrowScratch()
	defer room.giveBack()
	x := f.forward(room, room.sheetOf(b))
	for _, i := range f.dropped {
		clear(x.at(i))
	}
	return f.backward(room, x).copyTo(zeros(b.Dims()))
}

func (f factor) inverse() matrix { return f.solve(identity(order(f.lower))) }

// leverage is vᵀ a⁻¹ v: +Inf if v breaks a dependence that a has.
func (f factor) leverage(v []float64) float64 {
	white := cells(f.divided(mat.NewDense(len(v), 1, v)))
	for _, i := range f.dropped {
		if !(white[i]*white[i] <= straying*f.diagonal[i]) {
			return math.Inf(1)
		}
		white[i] = 0
	}
	return floats.Dot(white, white)
}

// whiten is L⁻¹ m L⁻ᵀ over the variables kept. It reports false if the second
// moments m break a dependence that a has.
func (f factor) whiten(m matrix) (matrix, bool) {
	white := f.divided(transpose(f.divided(m)))
	for _, i := range f.dropped {
		if !(white.At(i, i) <= straying*f.diagonal[i]) {
			return nil, false
		}
	}
	if len(f.kept) == 0 {
		return nil, false
	}
	return pick(white, f.kept, f.kept), true
}
