package logs

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
)

// A Clock is the time of a log's first row, and its step.
type Clock struct{ Origin, Step float64 }

// ReadHead calls use with the named objects, in order, and returns their clock. Unlike Read it does
// not vouch for what use leaves unread. The log must be closed afterwards.
func (l *Log) ReadHead(ctx context.Context, names []string, use func(evaluation.Log) error) (Clock, error) {
	r, err := l.only(ctx, names)
	if err != nil {
		return Clock{}, err
	}
	if r != &l.reader {
		defer r.unsort()
	}
	var blocks *cutter
	err = r.inOrder(ctx, func() error {
		return use(l.scanning(r, func(s *sieve, _ *deduplicator, c *cutter) drain {
			blocks = c
			return s
		}))
	})
	if err != nil || blocks == nil || blocks.clock == nil {
		return Clock{}, err
	}
	return Clock{blocks.clock.origin, blocks.clock.step}, nil
}

// Bearings are what the reader of a part must know of the log.
type Bearings struct {
	Clock Clock
	// Midway says that the part is not the first.
	Midway bool
	// Before, if set, has the parts before, whose numbers of units go on. Without it a unit's number
	// comes from its name, so that all parts agree on it.
	Before *Ledger
}

// A Part is what a Ledger needs to know of some objects that were read by themselves.
type Part struct {
	Stock
	Pieces []piece
	// Episodes has the episodes' keys, sorted.
	Episodes []uint64
	Clock    Clock
	Pace     pace
	// Hole is the fault to report if any row follows.
	Hole *InputError
}

// A pace is the counts of a clock and of a sieve, with the place of the first odd interval.
type pace struct {
	Regular, Long, Short, Cut, Joined int64
	Odd                               InputError
}

// A piece is the two ends of one unit's rows in a part.
type piece struct {
	Unit string
	// Number is that of its blocks.
	Number int
	// First and Last are its first and last rows, and Head its first that is not filtered, if it is Placed.
	First, Last, Head mark
	Placed            bool
	// Filtered counts the rows before Head in its run, and FilteredAt has the first two of their times.
	Filtered   int
	FilteredAt []float64
	Opening    opening

	// The rest is where its last row left the sieve and the cutter.
	Kept, Earliest float64
	Since          int
	Tail           mark
	Start          float64
	Tick, Shift    int64
	Link           evaluation.Link
	KeptEpisode    uint64
}

// A mark is a row's place in its unit.
type mark struct {
	Time    float64
	Episode uint64
}

// ReadPart is Read for the named objects, as one part of the log. Unless use fails, it must scan them to their end.
func (l *Log) ReadPart(ctx context.Context, names []string, from Bearings, use func(evaluation.Log) error) (*Part, error) {
	r, err := l.only(ctx, names)
	if err != nil {
		return nil, err
	}
	var t *tap
	blocks := l.scanning(r, func(s *sieve, d *deduplicator, c *cutter) drain {
		c.clock, c.number, c.order.midway = &clock{origin: from.Clock.Origin, step: from.Clock.Step}, from.numbering(), from.Midway
		t = &tap{sieve: s, unique: d, cutter: c}
		return t
	})
	stock, err := r.readStock(ctx, func() error { return use(blocks) }, func() error {
		return blocks.Scan(ctx, func(evaluation.Block) error { return nil })
	})
	if err != nil {
		return nil, err
	}
	p, c := &t.part, t.cutter.clock
	stock.Keys = p.Keys
	p.Stock, p.Hole, p.Clock = stock, r.poured.hole, Clock{c.origin, c.step}
	p.Pace = pace{Regular: c.regular, Long: c.long, Short: c.short, Cut: t.sieve.cut, Joined: t.sieve.joined}
	if c.firstOdd > 0 {
		p.Pace.Odd = InputError{Source: r.snapshot.objects[c.firstOdd>>lineBits].Name, Row: c.firstOdd & lineMask}
	}
	slices.Sort(p.Episodes)
	return p, nil
}

func (b Bearings) numbering() func(string) int {
	if b.Before == nil {
		return func(name string) int { return 1 + int(xxhash.Sum64String(name)>>2) }
	}
	last := b.Before.Counts.Units
	return func(name string) int {
		if known := b.Before.trails[name]; known != nil && known.Opening.Kept {
			return known.Number
		}
		last++
		return last
	}
}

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
