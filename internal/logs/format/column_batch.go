package format

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/table"
)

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
	return (&columnBatch{Parser: p, firstLine: firstLine, rows: rows, vectors: p.withFolders(vectors, rows)}).parse()
}

// A columnBatch is some rows of a columnar format. A plain row is one that is kept and has all its
// cells, so that no rule applies: those are moved a column at a time. The others go through ParseRow.
type columnBatch struct {
	*Parser
	firstLine int64
	rows      int
	vectors   []Vector
}

func (b *columnBatch) parse() error {
	b.room(b.rows)
	b.markIrregular()
	for from := 0; from < b.rows; {
		plain := slices.Index(b.irregular[from:], true)
		if plain < 0 {
			plain = b.rows - from
		}
		if plain > 0 {
			b.movePlain(from, plain)
		} else if err := b.parseIrregular(from); err != nil {
			return err
		}
		from += max(1, plain)
	}
	return nil
}

func (b *columnBatch) markIrregular() {
	b.irregular = append(b.irregular[:0], make([]bool, b.rows)...)
	for _, v := range b.presentValues {
		b.markLacking(v.place)
	}
	if b.time != Absent {
		b.markLacking(b.time)
	}
	if b.window != nil {
		for i, time := range b.vectors[b.time].Numbers {
			b.irregular[i] = b.irregular[i] || !b.window.holds(time)
		}
	}
	if b.unit != Absent {
		b.trimUnits()
	}
	b.markUnless(b.episode, func(label string) bool { return label != "" })
	if b.dropsUnsettled {
		b.markUnless(b.plan, func(cell string) bool { return !isUnsettled(cell) })
	}
	if b.dropsOthers {
		b.markUnless(b.plan, b.mayBeLogger)
	}
	for _, f := range slices.Concat(b.where, b.match) {
		b.markUnless(f.place, f.admits)
	}
}

// markLacking marks the rows that have no finite reading in a column, which are all if it has texts.
func (b *columnBatch) markLacking(place int) {
	v, sentinels := &b.vectors[place], b.sentinelsAt(place)
	if sentinels == nil && v.Numbers != nil && v.Nulls == 0 && cells.IsFinite(floats.Sum(v.Numbers)) {
		return
	}
	for i := range b.irregular {
		if v.Numbers == nil || v.Null[i] || !cells.IsFinite(v.Numbers[i]) || sentinels.HasNumber(v.Numbers[i]) {
			b.irregular[i] = true
		}
	}
}

// trimUnits removes the spaces around the units, and marks the rows that name none. Among decisions, neighbours seldom share theirs.
func (b *columnBatch) trimUnits() {
	texts := b.vectors[b.unit].Texts
	for i, text := range texts {
		if texts[i] = strings.TrimSpace(text); !namesUnit(texts[i]) {
			b.irregular[i] = true
		}
	}
}

// markUnless marks the rows whose label fails a test. Neighbours mostly share theirs.
func (b *columnBatch) markUnless(place int, passes func(label string) bool) {
	if place == Absent {
		return
	}
	texts, passed := b.vectors[place].Texts, false
	for i, text := range texts {
		if i == 0 || text != texts[i-1] {
			passed = passes(strings.TrimSpace(text))
		}
		if !passed {
			b.irregular[i] = true
		}
	}
}

func (b *columnBatch) movePlain(from, n int) {
	at, line := b.room(n), b.lineBase+b.firstLine+int64(from)
	rows, values, texts := b.batch.Rows[at:at+n], b.valuesAt(at), b.textsAt(at)
	for i := range rows {
		rows[i].Line, rows[i].Presence = line+int64(i), table.Whole
	}
	for _, v := range b.presentValues {
		scatter(values[v.slot:], b.vectors[v.place].Numbers[from:][:n], len(b.values))
	}
	for _, t := range b.presentTexts {
		for i, text := range b.vectors[t.place].Texts[from:][:n] {
			texts[i*len(b.texts)+t.slot] = cells.Label(text)
		}
	}
	if b.plan != Absent {
		for _, text := range b.vectors[b.plan].Texts[from:][:n] {
			b.countPlan(strings.TrimSpace(text), true)
		}
	}
	b.moveKeys(rows, from)
	b.keep(n)
	b.stats.hasMatch, b.stats.HasWhole = true, true
}

// scatter copies numbers to every stride-th place.
func scatter(to, numbers []float64, stride int) {
	for i, x := range numbers {
		to[i*stride] = x
	}
}

func (b *columnBatch) moveKeys(rows []table.Row, from int) {
	if b.time != Absent {
		for i, time := range b.vectors[b.time].Numbers[from:][:len(rows)] {
			rows[i].Time = time
		}
	}
	if b.unit != Absent {
		for i, text := range b.vectors[b.unit].Texts[from:][:len(rows)] {
			rows[i].Unit = text
		}
	}
	if b.episode != Absent {
		texts, episode := b.vectors[b.episode].Texts[from:][:len(rows)], uint64(0)
		for i, text := range texts {
			if i == 0 || text != texts[i-1] {
				episode = table.EpisodeOf(strings.TrimSpace(text))
			}
			rows[i].Episode = episode
		}
	}
}

func (b *columnBatch) parseIrregular(i int) error {
	for _, place := range b.Used {
		b.setFrom(place, &b.vectors[place], i)
	}
	return b.ParseRow(b.firstLine + int64(i))
}

// setFrom puts a vector's cell in the row being parsed.
func (p *Parser) setFrom(place int, v *Vector, i int) {
	switch {
	case v.Null[i]:
		p.cells[place] = cells.Cell{}
	case v.Numbers != nil:
		p.cells[place] = cells.Number(v.Numbers[i])
	default:
		p.Set(place, cells.Text(v.Texts[i]))
	}
}
