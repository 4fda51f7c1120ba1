// Package csvlog writes the examples' logs.
package csvlog

import (
	"fmt"
	"slices"
	"strings"
)

// A Format says how a run is written.
type Format struct {
	// Columns names the values of a row. A column of times comes before them.
	Columns []string
	// Start is the first row's time, and Step the time between rows.
	Start, Step int64
	Decimals    int
}

// Text returns the CSV of rows that are given one after another.
func (f Format) Text(values []float64) []byte {
	text, time := fmt.Appendf(nil, "time,%s\n", strings.Join(f.Columns, ",")), f.Start
	for row := range slices.Chunk(values, len(f.Columns)) {
		text = fmt.Append(text, time)
		for _, value := range row {
			text = fmt.Appendf(text, ",%.*f", f.Decimals, value)
		}
		text, time = append(text, '\n'), time+f.Step
	}
	return text
}
