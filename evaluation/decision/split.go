package decision

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/balance"
	"github.com/plangate/plangate/evaluation/decision/internal/contexts"
	"github.com/plangate/plangate/evaluation/decision/internal/label"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

const (
	// mostMixed is the share of the rows that may lie in units with several actions, if units are to count as keeping theirs.
	mostMixed = 0.1
	// unitParts is the number of parts that units are hashed into by their names.
	unitParts = 4096
	// maxSplitUnits is the most units that are counted. Past it, a share of them that their names pick stands for all.
	maxSplitUnits = 100_000
)

// A Split gives the rows of a log that has no propensities those of the logger's table, and counts whether the
// logged shares of the actions bear that table out. It serves one scan, and then goes in [Problem.Split].
type Split struct {
	logger  *contexts.Table
	columns []string
	// strata are the rows with one context, and those under one entry of the table, by what they permit as well.
	strata map[string]*stratum
	// known is by place in a block's labels.
	known []draw
	// units has a unit's rows in each stratum and in all, for the keys up to greatest.
	units    map[uint64]*unitRows
	greatest uint64
	// actions are in the order of their classes, which places has.
	actions []string
	places  map[string]int
	// These count rows: those that name a unit and the others by time, and the first by unit too.
	namedRows, unnamedRows balance.Timeline
	byUnit                 balance.Division
	segments               *Segments
	uncounted              []string
}

// A stratum is some rows in which the table gives each action one probability.
type stratum struct {
	key           uint64
	columns       []string
	values        []string
	probabilities map[string]float64
	// rows counts, by action, those that name no unit.
	rows map[string]int
}

// A draw is what the table makes of a row's labels.
type draw struct {
	action     string
	propensity float64
	in         [2]*stratum
	drawn      *balance.Draw
}

// unitRows are those of one unit in a stratum or, if that is nil, in all.
type unitRows struct {
	in *stratum
	// action, drawn and at are those of the earliest, which is one draw whether the unit keeps it or not.
	action string
	drawn  *balance.Draw
	at     int64
	rows   float64
	mixed  bool
}

// NewSplit returns the split that a table states, for rows whose context has these columns.
func NewSplit(logger Table, context []string) (*Split, error) {
	if err := logger.validate("logger", Problem{Context: context}); err != nil {
		return nil, err
	}
	return &Split{
		logger: logger.table(context), columns: context, strata: map[string]*stratum{},
		units: map[uint64]*unitRows{}, greatest: math.MaxUint64, places: map[string]int{}, byUnit: balance.Division{},
	}, nil
}

// Fill sets a block's propensities, and counts its rows. An error is an [*evaluation.RowError].
func (s *Split) Fill(b *rowblock.Block) (err error) {
	if s.known, err = s.draws(s.known, b); err != nil {
		return err
	}
	b.Propensities = blank(b.Propensities, len(b.Lines))
	for i, at := range b.Labelled {
		b.Propensities[i] = s.known[at].propensity
		when := b.Lines[i]
		if len(b.Times) > 0 {
			when = b.Times[i]
		}
		s.count(&s.known[at], cell(b.Units, i), when)
	}
	return nil
}

// draws adds to the known ones those of a block's rows, by place in its labels.
func (s *Split) draws(known []draw, b *rowblock.Block) (_ []draw, err error) {
	if len(b.Labelled) != len(b.Lines) {
		return nil, rowblock.ErrMisshapen
	}
	if b.Relabelled {
		known = known[:0]
	}
	known = append(known, make([]draw, max(0, len(b.Labels)-len(known)))...)
	for i, at := range b.Labelled {
		if known[at].propensity == 0 {
			if known[at], err = s.draw(b.Lines[i], b.Labels[at]); err != nil {
				return nil, err
			}
		}
	}
	return known, nil
}

// Propensity is the table's for a row that [Split.Fill] has taken.
func (s *Split) Propensity(of rowblock.Labels) float64 {
	d, _ := s.draw(0, of)
	return d.propensity
}

