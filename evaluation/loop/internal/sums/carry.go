package sums

import "slices"

// A Carry is all that a summariser carries from a unit's last row to its next.
type Carry struct {
	// Rows has the last rows one after another, in scaled units.
	Rows, Filters, Start []float64
	// Depth is that of the next row, if that continues the run.
	Depth, StartDepth int
	Step, Run         int
	Open              bool
	Spent             float64
}

// Leave ends a unit for now.
func (s *Summariser) Leave() Carry {
	c := Carry{
		Rows: make([]float64, 0, (MaxLags+1)*len(s.chunk.columns)), Filters: s.filters, Start: slices.Clone(s.start),
		Depth: s.row.Depth, StartDepth: s.startDepth, Step: s.segmenter.step, Run: s.run, Open: s.segmenter.open, Spent: s.spent,
	}
	for row := s.chunk.rows - MaxLags - 1; row < s.chunk.rows; row++ {
		for _, column := range s.chunk.columns {
			c.Rows = append(c.Rows, column[row])
		}
	}
	s.filters, s.run, s.row.Depth = nil, 0, 0
	return c
}

// Resume goes on with a unit.
func (s *Summariser) Resume(unit int, c Carry) {
	s.unit, s.filters, s.start = unit, slices.Clone(c.Filters), append(s.start[:0], c.Start...)
	s.row.Depth, s.startDepth, s.segmenter.step, s.run, s.segmenter.open, s.spent = c.Depth, c.StartDepth, c.Step, c.Run, c.Open, c.Spent
	for values := range slices.Chunk(c.Rows, len(s.chunk.columns)) {
		if s.chunk.full() {
			s.flush()
		}
		s.chunk.push(values)
		s.filtered.push(s.filters)
	}
}

// Skip has the next rows move the summariser on without being summed. The first is so many steps into a window of the horizon.
func (s *Summariser) Skip(step int) {
	s.skipping, s.beforeSkipping, s.segmenter.resume = true, s.segmenter, step
}

// StopSkipping has the next rows summed again.
func (s *Summariser) StopSkipping() {
	if s.skipping {
		s.skipping, s.segmenter.begun, s.segmenter.complete = false, s.beforeSkipping.begun, s.beforeSkipping.complete
	}
}

// WindowStep is where the next row lies in its episode or window.
func (s *Summariser) WindowStep() int { return s.segmenter.step }
