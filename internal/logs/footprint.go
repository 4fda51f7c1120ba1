package logs

import (
	"cmp"
	"context"
	"errors"

	"github.com/plangate/plangate/evaluation/memory"
)

// Memory is the most bytes that the reading of one log holds. An unusual log, such as one with large Parquet
// pages or with millions of episodes to sort, takes the rest from the reserve that memory.WithReserve
// put in the context. A process that admits work by Memory must set such a reserve aside, and pass it to each run.
const Memory = 12<<20 + growingBytes

// growingBytes is the allowance for all that depends on the log.
const growingBytes = 52 << 20

func newItem(ctx context.Context) *memory.Item {
	return memory.Allowance{For: "logs", Bytes: growingBytes}.Item(ctx)
}

// hold sets an item's size. If that can never fit, the error is the fault, whose problem is only advice so far.
func hold(item *memory.Item, bytes int, fault InputError) error {
	err := item.Resize(bytes)
	if err == nil || errors.Is(err, memory.ErrBusy) {
		return postponed(fault.Source, err)
	}
	fault.Problem = err.Error() + "; " + fault.Problem
	return new(fault)
}

// postponed classes a lack of memory that may pass, and leaves other errors as they are.
func postponed(source string, err error) error {
	if errors.Is(err, memory.ErrBusy) {
		return unavailable(source, err)
	}
	return err
}

// A keeper is a sink that keeps something of its rows.
type keeper interface {
	sink
	// bytes is about its memory, with that of the sinks after it.
	bytes() int
}

// batchTextBytes bounds the texts of a batch that a keeper gets. Rows may share a dictionary's
// texts, of which a keeper would make a copy for each.
const batchTextBytes = 2 << 20

// A meter is the sink that counts a keeper's memory as it grows.
type meter struct {
	to    keeper
	item  *memory.Item
	shape shape
}

func (m *meter) begin(s shape) {
	m.shape = s
	m.to.begin(s)
}

func (m *meter) take(b batch) error {
	return m.shape.inPieces(b, func(piece batch) error {
		if err := m.to.take(piece); err != nil || len(piece.rows) == 0 {
			return err
		}
		return hold(m.item, m.to.bytes(), InputError{
			Source: m.shape.source, Row: piece.rows[len(piece.rows)-1].line, Column: cmp.Or(m.shape.episode, m.shape.unit),
			Problem: adviceToSort + ", with episodes that are numbered in order, or set spec.workers",
		})
	})
}

// inPieces hands on a batch in pieces whose texts are within batchTextBytes, or that have one row.
func (s *shape) inPieces(b batch, take func(batch) error) error {
	total, width := 0, len(s.texts)
	for place, column := range s.texts {
		for at := place; column != "" && at < len(b.texts); at += width {
			total += len(b.texts[at])
		}
	}
	if total <= batchTextBytes || len(b.rows) == 1 {
		return take(b)
	}
	half := len(b.rows) / 2
	if err := s.inPieces(s.slice(b, 0, half), take); err != nil {
		return err
	}
	return s.inPieces(s.slice(b, half, len(b.rows)), take)
}

// About the bytes that each of these takes, besides its texts.
const (
	rowBytes    = 56
	objectBytes = 1024
	pieceBytes  = 512
	// runBytes is for a run's place in a ranking.
	runBytes = 128
)

func (b *batch) bytes() int { return rowBytes*cap(b.rows) + 8*cap(b.values) + 16*cap(b.texts) }

func (s *episodeSet) bytes() int { return 16*cap(s.ranges) + 40*len(s.others) }

func (o *order) bytes() int { return o.unitBytes + o.episodes.bytes() }

func (c *cutter) bytes() int { return c.order.bytes() + c.pilot.bytes() }

func (d *deduplicator) bytes() int { return d.out.bytes() + d.to.bytes() }

func (s *sieve) bytes() int { return s.runs.bytes() + s.out.bytes() + s.to.bytes() }

func (t *tap) bytes() int {
	return pieceBytes*len(t.part.Pieces) + 16*cap(t.part.Episodes) + t.sieve.bytes()
}

func (d *decoder) bytes() int {
	return d.episodes.order.bytes() + d.labeller.bytes + 16*d.labeller.lists.bytes
}

func (h *holder) bytes() int {
	return heldRowBytes*(h.heldRows+h.openRows) + pieceBytes*len(h.units) + 16*cap(h.passed) + h.to.bytes()
}

func (k *ranking) bytes() int { return k.unitBytes + runBytes*len(k.runs) }

// bytes counts the pending records twice, since sorting copies them, and a buffer for merging each part.
func (t *sortedTable) bytes() int {
	return t.ranking.bytes() + t.texts.bytes + 2*cap(t.pending) + pageBytes*len(t.parts)
}

// bytes counts the room that is used of so much.
func (s *snapshot) bytes(room int64) int {
	return objectBytes*len(s.objects) + int(room-max(0, s.room.Load()))*5/4
}
