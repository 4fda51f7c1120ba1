package decisionlog

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A sample ends with so many rows or bytes. It has so many columns at most, and so many bytes of each cell.
const sampleRows, sampleBytes, sampleColumns, sampleCellBytes = 8192, 1 << 20, 64, 64

// mostUnreadable is how many columns may fail to be read as text before a log is left without a sample.
const mostUnreadable = 8

// A Sample is a log's first rows, with the columns that nobody named. A log with units has none.
type Sample struct {
	Columns []string
	Rows    []sampleRow
	// Bytes is about the memory of the rows.
	Bytes int
}

type sampleRow struct {
	// Action stands for the logged one, and Cells has those of the columns, with a zero byte after each.
	Action, Cells string
	Propensity    float64
}

// Full reports whether later rows would add nothing.
func (s *Sample) Full() bool { return len(s.Rows) >= sampleRows || s.Bytes >= sampleBytes }

func (s *Sample) add(r sampleRow) {
	const rowBytes = 48
	if !s.Full() {
		s.Rows, s.Bytes = append(s.Rows, r), s.Bytes+rowBytes+len(r.Action)+len(r.Cells)
	}
}

// with returns the sample of these rows and of later ones.
func (s Sample) with(later Sample) Sample {
	if len(s.Rows) == 0 {
		return later
	}
	if s.Rows = slices.Clip(s.Rows); slices.Equal(s.Columns, later.Columns) {
		for _, r := range later.Rows {
			s.add(r)
		}
	}
	return s
}

// Sample reads the log's first rows again, after a scan.
func (d *Log) Sample(ctx context.Context) (Sample, error) { return d.sample(ctx, d.Reader, d.shape) }

func (d *Log) sample(ctx context.Context, r *logs.Reader, scanned table.Shape) (Sample, error) {
	if scanned.Unit != "" {
		return Sample{}, nil
	}
	var to sampler
	read, _, err := d.peekUnread(ctx, r, scanned, func(columns []string, first int) table.Sink {
		to = sampler{Sample: Sample{Columns: columns}, first: first, split: d.split, labels: newLabelEncoder(scanned, d.columns, true)}
		return &to
	})
	if !read {
		return Sample{}, err
	}
	return to.Sample, nil
}

// peekUnread gives a sink the columns that a scan left unread, as the texts from first on. It starts again, with a new sink,
// without each that is not text. It reports whether the last sink counts, and which columns could not be read to the end.
func (d *Log) peekUnread(ctx context.Context, r *logs.Reader, scanned table.Shape, sink func(columns []string, first int) table.Sink) (read bool, unreadable []string, _ error) {
	columns := slices.Clone(scanned.Unread[:min(len(scanned.Unread), sampleColumns)])
	for len(columns) > 0 && len(unreadable) <= mostUnreadable {
		wanted := d.columns.Selection()
		to := sink(columns, len(wanted.Texts))
		for _, name := range columns {
			wanted.Texts = append(wanted.Texts, format.Column{Name: name, Optional: true, Shared: true})
		}
		err := r.Peek(ctx, wanted, to)
		if err == nil || errors.Is(err, errSampled) {
			return true, unreadable, nil
		}
		// The scan found the log sound, so the fault is in a column that the evaluation does not need.
		fault, ok := errors.AsType[*objects.InputError](err)
		if !ok {
			return false, nil, err
		}
		at := slices.Index(columns, fault.Column)
		if at < 0 {
			return true, append(unreadable, columns...), nil
		}
		unreadable = append(unreadable, fault.Column)
		columns = slices.Delete(columns, at, at+1)
	}
	return false, unreadable, nil
}

var errSampled = errors.New("the sample is full")

// A sampler is the sink that fills a sample, whose columns are the texts from first on.
type sampler struct {
	Sample
	first int
	shape table.Shape
	// split, if set, has the propensities of what labels reads.
	split  *decision.Split
	labels labelEncoder
}

func (s *sampler) Begin(shape table.Shape) { s.shape = shape }

func (s *sampler) Write(b table.Batch) error {
	for i, r := range b.Rows {
		if r.Presence == table.Filtered {
			continue
		}
		one := s.shape.Slice(b, i, i+1)
		var joined strings.Builder
		for _, text := range one.Texts[s.first:] {
			joined.WriteString(strings.ReplaceAll(text[:min(len(text), sampleCellBytes)], "\x00", ""))
			joined.WriteByte(0)
		}
		action := strings.Clone(one.Texts[actionAt])
		if s.shape.Texts[actionAt] == "" {
			action = cells.Format(one.Values[planScoreAt] / one.Values[propensityAt]) // Only its weight tells of it.
		}
		propensity := one.Values[propensityAt]
		if s.split != nil {
			labels, _, _ := s.labels.read(one.Texts[:s.first]) // The scan found them sound.
			propensity = s.split.Propensity(labels)
		}
		if s.add(sampleRow{action, joined.String(), propensity}); s.Full() {
			return errSampled
		}
	}
	return nil
}
