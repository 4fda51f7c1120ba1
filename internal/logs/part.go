package logs

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
)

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
