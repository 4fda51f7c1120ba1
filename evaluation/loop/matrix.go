package loop

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A matrix is never a view: its rows are contiguous.
type matrix = *mat.Dense

func zeros(rows, columns int) matrix { return mat.NewDense(rows, columns, nil) }

func identity(n int) matrix {
	a := zeros(n, n)
	for i := range n {
		a.Set(i, i, 1)
	}
	return a
}

// dense copies stated rows, of which there may be none, into a matrix.
func dense(stated [][]float64, rows, columns int) matrix {
	a := zeros(rows, columns)
	placeRows(a, 0, 0, stated)
	return a
}

// placeRows writes stated rows into a with their first cell at (row, column).
func placeRows(a matrix, row, column int, stated [][]float64) {
	for i, values := range stated {
		copy(a.RawRowView(row + i)[column:], values)
	}
}

// square reads a table as a square matrix, without copying.
func square(table []float64) matrix {
	n := int(math.Round(math.Sqrt(float64(len(table)))))
	return mat.NewDense(n, n, table)
}

func cells(a matrix) []float64 { return a.RawMatrix().Data }

func order(a matrix) int {
	rows, _ := a.Dims()
	return rows
}

func transpose(a matrix) matrix {
	rows, columns := a.Dims()
	return transposeTo(zeros(columns, rows), a)
}

func transposeTo(t, a matrix) matrix {
	rows, to := order(a), cells(t)
	for i := range rows {
		for j, v := range a.RawRowView(i) {
			to[j*rows+i] = v
		}
	}
	return t
}

func mul(a, b matrix) matrix {
	_, columns := b.Dims()
	return mulTo(zeros(order(a), columns), a, b)
}

// mulTo writes a b over c, which may be either of them.
func mulTo(c, a, b matrix) matrix {
	room := borrowScratch()
	defer room.giveBack()
	return room.mapped(a, room.sheetOf(b)).copyTo(c)
}

// sandwich is t s tᵀ.
func sandwich(t, s matrix) matrix { return mul(mul(t, s), transpose(t)) }

func scaled(k float64, a matrix) matrix {
	c := zeros(a.Dims())
	floats.ScaleTo(cells(c), k, cells(a))
	return c
}

// plus is a + k b.
func plus(a matrix, k float64, b matrix) matrix {
	c := zeros(a.Dims())
	floats.AddScaledTo(cells(c), cells(a), k, cells(b))
	return c
}

func outer(u, v []float64) matrix {
	a := zeros(len(u), len(v))
	for i := range u {
		floats.ScaleTo(a.RawRowView(i), u[i], v)
	}
	return a
}

// apply is a v.
func apply(a matrix, v []float64) []float64 {
	out := make([]float64, order(a))
	for i := range out {
		out[i] = floats.Dot(a.RawRowView(i), v)
	}
	return out
}

// quadratic is vᵀ a v, over as much of v as a covers.
func quadratic(a matrix, v []float64) float64 {
	v, rest, sum := v[:order(a)], cells(a), 0.0
	for _, x := range v {
		line := 0.0
		for j, weight := range rest[:len(v)] {
			line += weight * v[j]
		}
		sum, rest = sum+x*line, rest[len(v):]
	}
	return sum
}

// traceOf is tr(a b) for symmetric a and b, over as much of b as a covers.
func traceOf(a, b matrix) float64 {
	n, sum := order(a), 0.0
	for i := range n {
		sum += floats.Dot(a.RawRowView(i), b.RawRowView(i)[:n])
	}
	return sum
}

func minus(u, v []float64) []float64 { return floats.SubTo(make([]float64, len(u)), u, v) }

// span is the indices from, from+1, …, to−1.
func span(from, to int) []int {
	indices := make([]int, to-from)
	for i := range indices {
		indices[i] = from + i
	}
	return indices
}

func gather[T int | string | float64 | []float64](v []T, indices []int) []T {
	out := make([]T, len(indices))
	for i, at := range indices {
		out[i] = v[at]
	}
	return out
}

// pick is the submatrix of the given rows and columns.
func pick(a matrix, rows, columns []int) matrix {
	out := zeros(len(rows), len(columns))
	for i, r := range rows {
		from, to := a.RawRowView(r), out.RawRowView(i)
		for j, c := range columns {
			to[j] = from[c]
		}
	}
	return out
}

// block is the square submatrix of indices from up to to.
func block(a matrix, from, to int) matrix { return mat.DenseCopyOf(a.Slice(from, to, from, to)) }

// place writes b into a with its first cell at (row, column).
func place(a matrix, row, column int, b matrix) {
	for i := range order(b) {
		copy(a.RawRowView(row + i)[column:], b.RawRowView(i))
	}
}

// rescaled is diag(scale) a diag(scale).
func rescaled(a matrix, scale []float64) matrix {
	out := outer(scale, scale)
	floats.Mul(cells(out), cells(a))
	return out
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func allFinite(vs []float64) bool {
	return !slices.ContainsFunc(vs, func(v float64) bool { return !finite(v) })
}

// eigenvalues gives the least and the greatest of a symmetric matrix's, or NaN.
func eigenvalues(a matrix) (least, greatest float64) {
	var eigen mat.EigenSym
	if !allFinite(cells(a)) || !eigen.Factorize(mat.NewSymDense(order(a), cells(a)), false) {
		return math.NaN(), math.NaN()
	}
	values := eigen.Values(nil)
	return values[0], values[len(values)-1]
}

// spectralRadius is the largest modulus of a's eigenvalues, or NaN.
func spectralRadius(a matrix) float64 {
	var eigen mat.Eigen
	if !allFinite(cells(a)) || !eigen.Factorize(a, mat.EigenNone) {
		return math.NaN()
	}
	radius := 0.0
	for _, value := range eigen.Values(nil) {
		radius = max(radius, cmplx.Abs(value))
	}
	return radius
}
