package logs

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// The places of an event's own fields, after those that the user names.
const (
	vwCost = iota
	vwProbability
	vwAction
	vwActions
	vwSkip
	vwDrop
	vwOutcomes
)

var vwFields = []jsonField{
	vwCost:        {name: "_label_cost"},
	vwProbability: {name: "_label_probability"},
	vwAction:      {name: "_label_Action", label: true},
	vwActions:     {name: "a", label: true},
	vwSkip:        {name: "_skipLearn"},
	vwDrop:        {name: "pdrop"},
	vwOutcomes:    {name: "_outcomes", label: true},
}

// vwColumns are made of the first of vwFields, in their order.
var vwColumns = []string{vwCost: "reward", vwProbability: "propensity", vwAction: "action", vwActions: "permitted", vwSkip: "learnable"}

func isVowpalWabbit(top []byte) bool {
	return isJSON(top) && bytes.Contains(top, []byte(`"_label_cost"`))
}

// A vwReader gives the events of a Vowpal Wabbit decision log, which is called dsjson.
type vwReader struct {
	in *input
	// used has the places of the fields that the user names, and own where each of vwFields is picked.
	used, own []int
	// drop is the probability with which events were left out of the log, as of dropLine.
	drop     float64
	dropLine int64
}

func readVowpalWabbit(ctx context.Context, in *input) error {
	j := jsonLines{in: in, sought: in.sought(), namespaces: true}
	defer j.copied.close()
	if err := j.survey(ctx, vwColumns); err != nil || j.names == nil {
		return err
	}
	names := slices.Concat(j.names, vwColumns)
	l, err := beginEvents(in, names)
	if err != nil {
		return err
	}
	fields := j.fields(l)
	r := vwReader{in: in, used: l.used[:len(fields)]}
	for _, own := range vwFields {
		place := slices.IndexFunc(fields, func(f jsonField) bool { return f.name == own.name })
		if place == absent {
			place, fields = len(fields), append(fields, own)
		}
		r.own = append(r.own, place)
	}
	return j.rows(ctx, l, fields, r.add, true)
}

// beginEvents also asks for what every event says: whether it counts, and which actions it had.
func beginEvents(in *input, names []string) (*layout, error) {
	s := &in.rows.wanted
	defer func(asked selection) { *s = asked }(*s)
	where := map[string][]string{}
	maps.Copy(where, s.where)
	where[vwColumns[vwSkip]] = []string{"true"}
	s.where, s.texts = where, slices.Clone(s.texts)
	if s.everyRow && s.texts[permittedAt].name == "" && slices.Contains(names, vwFields[vwActions].name) {
		s.texts[permittedAt].name = vwColumns[vwActions]
	}
	return in.begin(names)
}

func (r *vwReader) add(p *parser, line int64, picked []cell) error {
	field := func(i int) cell { return picked[r.own[i]] }
	if field(vwOutcomes) != (cell{}) {
		return r.fault(line, vwOutcomes, "marks a slate or a conditional bandit, and only events with one action can be evaluated")
	}
	skip, ok := vwNumber(field(vwSkip))
	if !ok {
		return r.fault(line, vwSkip, "is not true or false")
	}
	for i, place := range r.used {
		p.set(place, picked[i])
	}
	var derived [vwSkip + 1]cell
	for i := range derived {
		derived[i] = field(i)
	}
	// Vowpal Wabbit learns nothing from a decision that was never acted on, or from a line without one.
	learnable := skip == 0 && [3]cell{field(vwActions), field(vwAction), field(vwProbability)} != [3]cell{}
	if derived[vwSkip] = textCell(strconv.FormatBool(learnable)); !learnable {
		return parseEvent(p, line, derived[:])
	}
	if err := r.checkDrop(line, field(vwDrop)); err != nil {
		return err
	}
	if derived[vwCost] != (cell{}) {
		cost, ok := vwNumber(derived[vwCost])
		if !ok {
			return r.fault(line, vwCost, explainNumber(derived[vwCost].text, ""))
		}
		derived[vwCost] = numberCell(0 - cost) // Unlike -cost, never the negative zero.
	}
	return parseEvent(p, line, derived[:])
}

// parseEvent completes a row with its last cells, those of vwColumns.
func parseEvent(p *parser, line int64, derived []cell) error {
	for i, c := range derived {
		place := len(p.cells) - len(derived) + i
		if c.isNumber && p.isLabel(place) {
			c.text = spell(c.number)
		}
		p.set(place, c)
	}
	return p.parseRow(line)
}

// checkDrop accepts a log that was thinned evenly, which is still a fair sample.
func (r *vwReader) checkDrop(line int64, c cell) error {
	drop, ok := vwNumber(c)
	switch {
	case !ok || drop < 0 || drop >= 1:
		return r.fault(line, vwDrop, "is not a probability below 1")
	case r.dropLine == 0:
		r.drop, r.dropLine = drop, line
	case drop != r.drop:
		return r.fault(line, vwDrop, fmt.Sprintf("is %s, and %s in row %d, so the log is not an even sample of the decisions; "+
			"evaluate a file whose events all have one pdrop", quoteNumber(drop), quoteNumber(r.drop), r.dropLine))
	}
	return nil
}

// vwNumber takes an absent field for 0.
func vwNumber(c cell) (float64, bool) {
	switch c.text {
	case "":
		return c.number, true
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	return parseFinite(c.text)
}

func (r *vwReader) fault(line int64, field int, problem string) error {
	return &InputError{Source: r.in.name, Row: line, Column: vwFields[field].name, Problem: problem}
}
