package sources

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/plangate/plangate/internal/objects"
)

const (
	// Settling is how long samples may take to arrive, after which a step's values stay the same.
	Settling = 5 * time.Minute
	// latency is left out of every range. For the last 30 s by its own clock, VictoriaMetrics repeats the value before them.
	latency = time.Minute
	// pageSteps is below Prometheus' limit of 11,000 points a series.
	pageSteps   = 10_000
	maxPageRows = 250_000
	maxSteps    = 10_000_000
	// A page that fails is cut by pageFactor, and grows by as much after calmPages, since the fault may have passed.
	pageFactor, calmPages = 4, 16
)

// A Range asks Prometheus for a log with the columns time, unit if there is a UnitLabel,
// and one for each query. It has the multiples of Step with Since <= time < Until.
type Range struct {
	URL          string
	Step         time.Duration
	Queries      map[string]string
	UnitLabel    string
	Since, Until time.Time
}

// steps returns the first step of the range and the one after its last, counted from the Unix epoch.
func (r Range) steps() (first, end int64) {
	step := r.Step.Milliseconds()
	return (r.Since.UnixMilli() + step - 1) / step, (r.Until.UnixMilli() + step - 1) / step
}

// Prometheus is the log of a Range. It serves one evaluation, whose context must end.
func (n Network) Prometheus(r Range, secret Secret) objects.Source {
	if latest := time.Now().Add(-latency); r.Until.After(latest) {
		r.Until = latest
	}
	q, fault := n.querier(r)
	if fault != nil {
		return invalid(fault.Source, fault.Problem)
	}
	first, end := r.steps()
	if end-first > maxSteps {
		return invalid("spec.logs.since", fmt.Sprintf("leaves %d steps, and the limit is %d: start later, or take a longer step", end-first, maxSteps))
	}
	// A second answer would differ: samples arrive late, and Prometheus adds up series in no fixed order.
	var p *pager
	cached := n.Caching.of(r, secret)
	once := &spool{name: q.name, origin: func(ctx context.Context) (_ io.Reader, err error) {
		p = &pager{querier: q, ctx: ctx, columns: slices.Sorted(maps.Keys(r.Queries)), next: first, end: end, steps: pageSteps}
		p.series = map[string]map[string]uint64{}
		if p.client, err = n.client(ctx, secret); err != nil {
			return nil, err
		}
		if resumed, err := cached.resume(p); resumed != nil || err != nil {
			return resumed, err
		}
		return p, p.write(p.header())
	}}
	once.filled = func(log *io.SectionReader) error { return cached.keep(p, log) }
	return objects.Of(q.name, objects.Object{Name: q.name, Size: -1, Modified: r.Until, Open: once.open})
}

// CountSeries says how many series with a number in them a column's query gives. The Range must fit in one page.
func (n Network) CountSeries(ctx context.Context, r Range, secret Secret, column string) (count int, err error) {
	q, fault := n.querier(r)
	if fault != nil {
		return 0, fault
	}
	if q.client, err = n.client(ctx, secret); err != nil {
		return 0, err
	}
	first, end := r.steps()
	a, err := q.ask(ctx, column, first, end-1)
	if errors.Is(err, errPageTooLarge) {
		return 0, q.fault(column, "gives or reads too many series: select fewer, and make them one, as with sum(…)")
	} else if err != nil {
		return 0, err
	}
	for _, series := range a.Data.Result {
		if slices.ContainsFunc(series.Values, func(point [2]json.RawMessage) bool { return string(point[1]) != `"NaN"` }) {
			count++
		}
	}
	return count, nil
}

// A pager reads a Range as CSV, a page at a time. The bytes depend only on the samples,
// and time comes first in their order, so that a later Until only appends.
type pager struct {
	querier
	ctx     context.Context
	columns []string
	// These count in steps, the first two from the Unix epoch.
	next, end, steps int64
	// pages counts those that were read since steps last changed.
	pages  int
	unread bytes.Buffer
	// offset is the length of the log before unread, and recent has the steps with rows within the overlap of the last.
	offset int64
	recent []position
	// resumed is as in a keptLog.
	resumed int
}

// A moment is the place of a row.
type moment struct {
	milliseconds int64
	unit         string
}

func (p *pager) header() []string { return append(p.place("time", "unit"), p.columns...) }

func (p *pager) place(time, unit string) []string {
	if p.UnitLabel == "" {
		return []string{time}
	}
	return []string{time, unit}
}

func (p *pager) write(rows ...[]string) error { return csv.NewWriter(&p.unread).WriteAll(rows) }

func (p *pager) Read(b []byte) (int, error) {
	for p.unread.Len() == 0 {
		if p.next >= p.end {
			return 0, cmp.Or(p.checkAnswered(), io.EOF)
		}
		steps := min(p.steps, p.end-p.next)
		switch err := p.page(p.next, p.next+steps-1); {
		case steps > 1 && (errors.Is(err, errPageTooLarge) || errors.Is(err, errNotExecuted)):
			p.steps, p.pages = (steps+pageFactor-1)/pageFactor, 0
		case err != nil:
			return 0, err
		default:
			p.next += steps
			if p.pages++; p.pages == calmPages {
				p.steps, p.pages = min(pageFactor*p.steps, pageSteps), 0
			}
		}
	}
	n, err := p.unread.Read(b)
	p.offset += int64(n)
	return n, err
}

// page writes the rows from one step to another. A step without samples has no row.
func (p *pager) page(first, last int64) error {
	rows := map[moment][]float64{}
	for i, column := range p.columns {
		err := p.query(p.ctx, column, first, last, func(at moment, value float64) {
			if rows[at] == nil {
				rows[at] = slices.Repeat([]float64{math.NaN()}, len(p.columns))
			}
			rows[at][i] = value
		})
		if err != nil {
			return err
		}
		if len(rows) > maxPageRows {
			return errPageTooLarge
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(rows), func(a, b moment) int {
		return cmp.Or(cmp.Compare(a.milliseconds, b.milliseconds), cmp.Compare(a.unit, b.unit))
	}) {
		p.note(at.milliseconds / p.Step.Milliseconds())
		cells := p.place(time.UnixMilli(at.milliseconds).UTC().Format(time.RFC3339Nano), at.unit)
		for _, value := range rows[at] {
			cell := ""
			if !math.IsNaN(value) {
				cell = strconv.FormatFloat(value, 'g', -1, 64)
			}
			cells = append(cells, cell)
		}
		if err := p.write(cells); err != nil {
			return err
		}
	}
	return nil
}

func (p *pager) checkAnswered() error {
	for _, column := range p.columns {
		if len(p.series[column]) == 0 {
			err := p.fault(column, "has no samples from logs.since on: check the query, logs.since and logs.until, and Prometheus' retention")
			err.Empty = true
			return err
		}
	}
	return nil
}
