package extsort

import (
	"strings"

	"github.com/plangate/plangate/internal/logs/table"
)

// A dictionary numbers texts, so that the records that are sorted have one size.
type dictionary struct {
	all     []string
	numbers map[string]int
	bytes   int
}

func (d *dictionary) number(text string) int {
	n, seen := d.numbers[text]
	if !seen {
		if d.numbers == nil {
			d.numbers = map[string]int{}
		}
		n, text = len(d.all), strings.Clone(text) // The original would keep its whole row in memory.
		d.all, d.numbers[text], d.bytes = append(d.all, text), n, d.bytes+table.MapEntryBytes+len(text)
	}
	return n
}
