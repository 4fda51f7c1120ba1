package logs

import (
	"cmp"
	"errors"
	"maps"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// A Ledger is what has been read of a log's first parts. The zero value has none. Nothing
// changes one, so it may be shared.
type Ledger struct {
	Stock
	// trails has each unit's last piece, amended to end as all its rows do.
	trails   map[string]*piece
	episodes keySet
	clock    Clock
	pace     pace
	hole     *InputError
}

// Bytes is about the memory that the ledger takes.
func (g *Ledger) Bytes() int { return g.bytes() + 300*len(g.trails) + 8*g.episodes.len() }

// Join returns the ledger with one more part, and how that part's units go on, by their numbers.
func (g *Ledger) Join(p *Part) (_ *Ledger, seams map[int]evaluation.Seam, err error) {
	next := *g
	if next.Stock, err = g.join(p.Stock); err != nil {
		return nil, nil, err
	}
	if len(p.Pieces) == 0 {
		next.hole = cmp.Or(g.hole, p.Hole)
		return &next, nil, nil
	}
	if g.hole != nil {
		return nil, nil, g.hole
	}
	if len(g.trails) > 0 && next.Keys.Time != "" && (g.clock != p.Clock || p.Clock.Step == 0) {
		return nil, nil, ErrTangled
	}
	next.trails, next.clock, next.hole = map[string]*piece{}, p.Clock, p.Hole
	maps.Copy(next.trails, g.trails)
	next.pace.add(p.Pace)
	seams, continued := map[int]evaluation.Seam{}, map[uint64]bool{}
	for _, now := range p.Pieces {
		if before := g.trails[now.Unit]; before != nil {
			continued[episodeKey(now.Unit, now.First.Episode)] = now.First.Episode == before.Last.Episode
			if err := next.sew(before, &now, seams); err != nil {
				return nil, nil, err
			}
		}
		next.trails[now.Unit] = &now
	}
	fresh := make([]uint64, 0, len(p.Episodes))
	for _, key := range p.Episodes {
		if !g.episodes.has(key) {
			fresh = append(fresh, key)
		} else if !continued[key] {
			return nil, nil, ErrTangled
		}
	}
	next.episodes = g.episodes.with(fresh)
	return &next, seams, nil
}

func (p *pace) add(more pace) {
	p.Regular, p.Long, p.Short, p.Odd = p.Regular+more.Regular, p.Long+more.Long, p.Short+more.Short, cmp.Or(p.Odd, more.Odd)
	p.Cut, p.Joined = p.Cut+more.Cut, p.Joined+more.Joined
}

// sew takes a unit's first row in a part through a sieve and a cutter that stand where its last row
// left them. It amends the later piece to end as the two do together.
func (g *Ledger) sew(before, now *piece, seams map[int]evaluation.Seam) error {
	if now.First.Episode == before.Last.Episode && now.First.Time < before.Last.Time {
		return ErrTangled
	}
	s := g.sieveAt(before, now)
	if !now.Placed {
		last := now.Last
		*now = *before
		now.Last, now.Kept, now.Earliest, now.Since = last, s.kept, s.earliest, s.since
		return nil
	}
	c, head := g.cutterAt(before), row{time: now.Head.Time, episode: now.Head.Episode}
	if before.Placed && head.episode == before.Tail.Episode && s.shape.time != "" && head.time == before.Tail.Time {
		return ErrTangled // Which of the two counts is for a deduplicator to say.
	}
	if c.place(new(s.keep(head))) != nil {
		return ErrTangled
	}
	g.Counts.Gaps += c.summary.Gaps
	g.pace.add(pace{Regular: c.clock.regular, Long: c.clock.long, Short: c.clock.short, Cut: s.cut, Joined: s.joined})

	seam := evaluation.Seam{Link: c.link}
	if !g.Timed() {
		seam.Ticks = c.tick - c.clock.tick(head.time)
	}
	if now.Tick, now.Shift = now.Tick+seam.Ticks, now.Shift+seam.Ticks; math.IsInf(now.Start, -1) {
		now.Start = c.order.start
	}
	if !now.Opening.Kept {
		now.Number, now.Opening, now.KeptEpisode = before.Number, before.Opening, before.KeptEpisode
		return nil
	}
	if now.Opening.Late {
		seam.Link = now.Opening.Link
	}
	if before.Opening.Kept && g.Keys.Unit != "" {
		g.Counts.Units--
	}
	if seam.SameEpisode = before.Opening.Kept && g.Keys.Episode != "" && now.Opening.Episode == before.KeptEpisode; seam.SameEpisode {
		g.Counts.Episodes--
	}
	seams[now.Number] = seam
	return nil
}

// sieveAt is the sieve as it stands before a piece's head or, without one, after its last row.
func (g *Ledger) sieveAt(before, now *piece) *sieve {
	s, episode := &sieve{shape: g.Keys.shape(""), kept: math.Inf(-1)}, now.Last.Episode
	if now.Placed {
		episode = now.Head.Episode
	}
	if episode == before.Last.Episode {
		s.kept, s.earliest, s.since = before.Kept, before.Earliest, before.Since
	}
	if s.shape.time == "" {
		s.since += now.Filtered
		return s
	}
	for _, time := range now.FilteredAt {
		s.drop(row{time: time})
	}
	return s
}

func (g *Ledger) cutterAt(before *piece) *cutter {
	c := &cutter{clock: &clock{origin: g.clock.Origin, step: g.clock.Step}}
	if c.begin(g.Keys.shape("")); before.Placed {
		c.tick, c.shift, c.link = before.Tick, before.Shift, before.Link
		c.order.runs, c.order.start = 1, before.Start
		c.order.last = row{time: before.Tail.Time, episode: before.Tail.Episode}
	}
	return c
}

// Summary describes a log that has just these parts, or says what is wrong with it.
func (g *Ledger) Summary(source string) (Summary, error) {
	summary, err := g.summary()
	if err != nil {
		return summary, err
	}
	s, c := g.Keys.shape(source), clock{origin: g.clock.Origin, step: g.clock.Step, regular: g.pace.Regular, long: g.pace.Long, short: g.pace.Short}
	summary.Step = c.seconds()
	unsteady := c.check(s)
	if fault, ok := errors.AsType[*InputError](unsteady); ok && g.pace.Odd.Row > 0 {
		fault.Source, fault.Row = g.pace.Odd.Source, g.pace.Odd.Row
	}
	return summary, cmp.Or(s.checkCounts(0, len(g.trails), g.episodes.len()), (&sieve{shape: s, cut: g.pace.Cut, joined: g.pace.Joined}).check(), unsteady)
}
