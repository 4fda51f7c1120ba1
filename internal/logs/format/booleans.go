package format

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A series is one of the selection's numbers or, in a long table, the readings of one sensor.
type series struct {
	slot   int
	sensor string
}

// A boolean is the first cell of a series that has a word such as false or off.
type boolean struct {
	series
	text string
	at   objects.InputError
}

// noteBoolean records the word at a place in the row being parsed.
func (p *Parser) noteBoolean(at cells.Position) {
	of := series{slot: slices.Index(p.values, at.Place)}
	if p.long {
		of.sensor = cells.Label(p.cells[p.texts[0]].Text)
	}
	if !hasBoolean(p.booleans, of) {
		of.sensor = strings.Clone(of.sensor)
		p.booleans = append(p.booleans, boolean{of, cells.Quote(p.cells[at.Place].Text), objects.InputError{Source: p.source, Row: at.Line, Column: p.ColumnName(at.Place)}})
	}
}

func hasBoolean(booleans []boolean, of series) bool {
	for i := range booleans {
		if booleans[i].series == of {
			return true
		}
	}
	return false
}

// A booleanCheck refuses a series that has both such words and numbers other than 0 and 1. A false there may
// well stand for a missing reading, and would pass for a reading of 0.
type booleanCheck struct {
	booleans []boolean
	// numbers has a value other than 0 and 1 for each series that has shown one.
	numbers map[series]float64
}

// add takes in a parser's rows.
func (c *booleanCheck) add(from *Parser) error {
	c.addBooleans(from.booleans)
	for _, v := range from.presentValues {
		c.noteNumbers(from, v.slot)
	}
	for _, b := range c.booleans {
		if number, mixed := c.numbers[b.series]; mixed {
			b.at.Problem = fmt.Sprintf("has %s among numbers such as %s; if it stands for a missing reading, list it in logs.missing, and if not, write it as a number",
				b.text, cells.QuoteNumber(number))
			return new(b.at)
		}
	}
	return nil
}

func (c *booleanCheck) addBooleans(more []boolean) {
	for _, b := range more {
		if !hasBoolean(c.booleans, b.series) {
			c.booleans = append(c.booleans, b)
		}
	}
}

func (c *booleanCheck) noteNumbers(from *Parser, slot int) {
	of, b := series{slot: slot}, &from.batch
	if _, known := c.numbers[of]; known {
		return
	}
	for i := range b.Rows {
		x := b.Values[i*len(from.values)+slot]
		if x*(x-1) == 0 || math.IsNaN(x) || b.Rows[i].Presence == table.Filtered {
			continue
		}
		if !from.long {
			c.numbers[of] = x
			return
		}
		of.sensor = b.Texts[i*len(from.texts)]
		if _, known := c.numbers[of]; !known {
			c.numbers[series{slot, strings.Clone(of.sensor)}] = x
		}
	}
}
