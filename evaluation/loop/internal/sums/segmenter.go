package sums

// A Segmenter finds the stretches of a log that a horizon is measured on: the first
// steps of each episode or, in a log without episodes, back-to-back windows.
type Segmenter struct {
	Horizon         int
	step            int
	open            bool
	begun, complete int
	// resume is the step of the next row that seems to begin a run.
	resume int
}

// Next gives the row's step within its stretch, or false if it lies in none. A
// stretch counts only once step horizon − 1 has been reached.
func (c *Segmenter) Next(r *Row) (step int, ok bool) {
	if r.Depth == 0 {
		c.step, c.resume, c.open = c.resume, 0, r.episode == 0 || r.starts
		c.begun = max(c.begun, r.episode)
	}
	if !c.open || !r.acted {
		return 0, false
	}
	step = c.step
	if step == 0 && r.episode == 0 {
		c.begun++
	}
	if c.step++; c.step == c.Horizon {
		c.step, c.open = 0, r.episode == 0
		c.complete++
	}
	return step, true
}
