package logs

import (
	"math"
	"slices"
)

// A parser turns some rows of an object into a batch, and then others.
type parser struct {
	*layout
	numbers numberParser
	dates   dateParser
	// cells is the row being parsed, by place, and without spaces around its texts. Only those that are used are set.
	cells []cell

	// batch holds the rows above the first fault, which is err.
	batch batch
	tally tally
	err   error
}

// start empties the parser. It serves one layout all its life.
func (p *parser) start(l *layout) {
	if p.layout == nil {
		p.layout, p.cells = l, make([]cell, len(l.names))
	}
	p.batch.reset()
	p.numbers, p.tally = numberParser{wary: true}, tally{}
}

// room is the n rows after the batch's last, to be filled and then kept. What the log has no
// column for is never written again, so it costs nothing in a row, and no sink may change it.
func (p *parser) room(n int) batch {
	at := len(p.batch.rows)
	if at+n > cap(p.batch.rows) {
		p.reserve(max(at+n, 2*at))
	}
	b, width, texts := &p.batch, len(p.values), len(p.texts)
	return batch{rows: b.rows[at : at+n], values: b.values[at*width : (at+n)*width], texts: b.texts[at*texts : (at+n)*texts]}
}

// keep adds to the batch the first n rows of its room.
func (p *parser) keep(n int) {
	b := &p.batch
	b.rows = b.rows[:len(b.rows)+n]
	b.values = b.values[:len(b.rows)*len(p.values)]
	b.texts = b.texts[:len(b.rows)*len(p.texts)]
}

// reserve lets the batch hold this many rows in all.
func (p *parser) reserve(rows int) {
	if b := &p.batch; rows > cap(b.rows) {
		b.rows = append(make([]row, 0, rows), b.rows...)
		b.values = append(slices.Repeat([]float64{math.NaN()}, rows*len(p.values))[:0], b.values...)
		b.texts = append(make([]string, 0, rows*len(p.texts)), b.texts...)
	}
}
