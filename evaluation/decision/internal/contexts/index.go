package contexts

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/label"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

// An Index holds the contexts of a log for one plan.
type Index struct {
	// Columns names the values of a context, and Contexts are in the order of their first rows.
	Columns  []string
	Contexts []*Context
	// Actions are in the order of their first rows too. Only a table has any.
	Actions []*Action
	// Overall is the coverage of all contexts, once the index is finished.
	Overall Coverage

	// table is nil for a scored plan.
	table *Table
	// firstRows are all that it takes to build the index again, and to meet the limits at the same row.
	firstRows []firstRow
	pairs     int
	// bytes is about the memory of all the above.
	bytes int

	lookup
}

// A lookup is the part of an index that serves only until it is finished.
type lookup struct {
	byKey   map[string]*Context
	sets    map[string]*ActionSet
	logged  map[pair]struct{}
	actions map[string]*Action
	// probabilities are shared by the contexts that have one rule.
	probabilities map[restriction]map[string]float64
	// known is by place in a block's labels.
	known       []match
	labels      rowblock.Labels
	key         []byte
	lookupBytes int
}

// A pair is an action that was logged in a context.
type pair struct {
	in     *Context
	action string
}

// A restriction is a rule under one list of permitted actions.
type restriction struct {
	rule      *rule
	permitted string
}

// A match is what a plan makes of some labels. Only a table has a probability.
type match struct {
	probability float64
	Choice
}

// NewIndex returns an empty index for a table or, if that is nil, for a scored plan.
func NewIndex(table *Table, columns []string) *Index {
	x := &Index{Columns: columns, table: table, lookup: lookup{
		byKey: map[string]*Context{}, sets: map[string]*ActionSet{}, logged: map[pair]struct{}{}, actions: map[string]*Action{},
		probabilities: map[restriction]map[string]float64{},
	}}
	if table != nil {
		x.bytes = table.bytes()
	}
	return x
}

// Read sets a table's probabilities for the first rows of a block, and appends their action sets, as it does
// for a scored plan too. It returns the number of rows above the first faulty one, and that row's fault.
func (x *Index) Read(b *rowblock.Block, probabilities []float64, to *Weighed) (int, error) {
	if b.Relabelled {
		x.known = x.known[:0]
	}
	x.known = append(x.known, make([]match, max(0, len(b.Labels)-len(x.known)))...)
	rows := len(probabilities)
	if len(b.Labelled) == 0 && rows > 0 {
		r, err := x.read(b.Lines[0], &rowblock.Labels{})
		if to.Only = r.set; err != nil {
			return 0, err
		}
		return rows, nil
	}
	before := len(to.Choices)
	to.Choices = slices.Grow(to.Choices, rows)[:before+rows]
	choices, known := to.Choices[before:], x.known[:len(b.Labels)]
	for i, at := range b.Labelled[:rows] {
		if at < 0 || int(at) >= len(known) {
			return i, rowblock.ErrMisshapen
		}
		if known[at].set == nil {
			var err error
			if known[at], err = x.read(b.Lines[i], &b.Labels[at]); err != nil {
				return i, err
			}
		}
		probabilities[i], choices[i] = known[at].probability, known[at].Choice
	}
	if x.table == nil && len(x.Columns) == 0 && rows > 0 {
		to.Only, to.Choices = choices[0].set, to.Choices[:0]
	}
	return rows, nil
}

// extendKey adds labels to the key, which is valid until the next row.
func (x *Index) extendKey(labels []string) {
	for _, text := range labels {
		x.key = append(binary.AppendUvarint(x.key, uint64(len(text))), text...)
	}
}

func (x *Index) contextOf(line int64, context []string) (*Context, error) {
	if len(context) != len(x.Columns) {
		return nil, &evaluation.RowError{Line: line, Field: rowblock.FieldContext, Problem: fmt.Sprintf("has %d values for %d columns", len(context), len(x.Columns))}
	}
	x.key = x.key[:0]
	x.extendKey(context)
	if known := x.byKey[string(x.key)]; known != nil {
		return known, nil
	}
	if len(x.Contexts) == rowblock.MaxContexts {
		return nil, &evaluation.RowError{Line: line, Field: rowblock.FieldContext, Problem: fmt.Sprintf("takes more than %d different values: name only columns of few values, and no identifiers", rowblock.MaxContexts)}
	}
	added := &Context{Values: cloned(context)}
	if x.table != nil {
		if added.rule = x.table.match(context); added.rule == nil {
			return nil, &evaluation.RowError{Line: line, Field: rowblock.FieldContext, Problem: fmt.Sprintf("is %s, for which the table has no row: add one, or a default row without when", label.Describe(x.Columns, context, label.Quote))}
		}
	}
	x.byKey[string(x.key)], x.Contexts = added, append(x.Contexts, added)
	x.bytes, x.lookupBytes = x.bytes+contextBytes+textBytes(context), x.lookupBytes+entryBytes+len(x.key)
	return added, nil
}

