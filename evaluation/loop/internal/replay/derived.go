package replay

import (
	"context"
	"math"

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
	logged, reach, blocks := newPath(d.source.Layout.Width()), d.structure.reach(), blockWriter{visit: visit}
	values := make([]float64, len(d.columns))
	return d.source.EachRows(ctx, windowRows, 0, func(rows *sums.Rows) error {
		for row, place := range rows.Places {
			rows.Row(logged.departure, row)
			logged.now++
			logged.record()
			if d.widenRanges(logged.departure, place.Acted); int(place.Depth) < reach-1 {
				continue
			}
			for i, t := range d.columns {
				if values[i] = logged.mean(t); !place.Acted && i >= len(values)-d.Layout.Actions {
					values[i] = math.NaN()
				}
			}
			if err := blocks.write(values, place, int(place.Depth) >= reach); err != nil {
				return err
			}
		}
		return blocks.flush()
	})
}

// A blockWriter gathers rows into blocks.
type blockWriter struct {
	evaluation.Block
	visit func(evaluation.Block) error
	begun bool
}

// write adds a row, which may be the step after the last one.
func (w *blockWriter) write(values []float64, place sums.Place, follows bool) error {
	link := evaluation.Continues
	if !follows {
		if link = evaluation.Resumes; !w.begun || w.Unit != place.Unit || w.Episode != place.Episode {
			link = evaluation.Starts
		}
		if err := w.flush(); err != nil {
			return err
		}
	}
	if len(w.Values) == 0 {
		w.Link, w.Unit, w.Episode, w.Tick, w.begun = link, place.Unit, place.Episode, place.Tick, true
	}
	w.Values, w.Lines = append(w.Values, values...), append(w.Lines, place.Line)
	return nil
}

func (w *blockWriter) flush() (err error) {
	if len(w.Values) > 0 {
		err = w.visit(w.Block)
	}
	w.Values, w.Lines = w.Values[:0], w.Lines[:0]
	return err
}
