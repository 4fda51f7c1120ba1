package loop

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const (
	// forgottenRows is how many rows it takes the slowest input filter to forget its start, to 1e-13.
	forgottenRows = 30_000
	// mostLeadValues bounds the rows that a part hands on unsummed.
	mostLeadValues = 8 << 20
)

// ErrManySeams says that a part has so many units that summing it apart saves nothing.
var ErrManySeams = errors.New("the part's units begin with more rows than can be handed on")

// A Part is the sums of some of a log's rows, made without the rows before them.
//
// A row's sums depend on the rows just before it: its lags, its episode's start, its inputs'
// filters. So a part hands on each unit's first rows, its lead, as they are, and sums the rest.
// Whoever joins it has the rows before, and sums the leads.
type Part struct{ content partContent }

type partContent struct {
	Totals *totals
	Pieces []piece
	// Span is the distance from the first tick to the last.
	Span int64
}

// A piece is one unit's rows in a part.
type piece struct {
	Guide
	Lead evaluation.Blocks
	// Rows counts the lead's too. Summed says that some rows followed the lead, which left
	// the cutter at LeadStep.
	Rows     int
	Summed   bool
	LeadStep int
	End      trail
}

// A Guide tells a part what no lead can show of one unit. Without one, both are taken to be 0.
type Guide struct {
	Unit int
	// Ticks is added to its ticks, and Step is where its first row lies in a window of the horizon.
	Ticks int64
	Step  int
}

// A parter cuts a summariser's rows into pieces.
type parter struct {
	*summariser
	midway bool
	guides map[int]Guide
	pieces []piece
	// lead is the length of the last piece's, and counted the cutter as it was before that.
	lead       int
	counted    cutter
	leadValues int
	low, high  int64
}

// Sum sums one part of a log. Unless midway is set, it is the first. The guides are those that
// [Recipe.Join] gave for it, if any.
func (r *Recipe) Sum(ctx context.Context, part evaluation.Log, midway bool, guides []Guide) (*Part, error) {
	onto := r.source.reserved()
	if midway {
		reserved := onto
		onto = newTotals(r.source.layout)
		onto.ByTime.Match(&reserved.ByTime)
		onto.Stretches.Match(&reserved.Stretches)
	}
	p := parter{summariser: newSummariser(r.source, r.ready(), onto), midway: midway, guides: map[int]Guide{}, low: math.MaxInt64, high: math.MinInt64}
	for _, g := range guides {
		p.guides[g.Unit] = g
	}
	err := p.sumAll(ctx, func() error {
		defer p.close()
		return part.Scan(ctx, p.cut)
	})
	if err != nil {
		return nil, err
	}
	return &Part{partContent{Totals: onto, Pieces: p.pieces, Span: max(p.low, p.high) - p.low}}, nil
}

func (p *parter) cut(b evaluation.Block) error {
	if len(p.pieces) == 0 || b.Unit != p.unit {
		p.close()
		p.open(b)
	}
	now, width := &p.pieces[len(p.pieces)-1], p.source.layout.width()
	rows := len(b.Values) / width
	if b.Link == evaluation.Starts && now.Rows > 0 {
		p.lead = min(p.lead, p.shortestLead()) // The filters start afresh.
	}
	led := max(0, min(rows, p.lead-now.Rows))
	now.Rows += rows
	lead, rest := b, b
	if lead.Values, rest.Values = b.Values[:led*width], b.Values[led*width:]; led > 0 {
		if p.leadValues += len(lead.Values); p.leadValues > mostLeadValues {
			return ErrManySeams
		}
		lead.Values = slices.Clone(lead.Values)
		now.Lead = append(now.Lead, lead)
		rest.Link, rest.Tick = evaluation.Continues, b.Tick+int64(led)
		lead.Tick += now.Ticks
		if err := p.take(lead); err != nil {
			return err
		}
	}
	if len(rest.Values) == 0 {
		return nil
	}
	if !now.Summed {
		now.Summed, now.LeadStep = true, p.cutter.step
		p.unmute()
	}
	rest.Tick += now.Ticks
	p.low, p.high = min(p.low, rest.Tick), max(p.high, rest.Tick+int64(rows-led))
	return p.take(rest)
}

// shortestLead gives every row after it its lags, and the start of its episode or window too.
func (p *parter) shortestLead() int { return maxLags + 1 + p.horizon }

func (p *parter) open(first evaluation.Block) {
	guide := p.guides[first.Unit]
	guide.Unit = first.Unit
	p.pieces, p.counted, p.muted, p.lead = append(p.pieces, piece{Guide: guide}), p.cutter, true, 0
	if p.cutter.resume = guide.Step; p.midway {
		p.lead = p.shortestLead()
		if p.source.layout.inputs > 0 {
			p.lead = forgottenRows
		}
	}
}

func (p *parter) unmute() {
	if p.muted {
		p.muted, p.cutter.begun, p.cutter.complete = false, p.counted.begun, p.counted.complete
	}
}

func (p *parter) close() {
	if len(p.pieces) == 0 {
		return
	}
	p.unmute()
	if last, end := &p.pieces[len(p.pieces)-1], p.leave(); last.Summed {
		last.End = end
	}
}

// GobEncode implements gob.GobEncoder.
func (p *Part) GobEncode() ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(&p.content)
	return out.Bytes(), err
}

// GobDecode implements gob.GobDecoder.
func (p *Part) GobDecode(encoded []byte) error {
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode(&p.content)
}
