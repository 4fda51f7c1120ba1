package replay

import (
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Term is the mean of a column over the lags From up to To. Lag −1 is the next row, and the zero Term is the constant.
type Term struct{ Column, From, To int }

// edges cuts the past into spans that grow with their distance.
var edges = []int{0, 1, 2, 3, 4, 6, 9, 13, 19, 27, 38, 54, 76, 108}

// spans lists a column's terms that begin at a lag and end within a reach.
func spans(column, from, reach int) (terms []Term) {
	for i, edge := range edges[1:] {
		if from+edge <= reach {
			terms = append(terms, Term{column, from + edges[i], from + edge})
		}
	}
	return terms
}

func reachOf(terms []Term) (reach int) {
	for _, t := range terms {
		reach = max(reach, t.To)
	}
	return reach
}

// A table reads terms from rows.
type table struct {
	*sums.Rows
	// running has, for each column, the sum of its values before each row.
	running [][]float64
	// skips, if not nil, leaves out some rows.
	skips func(row int) bool
}

func tableOf(rows *sums.Rows) *table {
	t := &table{Rows: rows}
	t.sum()
	return t
}

func (t *table) sum() {
	if t.running == nil {
		t.running = make([][]float64, len(t.Columns))
	}
	for i, column := range t.Columns {
		t.running[i] = append(append(t.running[i][:0], 0), column...)
		floats.CumSum(t.running[i], t.running[i])
	}
}

// follow replaces the table's values by the next rows', but keeps up to so many of its last before them. It returns how many it kept.
func (t *table) follow(next *sums.Rows, most int) (kept int) {
	for i, column := range t.Columns {
		kept = min(most, len(column))
		t.Columns[i] = append(slices.Delete(column, 0, len(column)-kept), next.Columns[i]...)
	}
	t.sum()
	return kept
}

// A span is the rows from up to to.
type span struct{ from, to int }

// chunkRows is the most rows whose terms are held at once.
const chunkRows = 512

// each shows the terms of the transitions among some rows that reach back so far, a chunk at a time.
func (t *table) each(within span, terms []Term, reach int, visit func(scratch *linalg.Scratch, rows []span, values linalg.Columns)) {
	scratch := linalg.BorrowScratch()
	defer scratch.Free()
	var rows []span
	count := 0
	flush := func() {
		scratch.Release(0)
		values := scratch.Columns(len(terms), count)
		for i, term := range terms {
			t.read(values.At(i), term, rows)
		}
		visit(scratch, rows, values)
		rows, count = rows[:0], 0
	}
	for row := within.from; row < within.to; row++ {
		if !t.Followed(row) || int(t.Places[row].Depth) < reach-1 || row < reach-1 || t.skips != nil && t.skips(row) {
			continue
		}
		if last := len(rows) - 1; last >= 0 && rows[last].to == row {
			rows[last].to++
		} else {
			rows = append(rows, span{row, row + 1})
		}
		if count++; count == chunkRows {
			flush()
		}
	}
	if count > 0 {
		flush()
	}
}

func (t *table) read(out []float64, term Term, rows []span) {
	for _, s := range rows {
		part := out[:s.to-s.from]
		switch running := t.running[term.Column]; term.To - term.From {
		case 0:
			linalg.FillOnes(part)
		case 1:
			copy(part, t.Columns[term.Column][s.from-term.From:])
		default:
			vek.Sub_Into(part, running[s.from+1-term.From:][:len(part)], running[s.from+1-term.To:][:len(part)])
			vek.MulNumber_Inplace(part, 1/float64(term.To-term.From))
		}
		out = out[len(part):]
	}
}

// gram is the packed sums of the terms' products.
func (t *table) gram(within span, terms []Term, reach int) []float64 {
	total, part := make([]float64, linalg.Packed(len(terms))), make([]float64, linalg.Packed(len(terms)))
	t.each(within, terms, reach, func(_ *linalg.Scratch, _ []span, values linalg.Columns) {
		values.Gram(part)
		floats.Add(total, part)
	})
	return total
}

// misses has, for each output of a regression, what it leaves unexplained in every row. Rows that it cannot read have 0.
func (t *table) misses(within span, terms []Term, reach int, fitted model.LinearGaussian, outputs []int) [][]float64 {
	left := make([][]float64, len(outputs))
	for i := range left {
		left[i] = make([]float64, within.to)
	}
	t.each(within, terms, reach, func(scratch *linalg.Scratch, rows []span, values linalg.Columns) {
		over := fitted.Misses(scratch, outputs, values)
		for i := range left {
			rest := vek.Neg(over.At(i))
			for _, s := range rows {
				rest = rest[copy(left[i][s.from:s.to], rest):]
			}
		}
	})
	return left
}

// among is the indices of the terms that pass a test.
func among(terms []Term, keep func(Term) bool) []int {
	return slices.DeleteFunc(linalg.Span(0, len(terms)), func(i int) bool { return !keep(terms[i]) })
}
