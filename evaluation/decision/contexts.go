package decision

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// A situation is all the rows that share their context, as one plan sees them.
type situation struct {
	context []string
	menus   []*menu
	// coverage is that of all the menus, once they are settled.
	coverage
	// For a table: its choice here, and the actions that were logged.
	chosen *choice
	logged []string
}

// A menu is a situation's rows with one list of permitted actions, and a table's probabilities under it.
// A Scored plan has one for each situation.
type menu struct {
	coverage
	in            *situation
	permitted     []string
	probabilities map[string]float64
}

// A novelty is a row that was the first with its menu, or with its action in its situation.
type novelty struct {
	line      int64
	menu      *menu
	action    string
	opensMenu bool
}

// A pair is an action that was logged in a situation.
type pair struct {
	in     *situation
	action string
}

// A reading is what a plan makes of some labels. Only a table has a probability.
type reading struct {
	probability float64
	menu        *menu
}

// situations finds each row's situation, and the plan's probability of its action.
type situations struct {
	columns []string
	// table is nil for a Scored plan, whose place in Row.Scores is side.
	table *chooser
	side  int

	list    []*situation
	overall coverage
	// novelties are all that it takes to find the same situations again, and to meet the limits at the same row.
	novelties []novelty
	pairs     int
	// bytes is about the memory of all the above, and indexBytes that of the rest.
	bytes, indexBytes int

	// These serve only until the situations are settled. known is by place in a block's labels.
	byKey  map[string]*situation
	menus  map[string]*menu
	logged map[pair]struct{}
	known  []reading
	labels Labels
	key    []byte
}

func newSituations(plan Plan, side int, columns []string) *situations {
	s := &situations{columns: slices.Clone(columns), side: side, byKey: map[string]*situation{}, menus: map[string]*menu{}, logged: map[pair]struct{}{}}
	if table, ok := plan.(Table); ok {
		s.table = newChooser(table, columns)
		s.bytes = s.table.bytes()
	}
	return s
}

// weigh appends the weights and menus of a block's first rows. With a fault it returns the row's place.
func (s *situations) weigh(b *Block, rows int, to *sideSteps) (int, error) {
	before := len(to.weights)
	to.weights = resized(to.weights, before+rows)
	weights, propensities := to.weights[before:], b.Propensities[:rows]
	sound, fault := s.readAll(b, weights, to)
	probabilities := weights
	if s.table == nil {
		probabilities = b.Scores[s.side]
	}
	for i, p := range probabilities[:sound] {
		if s.table == nil && !(p >= 0 && p <= 1) {
			return i, &RowError{b.Lines[i], [...]Field{FieldPlanScore, FieldBaselineScore}[s.side], notAProbability(p)}
		}
		weights[i] = p/propensities[i] + 0 // The sum turns −0 into 0.
	}
	return sound, fault
}

// readAll finds the menus of as many rows as there are probabilities to set.
func (s *situations) readAll(b *Block, probabilities []float64, to *sideSteps) (int, error) {
	if b.Relabelled {
		s.known = s.known[:0]
	}
	s.known = append(s.known, make([]reading, max(0, len(b.Labels)-len(s.known)))...)
	rows := len(probabilities)
	if len(b.Labelled) == 0 && rows > 0 {
		r, err := s.read(b.Lines[0], &Labels{})
		if to.only = r.menu; err != nil {
			return 0, err
		}
		return rows, nil
	}
	before := len(to.menus)
	to.menus = resized(to.menus, before+rows)
	menus, known := to.menus[before:], s.known[:len(b.Labels)]
	for i, at := range b.Labelled[:rows] {
		if at < 0 || int(at) >= len(known) {
			return i, errMisshapen
		}
		if known[at].menu == nil {
			var err error
			if known[at], err = s.read(b.Lines[i], &b.Labels[at]); err != nil {
				return i, err
			}
		}
		probabilities[i], menus[i] = known[at].probability, known[at].menu
	}
	if s.table == nil && len(s.columns) == 0 && rows > 0 {
		to.only, to.menus = menus[0], to.menus[:0]
	}
	return rows, nil
}

// extendKey adds labels to the key, which is valid until the next row.
func (s *situations) extendKey(labels []string) {
	for _, label := range labels {
		s.key = append(binary.AppendUvarint(s.key, uint64(len(label))), label...)
	}
}

