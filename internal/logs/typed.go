package logs

import (
	"math"
	"slices"
	"strconv"
)

// begin takes the names of an object's columns, and returns the places of those that are
// read. The other cells of a row may be left empty. It may be called again if the columns change.
func (in *input) begin(names []string) (used []int, err error) {
	if err := in.flush(); err != nil {
		return nil, err
	}
	l, err := in.rows.locate(header{source: in.name, names: slices.Clone(names), rename: in.wanted.Rename})
	if err != nil {
		return nil, err
	}
	in.parser, in.texts = &parser{layout: l, numbers: numberParser{wary: true}}, make([]string, len(names))
	for place := range names {
		if l.uses(place) {
			used = append(used, place)
			in.parser.labels = append(in.parser.labels, l.isLabel(place))
		}
	}
	in.parser.used = used
	return used, nil
}

// add takes a row, with a cell for each name, and its number in the object from 1. The
// slice may be used again.
func (in *input) add(line int64, cells []cell) error {
	p := in.parser
	p.typed = cells
	for i, place := range p.used {
		switch c := cells[place]; {
		case c.kind == textKind:
			in.texts[place] = c.text
		case math.IsNaN(c.number):
			in.texts[place] = ""
		case p.labels[i] || math.IsInf(c.number, 0):
			in.texts[place] = strconv.FormatFloat(c.number, 'f', -1, 64)
		default:
			in.texts[place] = "0" // It only shows that the cell is not empty.
		}
	}
	p.err = p.parseRow(line, in.texts)
	if p.pending++; p.err != nil || p.pending == blockRows {
		return in.flush()
	}
	return nil
}

// skipUnfinished counts a last line that its writer has not finished.
func (in *input) skipUnfinished() {
	in.rows.all.skipped.Unfinished++
	in.rows.all.hasUnended = true
}

// flush hands on the rows that were added.
func (in *input) flush() error {
	p := in.parser
	if p == nil {
		return nil
	}
	err := in.rows.take(p)
	p.batch.reset()
	p.tally, p.pending = tally{}, 0
	return err
}

// number reads a cell that is not empty. A typed format's number does not go through text.
func (p *parser) number(text string, at spot) (float64, bool) {
	if p.typed == nil || p.typed[at.place].kind == textKind {
		return p.numbers.parse(text, at)
	}
	x := p.typed[at.place].number
	return x, !math.IsInf(x, 0)
}
