package looplog

import (
	"cmp"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/table"
)

// blockRows bounds a block. It is fixed so that sums round alike on every machine.
const blockRows = 4096

// A segmenter is the sink that cuts ordered rows into blocks of consecutive steps.
type segmenter struct {
	visit func(evaluation.Block) error
	shape table.Shape
	order table.Order

	// pilot holds the first rows back until they have set the clock.
	pilot table.Batch
	clock *clock
	// tick is the last row's, and shift how far its episode was moved to follow the one before.
	tick, shift int64

	block evaluation.Block
	// shifts has the objects' lineShifts.
	shifts []int64
	// link is how the next kept row follows the last, and begins what it is the first of.
	link   evaluation.Link
	begins table.Change

	// number, if set, numbers the units, of which unit is the last. opening describes its first kept row,
	// and episode is that of its last.
	number  func(name string) int
	unit    int
	opening opening
	episode uint64

	summary logs.Summary
}

// An opening is a unit's first kept row.
type opening struct {
	// Late says that rows were skipped before it.
	Kept, Late bool
	Link       evaluation.Link
	Episode    uint64
}

func (s *segmenter) Begin(of table.Shape) {
	s.shape, s.order.Shape, s.shifts = of, of, lineShifts(of.Objects)
}

func (s *segmenter) Write(b table.Batch) error {
	if s.clock == nil {
		n := min(len(b.Rows), pilotRows-len(s.pilot.Rows))
		s.pilot.Rows = append(s.pilot.Rows, b.Rows[:n]...)
		s.pilot.Values = append(s.pilot.Values, b.Values[:n*s.shape.Width]...)
		if len(s.pilot.Rows) < pilotRows {
			return nil
		}
		if err := s.setClock(); err != nil {
			return err
		}
		b = table.Batch{Rows: b.Rows[n:], Values: b.Values[n*s.shape.Width:]}
	}
	// The values of the rows from this one on are not yet in the block.
	width, from := s.shape.Width, 0
	for i := range b.Rows {
		r := &b.Rows[i]
		if err := s.place(r); err != nil {
			return err
		}
		if r.Presence == table.Whole && s.link == evaluation.Continues && len(s.block.Values)+(i-from)*width < blockRows*width {
			s.keep(r)
			continue
		}
		s.block.Values, from = append(s.block.Values, b.Values[from*width:i*width]...), i+1
		if err := s.add(r, b.Values[i*width:][:width]); err != nil {
			return err
		}
	}
	s.block.Values = append(s.block.Values, b.Values[from*width:len(b.Rows)*width]...)
	return nil
}

func (s *segmenter) setClock() error {
	s.clock = new(newClock(s.pilot.Rows))
	return s.Write(s.pilot)
}

// place finds a row's tick, and how it follows the row before.
func (s *segmenter) place(r *table.Row) error {
	interval, above := r.Time-s.order.Last.Time, s.order.Last.Line
	change, err := s.order.Next(r)
	if err != nil {
		return err
	}
	if change != table.SameRun {
		s.link, s.begins = evaluation.Starts, max(s.begins, change)
	}
	switch {
	case change == table.NewUnit:
		s.tick, s.shift = s.clock.tick(r.Time), 0
	case change == table.NewEpisode:
		s.tick = max(s.tick+1, s.clock.tick(r.Time))
		s.shift = s.tick - s.clock.tick(r.Time)
	case r.Dropped > 0 && s.shape.Time == "":
		s.tick += 1 + int64(r.Dropped)
	case r.Dropped > 0:
		s.tick = max(s.tick+2, s.clock.tick(r.Time)+s.shift)
	case s.shape.Breaks.Len() > 0 && s.shape.Breaks.Between(above, r.Line):
		s.tick, s.link = s.tick+2, evaluation.Resumes
	case s.shape.Time == "" || s.clock.adjacent(interval, r):
		s.tick++
	default:
		s.tick = max(s.tick+1, s.clock.tick(r.Time)+s.shift)
		s.link = evaluation.Resumes
		s.summary.Gaps++
	}
	if r.Dropped > 0 {
		s.link = evaluation.Resumes
	}
	return nil
}

// add puts the row just placed in a block, or skips it.
func (s *segmenter) add(r *table.Row, values []float64) error {
	if r.Presence == table.Incomplete {
		s.summary.Skipped.EmptyCell++
		s.link, s.opening.Late = evaluation.Resumes, s.opening.Late || s.begins == table.NewUnit
		return nil
	}
	if s.begins != table.SameRun {
		s.count()
	}
	if s.link != evaluation.Continues || len(s.block.Values) == blockRows*len(values) {
		if err := s.flush(); err != nil {
			return err
		}
		b := &s.block
		b.Values, b.Lines, b.Link, b.Unit, b.Episode, b.Tick = b.Values[:0], b.Lines[:0], s.link, s.unit, s.summary.Episodes, s.tick
	}
	s.block.Values = append(s.block.Values, values...)
	s.keep(r)
	s.link, s.begins = evaluation.Continues, table.SameRun
	if r.Presence == table.Actionless {
		s.link = evaluation.Resumes
	}
	return nil
}

// keep counts a row of the block, and notes its line.
func (s *segmenter) keep(r *table.Row) {
	object, _ := table.SplitLine(r.Line)
	s.block.Lines = append(s.block.Lines, r.Line+s.shifts[object])
	s.summary.Kept++
}

// count takes note of the first kept row of a unit or an episode.
func (s *segmenter) count() {
	if s.episode = s.order.Last.Episode; s.shape.Episode != "" {
		s.summary.Episodes++
	}
	if s.begins != table.NewUnit {
		return
	}
	if s.opening.Kept, s.opening.Link, s.opening.Episode = true, s.link, s.episode; s.shape.Unit == "" {
		return
	}
	s.summary.Units++
	if s.unit = s.summary.Units; s.number != nil {
		s.unit = s.number(s.order.Last.Unit)
	}
}

func (s *segmenter) flush() error {
	if len(s.block.Values) == 0 {
		return nil
	}
	return s.visit(s.block)
}

// Finish yields the rows still held, and sums up with those that the table left out.
func (s *segmenter) Finish(unplaced table.Skipped) (logs.Summary, error) {
	if s.clock == nil {
		if err := s.setClock(); err != nil {
			return logs.Summary{}, err
		}
	}
	total := s.summary
	total.Skipped.Add(unplaced)
	total.Read, total.Step = total.Kept+total.Skipped.Total(), s.clock.seconds()
	if err := cmp.Or(s.clock.check(s.shape), s.clock.checkEnd(s.shape)); err != nil {
		return total, err
	}
	return total, s.flush()
}

func (s *segmenter) Bytes() int { return s.order.Bytes() + s.pilot.Bytes() }
