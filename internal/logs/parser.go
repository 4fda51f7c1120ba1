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
	// textBytes is about the memory of the lines that the batch was parsed from.
	textBytes int
}

// start empties the parser. It serves one layout all its life.
func (p *parser) start(l *layout) {
	if p.layout == nil {
		p.layout, p.cells = l, apart(make([]cell, len(l.names)))
	}
	p.batch.reset()
	p.numbers, p.tally = numberParser{wary: true}, tally{}
}

// room makes room for n rows after the batch's last, to be filled and then kept, and returns the first's index.
// What the log has no column for is never written again, so it costs nothing in a row, and no sink may change it.
func (p *parser) room(n int) int {
	at := len(p.batch.rows)
	if at+n > cap(p.batch.rows) {
		p.grow(n)
	}
	return at
}

func (p *parser) rowAt(at int) *row { return &p.batch.rows[:at+1][at] }

// valuesAt and textsAt start at a row, and go on to the end of the room.
func (p *parser) valuesAt(at int) []float64 {
	return p.batch.values[at*len(p.values) : cap(p.batch.values)]
}

func (p *parser) textsAt(at int) []string { return p.batch.texts[at*len(p.texts) : cap(p.batch.texts)] }

// keep adds to the batch the first n rows of its room.
func (p *parser) keep(n int) {
	b := &p.batch
	b.rows = b.rows[:len(b.rows)+n]
	b.values = b.values[:len(b.rows)*len(p.values)]
	b.texts = b.texts[:len(b.rows)*len(p.texts)]
}

func (p *parser) grow(n int) {
	b := &p.batch
	rows := len(b.rows) + max(n, len(b.rows)/2)
	b.rows = append(make([]row, 0, rows), b.rows...)
	b.values = append(slices.Repeat([]float64{math.NaN()}, rows*len(p.values))[:0], b.values...)
	b.texts = append(make([]string, 0, rows*len(p.texts)), b.texts...)
}