func (s *situations) of(line int64, context []string) (*situation, error) {
	if len(context) != len(s.columns) {
		return nil, &RowError{line, FieldContext, fmt.Sprintf("has %d values for %d columns", len(context), len(s.columns))}
	}
	s.key = s.key[:0]
	s.extendKey(context)
	if known := s.byKey[string(s.key)]; known != nil {
		return known, nil
	}
	if len(s.list) == MaxContexts {
		return nil, &RowError{line, FieldContext, fmt.Sprintf("takes more than %d different values: name only columns of few values, and no identifiers", MaxContexts)}
	}
	added := &situation{context: cloned(context)}
	if s.table != nil {
		if added.chosen = s.table.match(context); added.chosen == nil {
			return nil, &RowError{line, FieldContext, fmt.Sprintf("is %s, for which the table has no row: add one, or a default row without when", describe(s.columns, context, quoted))}
		}
	}
	s.byKey[string(s.key)], s.list = added, append(s.list, added)
	s.bytes, s.indexBytes = s.bytes+situationBytes+textBytes(context), s.indexBytes+entryBytes+len(s.key)
	return added, nil
}

func (s *situations) read(line int64, whole *Labels) (reading, error) {
	l := &s.labels
	l.shorten(whole)
	in, err := s.of(line, l.Context)
	switch {
	case err != nil:
		return reading{}, err
	case s.table == nil:
		if len(in.menus) == 0 {
			in.menus = []*menu{{in: in}}
			s.note(novelty{line: line, menu: in.menus[0], opensMenu: true})
		}
		return reading{menu: in.menus[0]}, nil
	case l.Action == "":
		return reading{}, &RowError{line, FieldAction, "is empty, and the plan's table needs it"}
	case len(l.Permitted) > 0 && !slices.Contains(l.Permitted, l.Action):
		return reading{}, &RowError{line, FieldAction, fmt.Sprintf("is %s, which the row does not permit", quoted(l.Action))}
	}
	m, opened, err := s.menuOf(line, in, l.Permitted)
	if err != nil {
		return reading{}, err
	}
	// A propensity above 0 shows that the logger takes the action, whatever becomes of the row.
	if _, logged := s.logged[pair{in, l.Action}]; opened || !logged {
		action := strings.Clone(l.Action)
		s.note(novelty{line, m, action, opened})
		if !logged {
			s.logged[pair{in, action}], in.logged = struct{}{}, append(in.logged, action)
			s.pairs, s.indexBytes = s.pairs+1, s.indexBytes+entryBytes
		}
	}
	if s.pairs > MaxPairs {
		return reading{}, &RowError{line, FieldAction, fmt.Sprintf("makes more than %d pairs of a context and an action: score the plan's probability into the log instead", MaxPairs)}
	}
	return reading{m.probabilities[l.Action], m}, nil
}

func (s *situations) note(n novelty) {
	s.novelties, s.bytes = append(s.novelties, n), s.bytes+noveltyBytes+len(n.action)
	if n.opensMenu {
		s.bytes += menuBytes + textBytes(n.menu.permitted)
	}
}

// menuOf finds a table's menu in the situation that was found last, or opens it.
func (s *situations) menuOf(line int64, in *situation, permitted []string) (m *menu, opened bool, err error) {
	if len(in.menus) > 0 && slices.Equal(in.menus[0].permitted, permitted) {
		return in.menus[0], false, nil
	}
	start := len(s.key)
	s.extendKey(permitted)
	if m = s.menus[string(s.key)]; m != nil {
		return m, false, nil
	}
	m = &menu{in: in, permitted: cloned(permitted), probabilities: in.chosen.offers[string(s.key[start:])]}
	if m.probabilities == nil {
		var problem string
		if m.probabilities, problem = s.table.probabilities(in.chosen, m.permitted); problem != "" {
			return nil, false, &RowError{line, FieldPermitted, problem}
		}
		in.chosen.offers[string(s.key[start:])] = m.probabilities
		s.bytes += entryBytes + len(s.key[start:]) + mapBytes(m.probabilities)
	}
	if len(in.menus) > 0 {
		s.menus[string(s.key)], s.indexBytes = m, s.indexBytes+entryBytes+len(s.key)
	}
	in.menus, s.pairs = append(in.menus, m), s.pairs+len(m.probabilities)
	return m, true, nil
}

// settle adds up the menus, after the last row.
func (s *situations) settle() {
	for _, in := range s.list {
		for _, m := range in.menus {
			in.join(m.coverage)
		}
		s.overall.join(in.coverage)
	}
	s.byKey, s.menus, s.logged, s.known, s.labels, s.key, s.indexBytes = nil, nil, nil, nil, Labels{}, nil, 0
}

// cloned copies labels out of the log's buffers.
func cloned(labels []string) []string {
	copies := make([]string, len(labels))
	for i, label := range labels {
		copies[i] = strings.Clone(label)
	}
	return copies
}