func (s *Split) draw(line int64, of rowblock.Labels) (draw, error) {
	fault := func(field, problem string) (draw, error) {
		return draw{}, &evaluation.RowError{Line: line, Field: field, Problem: problem + ": name in loggerRef the table that made the log, or log the propensities"}
	}
	context, permitted := label.AppendShortened(nil, of.Context), label.AppendShortened(nil, of.Permitted)
	choice, ok := s.logger.Choose(context, permitted)
	if !ok {
		return fault(rowblock.FieldContext, "is one in which the logger's table chooses no action")
	}
	d := draw{action: strings.Clone(label.Shorten(of.Action))}
	if d.propensity = choice.Probabilities[d.action]; d.propensity == 0 {
		return fault(rowblock.FieldAction, fmt.Sprintf("is %s, which the logger's table never chooses there", label.Quote(of.Action)))
	}
	if len(s.strata) > 2*rowblock.MaxContexts {
		return fault(rowblock.FieldContext, fmt.Sprintf("takes more than %d different values, with the permitted actions", rowblock.MaxContexts))
	}
	d.drawn = s.classify(d.action, choice.Probabilities)
	entry := &stratum{probabilities: choice.Probabilities}
	for _, place := range choice.When {
		entry.columns, entry.values = append(entry.columns, s.columns[place]), append(entry.values, context[place])
	}
	if d.in[0] = s.stratum(entry, permitted); len(entry.columns) < len(s.columns) {
		d.in[1] = s.stratum(&stratum{columns: s.columns, values: context, probabilities: d.in[0].probabilities}, permitted)
	}
	return d, nil
}

// classify restates a draw by the classes of its actions.
func (s *Split) classify(taken string, probabilities map[string]float64) *balance.Draw {
	var d balance.Draw
	for _, action := range slices.Sorted(maps.Keys(probabilities)) {
		if _, seen := s.places[action]; !seen {
			s.places[action], s.actions = len(s.actions), append(s.actions, action)
		}
		d.Probabilities[s.places[action]%balance.Classes] += probabilities[action]
	}
	d.Class = s.places[taken] % balance.Classes
	return &d
}

// stratum finds the one like this, or adds it.
func (s *Split) stratum(like *stratum, permitted []string) *stratum {
	key := fmt.Sprintf("%q%q%q", like.columns, like.values, slices.Sorted(slices.Values(permitted)))
	if s.strata[key] == nil {
		like.key, like.rows, s.strata[key] = xxhash.Sum64String(key), map[string]int{}, like
	}
	return s.strata[key]
}

// count takes a row for a draw, and notes it for its unit, which may prove to be one draw with all its rows.
func (s *Split) count(d *draw, unit string, at int64) {
	if unit == "" {
		s.unnamedRows.Add(at, d.drawn)
		for _, in := range d.in {
			if in != nil {
				in.rows[d.action]++
			}
		}
		return
	}
	key := xxhash.Sum64String(unit)
	s.namedRows.Add(at, d.drawn)
	s.byUnit.Part(int64(key % unitParts)).Add(d.drawn)
	s.note(key, nil, d, at)
	for _, in := range d.in {
		if in != nil {
			s.note(key^in.key, in, d, at)
		}
	}
}

func (s *Split) note(key uint64, in *stratum, d *draw, at int64) {
	if key > s.greatest {
		return
	}
	u := s.units[key]
	if u == nil {
		u = &unitRows{in: in, action: d.action, drawn: d.drawn, at: at}
		if s.units[key] = u; len(s.units) > 2*maxSplitUnits {
			s.greatest /= 2
			maps.DeleteFunc(s.units, func(key uint64, _ *unitRows) bool { return key > s.greatest })
		}
	}
	u.rows++
	if u.mixed = u.mixed || d.action != u.action; at < u.at {
		u.action, u.drawn, u.at = d.action, d.drawn, at
	}
}

// unitsKeepActions reports whether there are units, and each is one draw. Otherwise each row is.
func (s *Split) unitsKeepActions() bool {
	var rows, mixed float64
	for _, u := range s.units {
		if u.in == nil {
			continue // Another entry of the table may give it another action.
		}
		if rows += u.rows; u.mixed {
			mixed += u.rows
		}
	}
	return mixed < mostMixed*rows
}

// wholeUnits has each unit's rows in all strata, in a fixed order.
func (s *Split) wholeUnits() (units []*unitRows) {
	for _, key := range slices.Sorted(maps.Keys(s.units)) {
		if u := s.units[key]; u.in == nil {
			units = append(units, u)
		}
	}
	return units
}

// firstDraws has each unit once, at the time of its first row.
func (s *Split) firstDraws() *balance.Timeline {
	var firsts balance.Timeline
	for _, u := range s.wholeUnits() {
		firsts.Add(u.at, u.drawn)
	}
	return &firsts
}

// counts has, for each stratum, the draws of each action.
func (s *Split) counts() map[*stratum]map[string]int {
	counts := map[*stratum]map[string]int{}
	for _, in := range s.strata {
		counts[in] = maps.Clone(in.rows)
	}
	for _, first := range s.units {
		if first.in != nil {
			counts[first.in][first.action]++
		}
	}
	return counts
}
