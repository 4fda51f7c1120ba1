package format

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
)

// tileRows is how many rows are filled column by column, so that they stay in the nearest cache.
const tileRows = 128

// A Vector is some rows of one column, as numbers or else as texts. A null is "" among the texts, and 0 among the numbers.
type Vector struct {
	Numbers []float64
	Texts   []string
	Null    []bool
	// Nulls counts the nulls.
	Nulls int
}

// ParseColumns adds so many rows of a columnar format. The vectors are by place, and only those that are used must be set.
func (p *Parser) ParseColumns(firstLine int64, rows int, vectors []Vector) error {
	return (&columnBatch{Parser: p, firstLine: firstLine, rows: rows, vectors: vectors}).parse()
}

// A columnBatch is some rows of a columnar format. A plain row is one that is kept and has all its
// cells, so that no rule applies: those are moved a column at a time. The others go through ParseRow.
type columnBatch struct {
	*Parser
	firstLine int64
	rows      int
	vectors   []Vector
}

func (s *columnBatch) parse() error {
	s.room(s.rows)
	s.markIrregular()
	for from := 0; from < s.rows; {
		tile := s.irregular[from:min(from+tileRows, s.rows)]
		plain := slices.Index(tile, true)
		if plain < 0 {
			plain = len(tile)
		}
		if plain > 0 {
			s.movePlain(from, plain)
		} else if err := s.parseIrregular(from); err != nil {
			return err
		}
		from += max(1, plain)
	}
	return nil
}

func (s *columnBatch) markIrregular() {
	s.irregular = append(s.irregular[:0], make([]bool, s.rows)...)
	for _, v := range s.presentValues {
		s.markLacking(&s.vectors[v.place])
	}
	if s.time != Absent {
		s.markLacking(&s.vectors[s.time])
	}
	if s.window != nil {
		for i, time := range s.vectors[s.time].Numbers {
			s.irregular[i] = s.irregular[i] || !s.window.holds(time)
		}
	}
	s.markUnless(s.unit, namesUnit)
	s.markUnless(s.episode, func(label string) bool { return label != "" })
	for i := range s.where {
		s.markUnless(s.where[i].place, s.where[i].admits)
	}
}

// markLacking marks the rows that have no finite number in a column, which are all if it has texts.
func (s *columnBatch) markLacking(v *Vector) {
	if v.Numbers != nil && v.Nulls == 0 && cells.IsFinite(floats.Sum(v.Numbers)) {
		return
	}
	for i := range s.irregular {
		if v.Numbers == nil || v.Null[i] || !cells.IsFinite(v.Numbers[i]) {
			s.irregular[i] = true
		}
	}
}

// markUnless marks the rows whose label fails a test. Neighbours mostly share theirs.
func (s *columnBatch) markUnless(place int, passes func(label string) bool) {
	if place == Absent {
		return
	}
	texts, passed := s.vectors[place].Texts, false
	for i, text := range texts {
		if i == 0 || text != texts[i-1] {
			passed = passes(strings.TrimSpace(text))
		}
		if !passed {
			s.irregular[i] = true
		}
	}
}

func (s *columnBatch) movePlain(from, n int) {
	at, line := s.room(n), s.lineBase+s.firstLine+int64(from)
	rows, values, texts := s.batch.Rows[at:at+n], s.valuesAt(at), s.textsAt(at)
	for i := range rows {
		rows[i].Line, rows[i].Presence = line+int64(i), table.Whole
	}
	for _, v := range s.presentValues {
		scatter(values[v.slot:], s.vectors[v.place].Numbers[from:][:n], len(s.values))
	}
	for _, t := range s.presentTexts {
		for i, text := range s.vectors[t.place].Texts[from:][:n] {
			texts[i*len(s.texts)+t.slot] = cells.Label(text)
		}
	}
	s.moveKeys(rows, from)
	s.keep(n)
	s.stats.hasMatch, s.stats.HasWhole = true, true
}

// scatter copies numbers to every stride-th place.
func scatter(to, numbers []float64, stride int) {
	for i, x := range numbers {
		to[i*stride] = x
	}
}

func (s *columnBatch) moveKeys(rows []table.Row, from int) {
	if s.time != Absent {
		for i, time := range s.vectors[s.time].Numbers[from:][:len(rows)] {
			rows[i].Time = time
		}
	}
	if s.unit != Absent {
		for i, text := range s.vectors[s.unit].Texts[from:][:len(rows)] {
			rows[i].Unit = strings.TrimSpace(text)
		}
	}
	if s.episode != Absent {
		texts, episode := s.vectors[s.episode].Texts[from:][:len(rows)], uint64(0)
		for i, text := range texts {
			if i == 0 || text != texts[i-1] {
				episode = table.EpisodeOf(strings.TrimSpace(text))
			}
			rows[i].Episode = episode
		}
	}
}

func (s *columnBatch) parseIrregular(i int) error {
	for _, place := range s.Used {
		switch v := &s.vectors[place]; {
		case v.Null[i]:
			s.cells[place] = cells.Cell{}
		case v.Numbers != nil:
			s.cells[place] = cells.Number(v.Numbers[i])
		default:
			s.Set(place, cells.Text(v.Texts[i]))
		}
	}
	return s.ParseRow(s.firstLine + int64(i))
}
