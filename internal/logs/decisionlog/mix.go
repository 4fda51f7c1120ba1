package decisionlog

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/policy"
)

// A column of few values has at most fewValues. Its mix has changed once changedShare of the rows, beyond chance, would have to take another.
const fewValues, changedShare = 32, 0.05

// A Mix counts the rows with each value, in each column of few values that nobody named.
type Mix struct {
	rows   float64
	counts map[string]map[string]float64
}

// Mix reads the log again, after a scan.
func (d *Log) Mix(ctx context.Context) (Mix, error) {
	var to mixCounter
	read, _, err := d.peekUnread(ctx, d.Reader, d.shape, func(columns []string, first int) table.Sink {
		to = mixCounter{Mix: Mix{counts: map[string]map[string]float64{}}, columns: columns, first: first}
		for _, column := range columns {
			to.counts[column] = map[string]float64{}
		}
		delete(to.counts, policy.MissingColumn) // It is an outcome.
		return &to
	})
	if !read {
		return Mix{}, err
	}
	return to.Mix, nil
}

// Changed lists the columns of both logs whose values come in other shares in the later one.
func (m Mix) Changed(later Mix) (columns []string) {
	for _, column := range slices.Sorted(maps.Keys(m.counts)) {
		before, after := m.counts[column], later.counts[column]
		var lost float64
		for value, rows := range before {
			lost += max(0, rows/m.rows-after[value]/later.rows)
		}
		if chance := math.Sqrt(float64(len(before)) * (1/m.rows + 1/later.rows)); after != nil && lost > changedShare+chance {
			columns = append(columns, column)
		}
	}
	return columns
}

// A mixCounter is the sink that fills a mix, whose columns are the texts from first on.
type mixCounter struct {
	Mix
	columns []string
	first   int
	shape   table.Shape
}

func (c *mixCounter) Begin(shape table.Shape) { c.shape = shape }

func (c *mixCounter) Write(b table.Batch) error {
	for i, r := range b.Rows {
		if r.Presence == table.Filtered {
			continue
		}
		c.rows++
		for at, text := range c.shape.Slice(b, i, i+1).Texts[c.first:] {
			if counts := c.counts[c.columns[at]]; counts != nil {
				if counts[strings.Clone(text[:min(len(text), sampleCellBytes)])]++; len(counts) > fewValues {
					delete(c.counts, c.columns[at])
				}
			}
		}
	}
	if len(c.counts) == 0 {
		return errSampled
	}
	return nil
}
