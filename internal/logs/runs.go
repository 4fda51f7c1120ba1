package logs

import "github.com/plangate/plangate/evaluation"

// blockRows bounds a block. It is fixed so that sums round alike on every machine.
const blockRows = 4096

// A cutter is the sink that cuts ordered rows into blocks of consecutive steps.
type cutter struct {
	visit func(evaluation.Block) error
	shape shape
	order order

	// pilot holds the first rows back until they have set the clock.
	pilot batch
	clock *clock
	// tick is the last row's, and shift how far its episode was moved to follow the one before.
	tick, shift int64

	block evaluation.Block
	// link is how the next kept row follows the last, and begins what it is the first of.
	link   evaluation.Link
	begins change

	// number, if set, numbers the units, of which unit is the last. opening describes its first kept row,
	// and episode is that of its last.
	number  func(name string) int
	unit    int
	opening opening
	episode uint64

	summary Summary
}

// An opening is a unit's first kept row.
type opening struct {
	// Late says that rows were skipped before it.
	Kept, Late bool
	Link       evaluation.Link
	Episode    uint64
}

func (c *cutter) begin(s shape) { c.shape, c.order.shape = s, s }

func (c *cutter) take(b batch) error {
	if c.clock == nil {
		n := min(len(b.rows), pilotRows-len(c.pilot.rows))
		c.pilot.rows = append(c.pilot.rows, b.rows[:n]...)
		c.pilot.values = append(c.pilot.values, b.values[:n*c.shape.width]...)
		if len(c.pilot.rows) < pilotRows {
			return nil
		}
		if err := c.setClock(); err != nil {
			return err
		}
		b = batch{rows: b.rows[n:], values: b.values[n*c.shape.width:]}
	}
	// The values of the rows from this one on are not yet in the block.
	width, from := c.shape.width, 0
	for i := range b.rows {
		r := &b.rows[i]
		if err := c.place(r); err != nil {
			return err
		}
		if r.content == whole && c.link == evaluation.Continues && len(c.block.Values)+(i-from)*width < blockRows*width {
			c.summary.Kept++
			continue
		}
		c.block.Values, from = append(c.block.Values, b.values[from*width:i*width]...), i+1
		if err := c.add(r.content, b.values[i*width:][:width]); err != nil {
			return err
		}
	}
	c.block.Values = append(c.block.Values, b.values[from*width:len(b.rows)*width]...)
	return nil
}

func (c *cutter) setClock() error {
	c.clock = new(newClock(c.pilot.rows))
	return c.take(c.pilot)
}

// place finds a row's tick, and how it follows the row before.
func (c *cutter) place(r *row) error {
	interval := r.time - c.order.last.time
	change, err := c.order.next(r)
	if err != nil {
		return err
	}
	if change != sameRun {
		c.link, c.begins = evaluation.Starts, max(c.begins, change)
	}
	switch {
	case change == newUnit:
		c.tick, c.shift = c.clock.tick(r.time), 0
	case change == newEpisode:
		c.tick = max(c.tick+1, c.clock.tick(r.time))
		c.shift = c.tick - c.clock.tick(r.time)
	case r.dropped > 0 && c.shape.time == "":
		c.tick += 1 + int64(r.dropped)
	case r.dropped > 0:
		c.tick = max(c.tick+2, c.clock.tick(r.time)+c.shift)
	case c.shape.time == "" || c.clock.adjacent(interval, r.line):
		c.tick++
	default:
		c.tick = max(c.tick+1, c.clock.tick(r.time)+c.shift)
		c.link = evaluation.Resumes
		c.summary.Gaps++
	}
	if r.dropped > 0 {
		c.link = evaluation.Resumes
	}
	return nil
}

// add puts the row just placed in a block, or skips it.
func (c *cutter) add(has content, values []float64) error {
	if has == incomplete {
		c.summary.Skipped.EmptyCell++
		c.link, c.opening.Late = evaluation.Resumes, c.opening.Late || c.begins == newUnit
		return nil
	}
	if c.begins != sameRun {
		c.count()
	}
	if c.link != evaluation.Continues || len(c.block.Values) == blockRows*len(values) {
		if err := c.flush(); err != nil {
			return err
		}
		b := &c.block
		b.Values, b.Link, b.Unit, b.Episode, b.Tick = b.Values[:0], c.link, c.unit, c.summary.Episodes, c.tick
	}
	c.block.Values = append(c.block.Values, values...)
	c.summary.Kept++
	c.link, c.begins = evaluation.Continues, sameRun
	if has == actionless {
		c.link = evaluation.Resumes
	}
	return nil
}

// count takes note of the first kept row of a unit or an episode.
func (c *cutter) count() {
	if c.episode = c.order.last.episode; c.shape.episode != "" {
		c.summary.Episodes++
	}
	if c.begins != newUnit {
		return
	}
	if c.opening.Kept, c.opening.Link, c.opening.Episode = true, c.link, c.episode; c.shape.unit == "" {
		return
	}
	c.summary.Units++
	if c.unit = c.summary.Units; c.number != nil {
		c.unit = c.number(c.order.last.unit)
	}
}

func (c *cutter) flush() error {
	if len(c.block.Values) == 0 {
		return nil
	}
	return c.visit(c.block)
}

// finish yields the rows still held, and sums up with those that the table left out.
func (c *cutter) finish(unplaced Skipped) (Summary, error) {
	if c.clock == nil {
		if err := c.setClock(); err != nil {
			return Summary{}, err
		}
	}
	s := c.summary
	s.Skipped.add(unplaced)
	s.Read, s.Step = s.Kept+s.Skipped.Total(), c.clock.seconds()
	if err := c.clock.check(c.shape); err != nil {
		return s, err
	}
	return s, c.flush()
}
