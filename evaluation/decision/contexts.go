package decision

import (
	"fmt"
	"slices"
	"strings"
)

// A situation is all the rows that share their context, as one plan sees them.
type situation struct {
	context []string
	coverage
	// For a table: its choice here, its probabilities by the list of permitted actions, and the
	// actions that were logged.
	chosen *choice
	menus  map[string]*menu
	logged map[string]bool
}

// A menu is a table's probabilities under one list of permitted actions, and how many rows had it.
type menu struct {
	probabilities map[string]float64
	rows          float64
}

// situations finds each row's situation, and the plan's probability of its action.
type situations struct {
	columns []string
	// table is nil for a Scored plan, whose place in Row.Scores is side.
	table *chooser
	side  int

	byKey map[string]*situation
	list  []*situation
	pairs int
	key   []byte
}

func newSituations(plan Plan, side int, columns []string) *situations {
	s := &situations{columns: columns, side: side, byKey: map[string]*situation{}}
	if table, ok := plan.(Table); ok {
		s.table = newChooser(table, columns)
	}
	return s
}

// keyOf joins labels without allocating. It is valid until the next call.
func (s *situations) keyOf(labels []string) []byte {
	s.key = s.key[:0]
	for _, label := range labels {
		s.key = append(append(s.key, label...), 0)
	}
	return s.key
}

func (s *situations) of(r *Row) (*situation, error) {
	if len(r.Context) != len(s.columns) {
		return nil, &RowError{r.Line, FieldContext, fmt.Sprintf("has %d values for %d columns", len(r.Context), len(s.columns))}
	}
	if len(s.columns) == 0 && len(s.list) > 0 {
		return s.list[0], nil
	}
	if known := s.byKey[string(s.keyOf(r.Context))]; known != nil {
		return known, nil
	}
	if len(s.list) == MaxContexts {
		return nil, &RowError{r.Line, FieldContext, fmt.Sprintf("takes more than %d different values: name only columns of few values, and no identifiers", MaxContexts)}
	}
	key := string(s.key)
	added := &situation{context: strings.Split(key, "\x00")[:len(s.columns)]}
	if s.table != nil {
		if added.chosen = s.table.match(r.Context); added.chosen == nil {
			return nil, &RowError{r.Line, FieldContext, fmt.Sprintf("is %s, for which the table has no row: add one, or a default row without when", s.name(added))}
		}
		added.menus, added.logged = map[string]*menu{}, map[string]bool{}
	}
	s.byKey[key], s.list = added, append(s.list, added)
	return added, nil
}

func (s *situations) name(of *situation) string { return describe(s.columns, of.context) }

func describe(columns, values []string) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = fmt.Sprintf("%s=%.60s", column, values[i])
	}
	return strings.Join(parts, ", ")
}

// A reading is what a plan makes of one row.
type reading struct {
	probability float64
	situation   *situation
	menu        *menu
}

func (s *situations) read(r *Row) (reading, error) {
	in, err := s.of(r)
	if err != nil {
		return reading{}, err
	}
	if s.table == nil {
		score := r.Scores[s.side]
		if !(score >= 0 && score <= 1) {
			return reading{}, &RowError{r.Line, [...]Field{FieldPlanScore, FieldBaselineScore}[s.side], notAProbability(score)}
		}
		return reading{probability: score, situation: in}, nil
	}
	if r.Action == "" {
		return reading{}, &RowError{r.Line, FieldAction, "is empty, and the plan's table needs it"}
	}
	if len(r.Permitted) > 0 && !slices.Contains(r.Permitted, r.Action) {
		return reading{}, &RowError{r.Line, FieldAction, fmt.Sprintf("is %.60q, which the row does not permit", r.Action)}
	}
	m := in.menus[string(s.keyOf(r.Permitted))]
	if m == nil {
		probabilities, problem := s.table.probabilities(in.chosen, cloned(r.Permitted))
		if problem != "" {
			return reading{}, &RowError{r.Line, FieldPermitted, problem}
		}
		m = &menu{probabilities: probabilities}
		in.menus[string(s.key)], s.pairs = m, s.pairs+len(probabilities)
	}
	// A propensity above 0 shows that the logger takes the action, whatever becomes of the row.
	if !in.logged[r.Action] {
		in.logged[strings.Clone(r.Action)], s.pairs = true, s.pairs+1
	}
	if s.pairs > MaxPairs {
		return reading{}, &RowError{r.Line, FieldAction, fmt.Sprintf("makes more than %d pairs of a context and an action: score the plan's probability into the log instead", MaxPairs)}
	}
	return reading{probability: m.probabilities[r.Action], situation: in, menu: m}, nil
}

// cloned copies labels out of the log's buffers.
func cloned(labels []string) []string {
	copies := make([]string, len(labels))
	for i, label := range labels {
		copies[i] = strings.Clone(label)
	}
	return copies
}
