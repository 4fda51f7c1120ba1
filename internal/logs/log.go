// Package logs turns a source's bytes into the rows that an evaluation reads.
//
// A snapshot holds a source's objects to one content. A table gives a selection of their
// rows: an objectTable in the order of the files, each read by its format, a sortedTable in
// the order of their runs. That much is a reader, which every kind of log has. For a Log, a
// sieve then drops the rows that are filtered out, a deduplicator those that repeat a time,
// and a cutter makes blocks of the rest. For Decisions, a decoder makes the library's blocks.
//
// Some of a log's objects can be read as a part, whose ends a ledger sews to those of the others.
package logs

import (
	"context"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// Columns names what to read. A row holds Observed, then Actions.
type Columns struct {
	Observed, Actions []string
	// Time, Unit and Episode default to the columns called time or timestamp,
	// unit and episode, where the log has them.
	Time, Unit, Episode string
	// Where keeps only the rows in which each of these columns has one of its values.
	Where map[string][]string
	Options
}

func (c Columns) selection() selection {
	s := selection{observed: len(c.Observed), time: c.Time, unit: c.Unit, episode: c.Episode, where: c.Where, Options: c.Options}
	for _, name := range slices.Concat(c.Observed, c.Actions) {
		s.numbers = append(s.numbers, column{name: name})
	}
	return s
}

// A Log is an evaluation.Log read from a source. Every scan sees the bytes that the
// first saw, or fails. It is for one goroutine at a time.
type Log struct {
	reader
	duplicates Duplicates
}

// New returns the log in source. It reads nothing yet.
func New(source Source, columns Columns) *Log { return newTuned(source, columns, usualTuning()) }

func newTuned(source Source, columns Columns, t tuning) *Log {
	return &Log{newReader(source, columns.selection(), t), columns.Duplicates}
}

// Scan implements evaluation.Log. Outside Read, it fails on rows that are out of order.
func (l *Log) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	return l.scanning(&l.reader, func(s *sieve, _ *deduplicator, _ *cutter) drain { return s }).Scan(ctx, visit)
}

// A scanner is a function as an evaluation.Log.
type scanner func(context.Context, func(evaluation.Block) error) error

func (s scanner) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	return s(ctx, visit)
}

// scanning is a reader's blocks. For each scan, lead gets the drains and returns the first.
func (l *Log) scanning(r *reader, lead func(*sieve, *deduplicator, *cutter) drain) scanner {
	return func(ctx context.Context, visit func(evaluation.Block) error) error {
		var stopped error
		blocks := &cutter{visit: func(b evaluation.Block) error {
			stopped = visit(b)
			return stopped
		}}
		unique := &deduplicator{to: blocks, keep: l.duplicates}
		return r.scan(ctx, &stopped, lead(&sieve{to: unique}, unique, blocks))
	}
}

// Read calls use with the log, and again with the log sorted if its rows turn out to
// be out of order. If it returns nil, the whole log is sound and use's last call saw
// just the content that the summary describes, even if use stopped every scan early.
func (l *Log) Read(ctx context.Context, use func(evaluation.Log) error) (Summary, error) {
	return l.read(ctx, func() error { return use(l) }, func() error {
		return l.Scan(ctx, func(evaluation.Block) error { return nil })
	})
}
