package sums

import (
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// Suffixes has the sums of the last so many stretches of a timeline, from none to all. They stay packed until one is read.
type Suffixes struct {
	view   View
	tables [][]float64
}

// Suffixes sums all rows of a timeline from its end.
func (v View) Suffixes(timeline []evaluation.Sums) Suffixes {
	tables := [][]float64{make([]float64, TableWords(v.Stored, v.Seen.History))}
	for _, stretch := range slices.Backward(timeline) {
		tables = append(tables, v.AddTo(slices.Clone(tables[len(tables)-1]), stretch, AllRows, MaxLags))
	}
	return Suffixes{v, tables}
}

// Longest counts the stretches.
func (s Suffixes) Longest() int { return len(s.tables) - 1 }

// UpTo leaves out the suffixes of more than so many stretches.
func (s Suffixes) UpTo(stretches int) Suffixes { return Suffixes{s.view, s.tables[:stretches+1]} }

// Gram is that of the last so many stretches.
func (s Suffixes) Gram(stretches int) linalg.Matrix { return s.view.Unpack(s.tables[stretches]) }

// Rows counts the rows of the last so many stretches.
func (s Suffixes) Rows(stretches int) float64 { return s.view.rowsIn(s.tables[stretches]) }
