package linalg

// Packed is the size of an n × n lower triangle, and so the start of its row n.
func Packed(n int) int { return n * (n + 1) / 2 }

// Quartic is the place of y_i y_j y_k y_l, with i ≥ j ≥ k ≥ l, among the monomials of degree 4.
func Quartic(i, j, k, l int) int { return i*(i+1)*(i+2)*(i+3)/24 + j*(j+1)*(j+2)/6 + Packed(k) + l }

// QuarticsWith reads from a table of quartics the sums of y_i y_j, with i ≥ j, times each product of y's
// first entries, as a packed triangle.
func QuarticsWith(out, table []float64, entries, i, j int) {
	for k := range entries {
		for l := range k + 1 {
			upper, lower := min(i, k), max(j, l)
			out[Packed(k)+l] = table[Quartic(max(i, k), max(upper, lower), min(upper, lower), min(j, l))]
		}
	}
}

// Pack is a's lower triangle, row after row.
func Pack(a Matrix) []float64 {
	triangle := make([]float64, 0, Packed(Rows(a)))
	for i := range Rows(a) {
		triangle = append(triangle, a.RawRowView(i)[:i+1]...)
	}
	return triangle
}

// Unpack is the symmetric matrix of the given indices of a packed triangle.
func Unpack(triangle []float64, indices []int) Matrix {
	a := Zeros(len(indices), len(indices))
	n, cells := len(indices), Data(a)
	for i, r := range indices {
		for j, c := range indices[:i+1] {
			v := triangle[Packed(max(r, c))+min(r, c)]
			cells[i*n+j], cells[j*n+i] = v, v
		}
	}
	return a
}
