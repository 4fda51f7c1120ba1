package linalg

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Matrix is never a view: its rows are contiguous.
type Matrix = *mat.Dense

// Zeros is a matrix of zeros.
func Zeros(rows, columns int) Matrix { return mat.NewDense(rows, columns, nil) }

// Identity is the n × n identity.
func Identity(n int) Matrix {
	a := Zeros(n, n)
	for i := range n {
		a.Set(i, i, 1)
	}
	return a
}

// FromRows copies stated rows, of which there may be none, into a matrix.
func FromRows(stated [][]float64, rows, columns int) Matrix {
	a := Zeros(rows, columns)
	PlaceRows(a, 0, 0, stated)
	return a
}

// PlaceRows writes stated rows into a with their first cell at (row, column).
func PlaceRows(a Matrix, row, column int, stated [][]float64) {
	for i, values := range stated {
		copy(a.RawRowView(row + i)[column:], values)
	}
}

// Square reads a table as a square matrix, without copying.
func Square(table []float64) Matrix {
	n := int(math.Round(math.Sqrt(float64(len(table)))))
	return mat.NewDense(n, n, table)
}

// Data is a's cells, row after row, without copying.
func Data(a Matrix) []float64 { return a.RawMatrix().Data }

// Rows counts a's rows.
func Rows(a Matrix) int {
	rows, _ := a.Dims()
	return rows
}

// Transpose is aᵀ.
func Transpose(a Matrix) Matrix {
	rows, columns := a.Dims()
	return TransposeTo(Zeros(columns, rows), a)
}

// TransposeTo writes aᵀ over t.
func TransposeTo(t, a Matrix) Matrix {
	rows, to := Rows(a), Data(t)
	for i := range rows {
		for j, v := range a.RawRowView(i) {
			to[j*rows+i] = v
		}
	}
	return t
}

// Mul is a b.
func Mul(a, b Matrix) Matrix {
	_, columns := b.Dims()
	return MulTo(Zeros(Rows(a), columns), a, b)
}

// MulTo writes a b over c, which may be either of them.
func MulTo(c, a, b Matrix) Matrix {
	scratch := BorrowScratch()
	defer scratch.Free()
	return scratch.Mapped(a, scratch.columnsOf(b)).copyTo(c)
}

// MulRows is a times the given rows of b.
func MulRows(a, b Matrix, rows []int) Matrix {
	scratch := BorrowScratch()
	defer scratch.Free()
	_, columns := b.Dims()
	picked := scratch.Columns(len(rows), columns)
	for i, row := range rows {
		copy(picked.At(i), b.RawRowView(row))
	}
	return scratch.Mapped(a, picked).copyTo(Zeros(Rows(a), columns))
}

// Sandwich is t s tᵀ.
func Sandwich(t, s Matrix) Matrix { return Mul(Mul(t, s), Transpose(t)) }

// Scaled is k a.
func Scaled(k float64, a Matrix) Matrix {
	c := Zeros(a.Dims())
	floats.ScaleTo(Data(c), k, Data(a))
	return c
}

// Plus is a + k b.
func Plus(a Matrix, k float64, b Matrix) Matrix {
	c := Zeros(a.Dims())
	floats.AddScaledTo(Data(c), Data(a), k, Data(b))
	return c
}

// Outer is u vᵀ.
func Outer(u, v []float64) Matrix {
	a := Zeros(len(u), len(v))
	for i := range u {
		floats.ScaleTo(a.RawRowView(i), u[i], v)
	}
	return a
}

// AddOuter adds k v vᵀ to a, and returns it.
func AddOuter(a Matrix, k float64, v []float64) Matrix {
	for i, x := range v {
		floats.AddScaled(a.RawRowView(i), k*x, v)
	}
	return a
}

// Apply is a v.
func Apply(a Matrix, v []float64) []float64 {
	out := make([]float64, Rows(a))
	for i := range out {
		out[i] = floats.Dot(a.RawRowView(i), v)
	}
	return out
}

// Quadratic is vᵀ a v, over as much of v as a covers.
func Quadratic(a Matrix, v []float64) float64 {
	v, rest, sum := v[:Rows(a)], Data(a), 0.0
	for _, x := range v {
		line := 0.0
		for j, weight := range rest[:len(v)] {
			line += weight * v[j]
		}
		sum, rest = sum+x*line, rest[len(v):]
	}
	return sum
}

// TraceOf is tr(a b) for symmetric a and b, over as much of b as a covers.
func TraceOf(a, b Matrix) float64 {
	n, sum := Rows(a), 0.0
	for i := range n {
		sum += floats.Dot(a.RawRowView(i), b.RawRowView(i)[:n])
	}
	return sum
}

// Minus is u − v.
func Minus(u, v []float64) []float64 { return floats.SubTo(make([]float64, len(u)), u, v) }

// Span is the indices from, from+1, …, to−1.
func Span(from, to int) []int {
	indices := make([]int, to-from)
	for i := range indices {
		indices[i] = from + i
	}
	return indices
}

// Gather is the entries of v at the given indices.
func Gather[T int | string | float64 | []float64](v []T, indices []int) []T {
	return GatherTo(make([]T, len(indices)), v, indices)
}

// GatherTo writes those entries over out.
func GatherTo[T int | string | float64 | []float64](out, v []T, indices []int) []T {
	out = out[:len(indices)]
	for i, at := range indices {
		out[i] = v[at]
	}
	return out
}

// Pick is the submatrix of the given rows and columns.
func Pick(a Matrix, rows, columns []int) Matrix {
	out := Zeros(len(rows), len(columns))
	for i, r := range rows {
		GatherTo(out.RawRowView(i), a.RawRowView(r), columns)
	}
	return out
}

// Block is the square submatrix of indices from up to to.
func Block(a Matrix, from, to int) Matrix { return mat.DenseCopyOf(a.Slice(from, to, from, to)) }

// Place writes b into a with its first cell at (row, column).
func Place(a Matrix, row, column int, b Matrix) {
	for i := range Rows(b) {
		copy(a.RawRowView(row + i)[column:], b.RawRowView(i))
	}
}

// Rescaled is diag(scale) a diag(scale).
func Rescaled(a Matrix, scale []float64) Matrix {
	out := Outer(scale, scale)
	floats.Mul(Data(out), Data(a))
	return out
}

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// AllFinite reports whether every value is finite.
func AllFinite(vs []float64) bool {
	return !slices.ContainsFunc(vs, func(v float64) bool { return !Finite(v) })
}

// Eigenvalues gives the least and the greatest of a symmetric matrix's, or NaN.
func Eigenvalues(a Matrix) (least, greatest float64) {
	var eigen mat.EigenSym
	if !AllFinite(Data(a)) || !eigen.Factorize(mat.NewSymDense(Rows(a), Data(a)), false) {
		return math.NaN(), math.NaN()
	}
	values := eigen.Values(nil)
	return values[0], values[len(values)-1]
}

// SpectralRadius is the largest modulus of a's eigenvalues, or NaN.
func SpectralRadius(a Matrix) float64 {
	var eigen mat.Eigen
	if !AllFinite(Data(a)) || !eigen.Factorize(a, mat.EigenNone) {
		return math.NaN()
	}
	radius := 0.0
	for _, value := range eigen.Values(nil) {
		radius = max(radius, cmplx.Abs(value))
	}
	return radius
}

// ToRows lists a's rows, without copying.
func ToRows(a Matrix) [][]float64 {
	rows := make([][]float64, Rows(a))
	for i := range rows {
		rows[i] = a.RawRowView(i)
	}
	return rows
}
