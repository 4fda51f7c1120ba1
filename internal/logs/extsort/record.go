package extsort

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/plangate/plangate/internal/logs/table"
)

// A record is a row as it is sorted: eight bytes each for its run's rank, its time,
// its line, its content every value, and every text's number in a dictionary.
type record []byte

const (
	rankWord = iota
	timeWord
	lineWord
	contentWord
	valueWords
)

func recordBytes(s table.Shape) int { return 8 * (valueWords + s.Width + len(s.Texts)) }

func appendRecord(to []byte, rank int, r table.Row, values []float64) []byte {
	// Ranks and lines are far below 2^53, so a float64 holds them exactly.
	for _, words := range [...][]float64{{float64(rank), r.Time, float64(r.Line), float64(r.Presence)}, values} {
		for _, word := range words {
			to = binary.LittleEndian.AppendUint64(to, math.Float64bits(word))
		}
	}
	return to
}

func (r record) word(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(r[8*i:])) }

func (r record) compare(other record) int {
	for i := range contentWord {
		if order := cmp.Compare(r.word(i), other.word(i)); order != 0 {
			return order
		}
	}
	return 0
}

func (r record) appendTo(b *table.Batch, runs []run, width int, texts []string) {
	of := runs[int(r.word(rankWord))]
	b.Rows = append(b.Rows, table.Row{
		Line: int64(r.word(lineWord)), Time: r.word(timeWord), Unit: of.unit, Episode: of.episode, Presence: table.Presence(r.word(contentWord)),
	})
	for i := range width {
		b.Values = append(b.Values, r.word(valueWords+i))
	}
	for i := valueWords + width; i < len(r)/8; i++ {
		b.Texts = append(b.Texts, texts[int(r.word(i))])
	}
}
