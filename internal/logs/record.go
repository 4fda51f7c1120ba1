package logs

import (
	"cmp"
	"encoding/binary"
	"math"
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

func recordBytes(s shape) int { return 8 * (valueWords + s.width + len(s.texts)) }

func appendRecord(to []byte, rank int, r row, values []float64) []byte {
	// Ranks and lines are far below 2^53, so a float64 holds them exactly.
	for _, words := range [...][]float64{{float64(rank), r.time, float64(r.line), float64(r.content)}, values} {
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

func (r record) appendTo(b *batch, runs []run, width int, texts []string) {
	of := runs[int(r.word(rankWord))]
	b.rows = append(b.rows, row{
		line: int64(r.word(lineWord)), time: r.word(timeWord), unit: of.unit, episode: of.episode, content: content(r.word(contentWord)),
	})
	for i := range width {
		b.values = append(b.values, r.word(valueWords+i))
	}
	for i := valueWords + width; i < len(r)/8; i++ {
		b.texts = append(b.texts, texts[int(r.word(i))])
	}
}