func (x *Index) read(line int64, whole *rowblock.Labels) (match, error) {
	l := &x.labels
	l.Action = label.Shorten(whole.Action)
	l.Context, l.Permitted = label.AppendShortened(l.Context[:0], whole.Context), label.AppendShortened(l.Permitted[:0], whole.Permitted)
	in, err := x.contextOf(line, l.Context)
	switch {
	case err != nil:
		return match{}, err
	case x.table == nil:
		if len(in.ActionSets) == 0 {
			in.ActionSets = []*ActionSet{{in: in}}
			x.note(firstRow{line: line, set: in.ActionSets[0], opensSet: true})
		}
		return match{Choice: Choice{set: in.ActionSets[0]}}, nil
	case l.Action == "":
		return match{}, &evaluation.RowError{Line: line, Field: rowblock.FieldAction, Problem: "is empty, and the plan's table needs it"}
	case len(l.Permitted) > 0 && !slices.Contains(l.Permitted, l.Action):
		return match{}, &evaluation.RowError{Line: line, Field: rowblock.FieldAction, Problem: fmt.Sprintf("is %s, which the row does not permit", label.Quote(l.Action))}
	}
	set, opened, err := x.actionSetOf(line, in, l.Permitted)
	if err != nil {
		return match{}, err
	}
	// A propensity above 0 shows that the logger takes the action, whatever becomes of the row.
	if _, logged := x.logged[pair{in, l.Action}]; opened || !logged {
		action := strings.Clone(l.Action)
		x.note(firstRow{line, set, action, opened})
		if !logged {
			x.logged[pair{in, action}], in.Logged = struct{}{}, append(in.Logged, action)
			x.pairs, x.lookupBytes = x.pairs+1, x.lookupBytes+entryBytes
		}
	}
	if x.pairs > rowblock.MaxPairs {
		return match{}, &evaluation.RowError{Line: line, Field: rowblock.FieldAction, Problem: fmt.Sprintf("makes more than %d pairs of a context and an action: score the plan's probability into the log instead", rowblock.MaxPairs)}
	}
	return match{set.Probabilities[l.Action], Choice{set, x.actionOf(l.Action)}}, nil
}

func (x *Index) actionOf(name string) *Action {
	action := x.actions[name]
	if action == nil {
		action = &Action{Name: strings.Clone(name)}
		x.actions[action.Name], x.Actions = action, append(x.Actions, action)
		x.bytes, x.lookupBytes = x.bytes+actionBytes+len(name), x.lookupBytes+entryBytes
	}
	return action
}

func (x *Index) note(n firstRow) {
	x.firstRows, x.bytes = append(x.firstRows, n), x.bytes+firstRowBytes+len(n.action)
	if n.opensSet {
		x.bytes += actionSetBytes + textBytes(n.set.permitted)
	}
}

// actionSetOf finds a table's action set in the context that was found last, or opens it.
func (x *Index) actionSetOf(line int64, in *Context, permitted []string) (set *ActionSet, opened bool, err error) {
	if len(in.ActionSets) > 0 && slices.Equal(in.ActionSets[0].permitted, permitted) {
		return in.ActionSets[0], false, nil
	}
	start := len(x.key)
	x.extendKey(permitted)
	if set = x.sets[string(x.key)]; set != nil {
		return set, false, nil
	}
	shared := restriction{in.rule, string(x.key[start:])}
	set = &ActionSet{in: in, permitted: cloned(permitted), Probabilities: x.probabilities[shared]}
	if set.Probabilities == nil {
		var problem string
		if set.Probabilities, problem = x.table.probabilities(in.rule, set.permitted); problem != "" {
			return nil, false, &evaluation.RowError{Line: line, Field: rowblock.FieldPermitted, Problem: problem}
		}
		x.probabilities[shared] = set.Probabilities
		x.bytes += entryBytes + len(shared.permitted) + mapBytes(set.Probabilities)
	}
	if len(in.ActionSets) > 0 {
		x.sets[string(x.key)], x.lookupBytes = set, x.lookupBytes+entryBytes+len(x.key)
	}
	in.ActionSets, x.pairs = append(in.ActionSets, set), x.pairs+len(set.Probabilities)
	return set, true, nil
}

// Finish adds up the action sets, after the last row. The index never changes again.
func (x *Index) Finish() {
	for _, in := range x.Contexts {
		for _, set := range in.ActionSets {
			in.Join(set.Coverage)
		}
		x.Overall.Join(in.Coverage)
	}
	x.lookup = lookup{}
}

// cloned copies labels out of the log's buffers.
func cloned(labels []string) []string {
	copies := make([]string, len(labels))
	for i, text := range labels {
		copies[i] = strings.Clone(text)
	}
	return copies
}

// UnusedRow describes the conditions of the table's first row that applies to no context, if there is one.
func (x *Index) UnusedRow() (conditions string, ok bool) {
	if x.table == nil {
		return "", false
	}
	used := map[*rule]bool{}
	for _, c := range x.Contexts {
		used[c.rule] = true
	}
	for i, r := range x.table.rules {
		if !used[&x.table.rules[i]] && len(r.columns) > 0 {
			var names []string
			for _, column := range r.columns {
				names = append(names, x.Columns[column])
			}
			return label.Describe(names, r.values, label.Truncate), true
		}
	}
	return "", false
}
