package logs

import (
	"slices"
	"strings"
)

// begin takes the names of an object's columns, for a format whose cells have types.
func (in *input) begin(names []string) (*layout, error) {
	l, err := in.rows.locate(header{source: in.name, names: slices.Clone(names), rename: in.wanted.Rename})
	return &l, err
}

// set puts a cell in the row being parsed. A label must have its text.
func (p *parser) set(place int, c cell) {
	c.text = strings.TrimSpace(c.text)
	p.cells[place] = c
}

// skipUnfinished counts a last line that its writer has not finished.
func (in *input) skipUnfinished() {
	in.rows.all.skipped.Unfinished++
	in.rows.all.hasUnended = true
}
