package replay

import (
	"context"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A derivedLog has a plant's rows that reach far enough back, with a column for each of some terms.
type derivedLog struct {
	*Plant
	columns []Term
}

// Scan implements evaluation.Log.
func (d derivedLog) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	reach, width := d.structure.reach(), len(d.columns)
	var (
		terms          = table{Rows: &sums.Rows{Columns: make([][]float64, d.source.Layout.Width())}}
		values, column []float64
		b              evaluation.Block
		begun          bool
	)
	return d.source.EachRows(ctx, chunkRows, 0, func(rows *sums.Rows) error {
		defer rows.Free()
		d.widenRanges(rows)
		before := terms.follow(rows, reach)
		values, column = slices.Grow(values[:0], width*rows.Len()), slices.Grow(column[:0], rows.Len())
		for from, to := 0, 1; from < rows.Len(); from, to = to, to+1 {
			first := rows.Places[from]
			if int(first.Depth) < reach-1 {
				continue
			}
			for b.Lines = append(b.Lines[:0], first.Line); to < rows.Len() && int(rows.Places[to].Depth) >= reach; to++ {
				b.Lines = append(b.Lines, rows.Places[to].Line)
			}
			b.Values = values[:width*(to-from)]
			for i, t := range d.columns {
				terms.read(column[:to-from], t, []span{{before + from, before + to}})
				spread(b.Values[i:], column[:to-from], width)
			}
			for action := 0; !rows.Places[to-1].Acted && action < d.Layout.Actions; action++ {
				b.Values[len(b.Values)-1-action] = math.NaN()
			}
			switch {
			case int(first.Depth) >= reach:
				b.Link = evaluation.Continues
			case begun && b.Unit == first.Unit && b.Episode == first.Episode:
				b.Link = evaluation.Resumes
			default:
				b.Link = evaluation.Starts
			}
			b.Unit, b.Episode, b.Tick, begun = first.Unit, first.Episode, first.Tick, true
			if err := visit(b); err != nil {
				return err
			}
		}
		return nil
	})
}

// spread writes a column into rows of a width.
func spread(rows, column []float64, width int) {
	for row, v := range column {
		rows[row*width] = v
	}
}
