package loop

import (
	"sync"

	"github.com/viterin/vek"
)

const (
	// lanes is how many numbers vek takes in one stride. It takes a remainder singly, at many times the cost.
	lanes = 16
	// mostProducts is the size from which vek spreads one matrix product over goroutines of its own.
	mostProducts = 100_000
)

// A sheet holds variables over the same rows, one after another, so that their sums of products
// with a variable are one matrix product. Each is padded with zeros to a whole number of lanes.
type sheet struct {
	values       []float64
	rows, stride int
}

func (s sheet) variables() int { return len(s.values) / s.stride }

// at is a variable with its padding, and unpadded without.
func (s sheet) at(i int) []float64       { return s.values[i*s.stride : (i+1)*s.stride] }
func (s sheet) unpadded(i int) []float64 { return s.at(i)[:s.rows] }

// part is the variables from up to to.
func (s sheet) part(from, to int) sheet {
	s.values = s.values[from*s.stride : to*s.stride]
	return s
}

// list has every variable, with its padding.
func (s sheet) list() [][]float64 {
	list := make([][]float64, s.variables())
	for i := range list {
		list[i] = s.at(i)
	}
	return list
}

// dots writes each variable's dot product with v.
func (s sheet) dots(out, v []float64) {
	most := (mostProducts - 1) / s.stride
	for rest := s.values; len(rest) > 0; {
		size := min(len(rest), most*s.stride)
		out, rest = out[len(vek.MatMul_Into(out, rest[:size], v, s.stride)):], rest[size:]
	}
}

// gram fills a packed triangle with the variables' dot products.
func (s sheet) gram(table []float64) {
	for i := range s.variables() {
		s.part(0, i+1).dots(table[packed(i):], s.at(i))
	}
}

// combine writes the sum of the first variables, each times its weight.
func (s sheet) combine(out, weights []float64) {
	vek.MatMul_Into(out, weights, s.values[:len(weights)*s.stride], len(weights))
}

// A scratch is room for sheets, taken and given back as on a stack.
type scratch struct{ room []float64 }

// scratches lends a core the room that it used last, which is still in its cache.
var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrowScratch() *scratch { return scratches.Get().(*scratch) }

func (s *scratch) giveBack() {
	s.release(0)
	scratches.Put(s)
}

// release frees all that was taken since the mark.
func (s *scratch) mark() int        { return len(s.room) }
func (s *scratch) release(mark int) { s.room = s.room[:mark] }

// blank is room for n numbers, which holds anything. The next starts a whole number of lanes further on.
func (s *scratch) blank(n int) []float64 {
	from, to := len(s.room), len(s.room)+padded(n)
	if to > cap(s.room) {
		s.room = make([]float64, to, 2*to)
	}
	s.room = s.room[:to]
	return s.room[from : from+n : from+n]
}

func padded(rows int) int { return (rows + lanes - 1) / lanes * lanes }

// sheet is room for variables, of which only the padding is set.
func (s *scratch) sheet(variables, rows int) sheet {
	out := sheet{values: s.blank(variables * padded(rows)), rows: rows, stride: padded(rows)}
	for i := 0; rows < out.stride && i < variables; i++ {
		clear(out.at(i)[rows:])
	}
	return out
}

// mapped is a v for each row v of the sheet, over as much of v as a covers.
func (s *scratch) mapped(a matrix, v sheet) sheet {
	out := s.sheet(order(a), v.rows)
	_, reads := a.Dims()
	most := max(1, (mostProducts-1)/(reads*v.stride))
	for i := 0; i < order(a); i += most {
		vek.MatMul_Into(out.values[i*v.stride:], cells(a)[i*reads:min(i+most, order(a))*reads], v.part(0, reads).values, reads)
	}
	return out
}

// sheetOf has a variable for each row of a.
func (s *scratch) sheetOf(a matrix) sheet {
	out := s.sheet(a.Dims())
	for i := range order(a) {
		copy(out.at(i), a.RawRowView(i))
	}
	return out
}

// copyTo writes each variable over a row of a.
func (s sheet) copyTo(a matrix) matrix {
	for i := range order(a) {
		copy(a.RawRowView(i), s.at(i))
	}
	return a
}

// addQuadratic adds vᵀ a v to out, for each row v of the sheet.
func (s *scratch) addQuadratic(out []float64, a matrix, v sheet) {
	defer s.release(s.mark())
	term := s.blank(v.stride)
	for i := range order(a) {
		v.combine(term, a.RawRowView(i))
		vek.Mul_Inplace(term, v.at(i))
		vek.Add_Inplace(out, term)
	}
}

// products fills out with the packed triangle of the variables' pairwise products.
func (s sheet) products(out sheet) sheet {
	for i := range s.variables() {
		for j := range i + 1 {
			vek.Mul_Into(out.at(packed(i)+j), s.at(i), s.at(j))
		}
	}
	return out
}

// squares fills out with the variables' squares.
func (s sheet) squares(out sheet) { vek.Mul_Into(out.values, s.values, s.values) }
