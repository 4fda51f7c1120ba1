package logs

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/internal/logs/columnar"
)

// tileRows is how many rows are filled column by column, so that they stay in the nearest cache.
const tileRows = 128

// A stripe is some rows of a columnar format. A plain row is one that is kept and has all its
// cells, so that no rule applies: those are moved a column at a time. The others go through parseRow.
type stripe struct {
	parser
	firstLine int64
	rows      int
	// vectors has the columns that are used, by place.
	vectors []columnar.Vector
	// odd marks the rows that may not be plain.
	odd []bool
}

func (s *stripe) parse() error {
	s.room(s.rows)
	s.markOdd()
	for from := 0; from < s.rows; {
		tile := s.odd[from:min(from+tileRows, s.rows)]
		plain := slices.Index(tile, true)
		if plain < 0 {
			plain = len(tile)
		}
		if plain > 0 {
			s.movePlain(from, plain)
		} else if err := s.parseOdd(from); err != nil {
			return err
		}
		from += max(1, plain)
	}
	return nil
}

func (s *stripe) markOdd() {
	s.odd = append(s.odd[:0], make([]bool, s.rows)...)
	for _, v := range s.presentValues {
		s.markLacking(&s.vectors[v.place])
	}
	if s.time != absent {
		s.markLacking(&s.vectors[s.time])
	}
	if s.window != nil {
		for i, time := range s.vectors[s.time].Numbers {
			s.odd[i] = s.odd[i] || !s.window.holds(time)
		}
	}
	s.markUnless(s.unit, namesUnit)
	s.markUnless(s.episode, func(label string) bool { return label != "" })
	for i := range s.where {
		s.markUnless(s.where[i].place, s.where[i].admits)
	}
}

// markLacking marks the rows that have no finite number in a column, which are all if it has texts.
func (s *stripe) markLacking(v *columnar.Vector) {
	if v.Numbers != nil && v.Nulls == 0 && isFinite(floats.Sum(v.Numbers)) {
		return
	}
	for i := range s.odd {
		if v.Numbers == nil || v.Null[i] || !isFinite(v.Numbers[i]) {
			s.odd[i] = true
		}
	}
}

// markUnless marks the rows whose label fails a test. Neighbours mostly share theirs.
func (s *stripe) markUnless(place int, passes func(label string) bool) {
	if place == absent {
		return
	}
	texts, passed := s.vectors[place].Texts, false
	for i, text := range texts {
		if i == 0 || text != texts[i-1] {
			passed = passes(strings.TrimSpace(text))
		}
		if !passed {
			s.odd[i] = true
		}
	}
}

func (s *stripe) movePlain(from, n int) {
	at, line := s.room(n), s.lineBase+s.firstLine+int64(from)
	rows, values, texts := s.batch.rows[at:at+n], s.valuesAt(at), s.textsAt(at)
	for i := range rows {
		rows[i].line, rows[i].content = line+int64(i), whole
	}
	for _, v := range s.presentValues {
		scatter(values[v.slot:], s.vectors[v.place].Numbers[from:][:n], len(s.values))
	}
	for _, t := range s.presentTexts {
		for i, text := range s.vectors[t.place].Texts[from:][:n] {
			texts[i*len(s.texts)+t.slot] = Label(text)
		}
	}
	s.moveKeys(rows, from)
	s.keep(n)
	s.tally.hasMatch, s.tally.hasWhole = true, true
}

// scatter copies numbers to every stride-th place.
func scatter(to, numbers []float64, stride int) {
	for i, x := range numbers {
		to[i*stride] = x
	}
}

func (s *stripe) moveKeys(rows []row, from int) {
	if s.time != absent {
		for i, time := range s.vectors[s.time].Numbers[from:][:len(rows)] {
			rows[i].time = time
		}
	}
	if s.unit != absent {
		for i, text := range s.vectors[s.unit].Texts[from:][:len(rows)] {
			rows[i].unit = strings.TrimSpace(text)
		}
	}
	if s.episode != absent {
		texts, episode := s.vectors[s.episode].Texts[from:][:len(rows)], uint64(0)
		for i, text := range texts {
			if i == 0 || text != texts[i-1] {
				episode = episodeOf(strings.TrimSpace(text))
			}
			rows[i].episode = episode
		}
	}
}

func (s *stripe) parseOdd(i int) error {
	for _, place := range s.used {
		switch v := &s.vectors[place]; {
		case v.Null[i]:
			s.cells[place] = cell{}
		case v.Numbers != nil:
			s.cells[place] = numberCell(v.Numbers[i])
		default:
			s.set(place, textCell(v.Texts[i]))
		}
	}
	return s.parseRow(s.firstLine + int64(i))
}
