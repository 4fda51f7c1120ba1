package loop

import (
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
)

// maxLags is the most earlier rows that the sums relate a transition to.
const maxLags = 8

// A family is a set of tables in a group's [evaluation.Sums], one for each depth:
// the number of earlier rows, up to maxLags, that a row's run has. Each table is the
// packed lower triangle of Σ v vᵀ, with v = (x', y) and y reaching back that far. A
// shorter history is a prefix of the table, so rows of any depth serve every fit that
// they can.
type family int

const (
	// everyRow holds every transition.
	everyRow family = iota
	// startRow holds the first row of each episode or window, with x' zero.
	startRow
	// innerRow holds the half of the transitions nearest the centre, and outlyingRow
	// those that the pilot's plant misses by far. Both reach back only as far as the fit.
	innerRow
	outlyingRow
	families
)

func (f family) table(depth int) int { return int(f)*(maxLags+1) + depth }

// The other tables of a group.
const (
	// episodeCosts is the number of episodes or windows, and their total cost.
	episodeCosts = int(families)*(maxLags+1) + iota
	// featureGram has each entry of Σ φ φᵀ once, by quartic, and featureCross is Σ φ ψᵀ. φ is the packed
	// y yᵀ, and ψ the same of what is known one step later.
	featureGram
	featureCross
	// noiseGram is the packed Σ v vᵀ of v = (1, z, z², e²), with e the pilot's residuals
	// of the plant and then of the logger.
	noiseGram
	// inputGram is the packed Σ v vᵀ of v = (1, the inputs' filters, the next inputs).
	inputGram
)

// packed is the size of an n × n lower triangle, and so the start of its row n.
func packed(n int) int { return n * (n + 1) / 2 }

// quartic is the place of y_i y_j y_k y_l, with i ≥ j ≥ k ≥ l, among the monomials of degree 4.
func quartic(i, j, k, l int) int { return i*(i+1)*(i+2)*(i+3)/24 + j*(j+1)*(j+2)/6 + packed(k) + l }

// quarticsWith reads from featureGram the sums of y_i y_j, with i ≥ j, times each product of y's
// first entries, as a packed triangle.
func quarticsWith(out, table []float64, entries, i, j int) {
	for k := range entries {
		for l := range k + 1 {
			upper, lower := min(i, k), max(j, l)
			out[packed(k)+l] = table[quartic(max(i, k), max(upper, lower), min(upper, lower), min(j, l))]
		}
	}
}

func pack(a matrix) []float64 {
	triangle := make([]float64, 0, packed(order(a)))
	for i := range order(a) {
		triangle = append(triangle, a.RawRowView(i)[:i+1]...)
	}
	return triangle
}

// unpack is the symmetric matrix of the given indices of a packed triangle.
func unpack(triangle []float64, indices []int) matrix {
	a := zeros(len(indices), len(indices))
	for i, r := range indices {
		to := a.RawRowView(i)
		for j, c := range indices {
			to[j] = triangle[packed(max(r, c))+min(r, c)]
		}
	}
	return a
}

// A rowSet weighs families to choose the rows that a fit sees.
type rowSet [families]float64

var (
	allRows   = rowSet{everyRow: 1}
	startRows = rowSet{startRow: 1}
)

// costed is the rows whose cost is the baseline: all of them, less any that are taken out.
func (r rowSet) costed() rowSet { return rowSet{everyRow: 1, outlyingRow: r[outlyingRow]} }

// A view reads tables that were summed in one layout as a fit in another needs them.
type view struct {
	stored, seen layout
}

// column is the stored column of a seen one. The seen layout may lack the last
// observed columns.
func (v view) column(seen int) int {
	if seen < v.seen.observed() {
		return seen
	}
	return seen + v.stored.observed() - v.seen.observed()
}

// columns lists the stored column of each seen one.
func (v view) columns() []int {
	columns := span(0, v.seen.width())
	for i := range columns {
		columns[i] = v.column(i)
	}
	return columns
}

// indices lists where the seen (y, x') lie in the stored (x', y).
func (v view) indices() []int {
	indices := []int{v.stored.observed()}
	for lag := range v.seen.history + 1 {
		for column := range v.seen.width() {
			indices = append(indices, v.stored.observed()+v.stored.at(lag, v.column(column)))
		}
	}
	return append(indices, span(0, v.seen.observed())...)
}

// gram is Σ (y, x') (y, x')ᵀ over the rows whose depth is from the seen history up to deepest.
func (v view) gram(s evaluation.Sums, rows rowSet, deepest int) matrix {
	triangle := make([]float64, packed(v.stored.observed()+v.stored.withHistory(v.seen.history).size()))
	for f, weight := range rows {
		for depth := v.seen.history; weight != 0 && depth <= deepest; depth++ {
			if table := s.At(family(f).table(depth)); len(table) > 0 {
				floats.AddScaled(triangle, weight, table[:len(triangle)])
			}
		}
	}
	return unpack(triangle, v.indices())
}

// count is the number of a family's rows whose depth is from shallowest to deepest.
func (v view) count(s evaluation.Sums, f family, shallowest, deepest int) float64 {
	count := 0.0
	for depth := shallowest; depth <= deepest; depth++ {
		if table := s.At(f.table(depth)); len(table) > 0 {
			count += table[packed(v.stored.observed()+1)-1]
		}
	}
	return count
}

func (v view) withHistory(history int) view {
	v.seen.history = history
	return v
}

// present writes the row's (1, z_t) over y.
func (v view) present(y []float64, r *row) []float64 {
	y = append(append(y[:0], 1), r.values[:v.seen.observed()]...)
	return append(y, r.values[v.stored.observed():]...)
}
