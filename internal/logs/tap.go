package logs

import (
	"slices"
	"strings"
)

// A tap is the drain that notes where each unit's rows begin and end, on their way to a sieve.
type tap struct {
	sieve  *sieve
	unique *deduplicator
	cutter *cutter
	part   Part
}

func (t *tap) begin(s shape) {
	t.part.Keys = keysOf(s)
	t.sieve.begin(s)
}

func (t *tap) take(b batch) error {
	for width := t.sieve.shape.width; len(b.rows) > 0; {
		first := &b.rows[0]
		if pieces := t.part.Pieces; len(pieces) == 0 || first.unit != pieces[len(pieces)-1].Unit {
			if err := t.close(); err != nil {
				return err
			}
			at := mark{first.time, first.episode}
			t.part.Pieces, t.cutter.opening = append(t.part.Pieces, piece{Unit: strings.Clone(first.unit), First: at, Last: at}), opening{}
			t.noteEpisode(first)
		}
		n := t.note(b.rows)
		if err := t.sieve.take(batch{rows: b.rows[:n], values: b.values[:n*width]}); err != nil {
			return err
		}
		b.rows, b.values = b.rows[n:], b.values[n*width:]
	}
	return nil
}

// note takes the rows of the last piece's unit, and counts them.
func (t *tap) note(rows []row) int {
	p := &t.part.Pieces[len(t.part.Pieces)-1]
	for i := range rows {
		r := &rows[i]
		if r.unit != p.Unit {
			return i
		}
		if r.episode != p.Last.Episode {
			if t.noteEpisode(r); !p.Placed {
				p.Filtered, p.FilteredAt = 0, nil
			}
		}
		switch p.Last = (mark{r.time, r.episode}); {
		case p.Placed:
		case r.content != filtered:
			p.Placed, p.Head = true, p.Last
		default:
			if p.Filtered++; len(p.FilteredAt) < 2 && !slices.Contains(p.FilteredAt, r.time) {
				p.FilteredAt = append(p.FilteredAt, r.time)
			}
		}
	}
	return len(rows)
}

func (t *tap) noteEpisode(first *row) {
	if t.part.Keys.Episode != "" {
		t.part.Episodes = append(t.part.Episodes, episodeKey(first.unit, first.episode))
	}
}

// close notes where the last piece has left the drains.
func (t *tap) close() error {
	if len(t.part.Pieces) == 0 {
		return nil
	}
	err := t.unique.flush()
	p, s, c := &t.part.Pieces[len(t.part.Pieces)-1], t.sieve, t.cutter
	p.Kept, p.Earliest, p.Since = s.kept, s.earliest, s.since
	p.Number, p.Opening, p.KeptEpisode = c.unit, c.opening, c.episode
	p.Tail, p.Start, p.Tick, p.Shift, p.Link = mark{c.order.last.time, c.order.last.episode}, c.order.start, c.tick, c.shift, c.link
	return err
}

// finish leaves it to a Ledger to judge the whole log.
func (t *tap) finish(unplaced Skipped) (Summary, error) {
	if err := t.close(); err != nil {
		return Summary{}, err
	}
	s := t.cutter.summary
	s.Skipped.add(unplaced)
	s.Skipped.Duplicate += t.unique.skipped
	return s, t.cutter.flush()
}
