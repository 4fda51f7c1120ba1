package logs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
)

// maxLedgerRows bounds the rows that all parts together hand on unsummed.
const maxLedgerRows = 5 * maxHeldRows

// DecisionBearings are what the reader of a part must know of a log of decisions.
type DecisionBearings struct {
	// Midway says that the part is not the first.
	Midway bool
	// Settled is the whole log's.
	Settled float64
	// Cut has the keys, sorted, of episodes that are known to lie in several parts.
	Cut []uint64
}

// A DecisionPart is what a ledger needs to know of some objects that were read by themselves.
type DecisionPart struct {
	Stock
	// Held is the episodes that its reader was not shown, and Passed the keys of the others, sorted.
	Held   []heldEpisode
	Passed []uint64
}

// ReadPart is Read for the named objects, as one part of the log. Use is shown only episodes that
// seem to lie wholly within them.
func (d *Decisions) ReadPart(ctx context.Context, names []string, from DecisionBearings, use func(decision.Log) error) (*DecisionPart, error) {
	r, err := d.only(ctx, names)
	if err != nil {
		return nil, err
	}
	var h *holder
	waiting := map[int64]bool{}
	blocks := d.scanning(r, func() float64 { return from.Settled }, func(to *decoder) drain {
		visit := to.visit
		to.visit = func(b *decision.Block) error {
			for i, mark := range b.Marks {
				if mark&decision.Pending != 0 {
					waiting[b.Lines[i]>>lineBits] = true
				}
			}
			return visit(b)
		}
		h = &holder{to: to, from: from}
		return h
	})
	stock, err := r.readStock(ctx, func() error { return use(blocks) }, func() error { return blocks.exhaust(ctx) })
	if err != nil {
		return nil, d.restate(r.snapshot, err)
	}
	for i := range waiting {
		stock.Entries[i].Stamp = "" // Time alone will add its rows.
	}
	if h.units != nil {
		stock.Keys = keysOf(h.shape)
	}
	return &DecisionPart{Stock: stock, Held: h.held, Passed: h.passed}, nil
}

// A DecisionLedger is what has been read of the first parts of a log of decisions. The zero value has
// none. Nothing changes one, so it may be shared.
type DecisionLedger struct {
	Stock
	// held has the pieces of each episode that is not yet summed, by its key, and order those keys.
	held     map[uint64][]heldEpisode
	order    []uint64
	heldRows int
	passed   keySet
}

// Bytes is about the memory that the ledger takes.
func (g *DecisionLedger) Bytes() int { return g.bytes() + heldRowBytes*g.heldRows + 8*g.passed.len() }

// Join returns the ledger with one more part. If it also returns the keys of episodes, those were
// cut, and the parts must be read again with that known.
func (g *DecisionLedger) Join(p *DecisionPart) (_ *DecisionLedger, cut []uint64, err error) {
	next := *g
	if next.Stock, err = g.join(p.Stock); err != nil {
		return nil, nil, err
	}
	for _, key := range p.Passed {
		if g.held[key] != nil || g.passed.has(key) {
			cut = append(cut, key)
		}
	}
	next.held, next.order, next.passed = map[uint64][]heldEpisode{}, slices.Clip(g.order), g.passed.with(p.Passed)
	maps.Copy(next.held, g.held)
	for _, e := range p.Held {
		key := e.key()
		if g.passed.has(key) {
			cut = append(cut, key)
		}
		if pieces := g.held[key]; pieces == nil {
			next.order = append(next.order, key)
		} else if last := pieces[len(pieces)-1].Rows; e.Rows[0].Time < last[len(last)-1].Time {
			return nil, nil, ErrTangled
		}
		next.held[key], next.heldRows = append(slices.Clip(g.held[key]), e), next.heldRows+countedRows(len(e.Rows), e.Texts)
	}
	if next.heldRows > maxLedgerRows || len(cut) > maxHeldRows {
		return nil, nil, ErrTangled
	}
	return &next, cut, nil
}

// ReadHeld calls use with the episodes that the ledger's parts held back, now whole, and describes a
// log that has just those parts.
func (d *Decisions) ReadHeld(g *DecisionLedger, source string, settled float64, use func(decision.Log) error) (Summary, error) {
	summary, err := g.summary()
	if err != nil {
		return summary, err
	}
	names, places := &snapshot{source: Source{Name: source}}, map[string]int64{}
	for i, e := range g.Entries {
		names.objects, places[e.Name] = append(names.objects, &pinned{Object: Object{Name: e.Name}}), int64(i)
	}
	s := g.Keys.shape(source)
	s.objects = names.objects
	if err := s.checkCounts(0, 0, g.passed.len()+len(g.order)); err != nil {
		return summary, err
	}
	order := slices.SortedStableFunc(slices.Values(g.order), func(a, b uint64) int { return cmp.Compare(g.held[a][0].Unit, g.held[b][0].Unit) })
	var rows *decoder
	err = use(BlockScanner(func(_ context.Context, actions bool, visit func(*decision.Block) error) error {
		rows = &decoder{log: d, settling: func() float64 { return settled }, actions: actions, visit: visit}
		rows.begin(s)
		for _, key := range order {
			for _, e := range g.held[key] {
				if err := s.inPieces(e.batch(places), rows.take); err != nil {
					return err
				}
			}
		}
		return nil
	}))
	if err != nil {
		return summary, postponed(source, names.place(d.restate(names, err)))
	}
	summary.Kept, summary.Read = summary.Kept+rows.kept, summary.Read+rows.kept
	return summary, nil
}

// batch is given the place of each object in the log.
func (h *heldEpisode) batch(places map[string]int64) batch {
	b := batch{values: h.Values, texts: h.Texts}
	for _, held := range h.Rows {
		r := row{line: places[held.Object]<<lineBits + held.Line, time: held.Time, unit: h.Unit, episode: h.Episode}
		if held.Filtered {
			r.content = filtered
		}
		b.rows = append(b.rows, r)
	}
	return b
}
