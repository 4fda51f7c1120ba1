package looplog

import (
	"context"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// Columns names what to read. A row holds Observed, then the dither of the actions that have one, then Actions.
type Columns struct {
	Observed, Actions []string
	// Dither names the column with an action's dither. It defaults to the one that ends in DitherSuffix, where the log has it.
	Dither map[string]string
	// Time, Unit and Episode default to the columns called time or timestamp,
	// unit and episode, where the log has them.
	Time, Unit, Episode string
	// Where keeps only the rows in which each of these columns has one of its values.
	Where map[string][]string
	format.Options
}

// Selection is what a reader is asked for.
func (c Columns) Selection() format.Selection {
	s := format.Selection{Observed: len(c.Observed), Time: c.Time, Unit: c.Unit, Episode: c.Episode, Where: c.Where, Options: c.Options}
	for _, name := range slices.Concat(c.Observed, c.Actions) {
		s.Numbers = append(s.Numbers, format.Column{Name: name})
	}
	dither, sought := c.ditherColumns()
	s.Numbers, s.Dithers, s.Texts = slices.Insert(s.Numbers, s.Observed, dither...), len(dither), sought
	return s
}

// A Log is an evaluation.Log read from a source. Every scan sees the bytes that the
// first saw, or fails. It is for one goroutine at a time.
type Log struct {
	*logs.Reader
	columns Columns
}

// New returns the log in source. It reads nothing yet.
func New(source objects.Source, columns Columns) *Log {
	return &Log{logs.NewReader(source, columns.Selection(), logs.DefaultTuning()), columns}
}

// Scan implements evaluation.Log. Outside Read, it fails on rows that are out of order.
func (l *Log) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	return l.scanning(l.Reader, func(s *filter, _ *deduplicator, _ *segmenter) logs.Stage { return s }).Scan(ctx, visit)
}

// A scanner is a function as an evaluation.Log.
type scanner func(context.Context, func(evaluation.Block) error) error

func (s scanner) Scan(ctx context.Context, visit func(evaluation.Block) error) error {
	return s(ctx, visit)
}

// scanning is a reader's blocks. For each scan, lead gets the stages and returns the first.
func (l *Log) scanning(r *logs.Reader, lead func(*filter, *deduplicator, *segmenter) logs.Stage) scanner {
	return func(ctx context.Context, visit func(evaluation.Block) error) error {
		var stopped error
		blocks := &segmenter{visit: func(b evaluation.Block) error {
			stopped = visit(b)
			return stopped
		}}
		unique := &deduplicator{to: blocks, keep: l.columns.Duplicates}
		return r.ScanInto(ctx, &stopped, lead(&filter{to: unique}, unique, blocks))
	}
}

// Read calls use with the log, and again with the log sorted if its rows turn out to
// be out of order, or with wider rows if it turns out to have dither columns.
// If it returns nil, the whole log is sound and use's last call saw
// just the content that the summary describes, even if use stopped every scan early.
func (l *Log) Read(ctx context.Context, use func(evaluation.Log) error) (summary logs.Summary, err error) {
	err = l.findingDither(func() (err error) {
		summary, err = l.ReadChecked(ctx, func() error { return use(l) }, func() error {
			return l.Scan(ctx, func(evaluation.Block) error { return nil })
		})
		return err
	})
	return summary, err
}
