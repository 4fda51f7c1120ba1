package table

import (
	"cmp"
	"context"
	"errors"

	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/internal/objects"
)

// Allowance is the bytes for all that depends on the log.
const Allowance = 52 << 20

// NewMemoryItem counts some memory against the Allowance, and then against the reserve in the context.
func NewMemoryItem(ctx context.Context) *memory.Item {
	return memory.Allowance{For: "logs", Bytes: Allowance}.Item(ctx)
}

// Reserve sets an item's size. If that can never fit, the error is the fault, whose problem is only advice so far.
func Reserve(item *memory.Item, bytes int, fault objects.InputError) error {
	err := item.Resize(bytes)
	if err == nil || errors.Is(err, memory.ErrBusy) {
		return Retryable(fault.Source, err)
	}
	fault.Problem = err.Error() + "; " + fault.Problem
	return new(fault)
}

// Retryable classes a lack of memory that may pass, and leaves other errors as they are.
func Retryable(source string, err error) error {
	if errors.Is(err, memory.ErrBusy) {
		return objects.Unavailable(source, err)
	}
	return err
}

// A SizedSink is a sink that keeps something of its rows.
type SizedSink interface {
	Sink
	// Bytes is about its memory, with that of the sinks after it.
	Bytes() int
}

// batchTextBytes bounds the texts of a batch that a SizedSink gets. Rows may share a dictionary's
// texts, of which a SizedSink would make a copy for each.
const batchTextBytes = 2 << 20

// A meter is the sink that counts a SizedSink's memory as it grows.
type meter struct {
	to    SizedSink
	item  *memory.Item
	shape Shape
}

// Metered counts the memory of a sink against an item, after each batch.
func Metered(to SizedSink, item *memory.Item) Sink { return &meter{to: to, item: item} }

func (m *meter) Begin(s Shape) {
	m.shape = s
	m.to.Begin(s)
}

func (m *meter) Write(b Batch) error {
	return m.shape.InPieces(b, func(piece Batch) error {
		if err := m.to.Write(piece); err != nil || len(piece.Rows) == 0 {
			return err
		}
		return Reserve(m.item, m.to.Bytes(), objects.InputError{
			Source: m.shape.Source, Row: piece.Rows[len(piece.Rows)-1].Line, Column: cmp.Or(m.shape.Episode, m.shape.Unit),
			Problem: AdviceToOrder + ", with episodes that are numbered in order, or set spec.workers",
		})
	})
}

// InPieces hands on a batch in pieces whose texts are within batchTextBytes, or that have one row.
func (s *Shape) InPieces(b Batch, take func(Batch) error) error {
	total, width := 0, len(s.Texts)
	for place, column := range s.Texts {
		for at := place; column != "" && at < len(b.Texts); at += width {
			total += len(b.Texts[at])
		}
	}
	if total <= batchTextBytes || len(b.Rows) == 1 {
		return take(b)
	}
	half := len(b.Rows) / 2
	if err := s.InPieces(s.Slice(b, 0, half), take); err != nil {
		return err
	}
	return s.InPieces(s.Slice(b, half, len(b.Rows)), take)
}

// MapEntryBytes is about what a map spends on a text, besides its letters.
const MapEntryBytes = 64
