package loop

import (
	"slices"
)

// A trail is all that a summariser carries from a unit's last row to its next.
type trail struct {
	// Rows has the last rows one after another, in the frame.
	Rows, Filters, Start []float64
	// Depth is that of the next row, if that continues the run.
	Depth, StartDepth int
	Step, Run         int
	Open              bool
	Spent             float64
}

// leave ends a unit for now.
func (z *summariser) leave() trail {
	t := trail{
		Rows: make([]float64, 0, (maxLags+1)*len(z.chunk.columns)), Filters: z.filters, Start: slices.Clone(z.start),
		Depth: z.row.depth, StartDepth: z.startDepth, Step: z.cutter.step, Run: z.run, Open: z.cutter.open, Spent: z.spent,
	}
	for row := z.chunk.rows - maxLags - 1; row < z.chunk.rows; row++ {
		for _, column := range z.chunk.columns {
			t.Rows = append(t.Rows, column[row])
		}
	}
	z.filters, z.run, z.row.depth = nil, 0, 0
	return t
}

// resume goes on with a unit.
func (z *summariser) resume(unit int, t trail) {
	z.unit, z.filters, z.start = unit, slices.Clone(t.Filters), append(z.start[:0], t.Start...)
	z.row.depth, z.startDepth, z.cutter.step, z.run, z.cutter.open, z.spent = t.Depth, t.StartDepth, t.Step, t.Run, t.Open, t.Spent
	for values := range slices.Chunk(t.Rows, len(z.chunk.columns)) {
		if z.chunk.full() {
			z.flush()
		}
		z.chunk.push(values)
		z.filtered.push(z.filters)
	}
}
