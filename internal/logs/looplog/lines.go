package looplog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/plangate/plangate/internal/logs/table"
)

// objectKey takes the place of an object's index in a block's lines. It comes from the name, so that a line means
// the same in every partition, and in sums that outlast a listing. Such a line needs all 63 bits.
func objectKey(name string) int { return int(xxhash.Sum64String(name) % table.MaxObjectIndex) }

// lineShifts has what to add to a table's line to make a block's, by the index of its object.
func lineShifts(objects []string) []int64 {
	shifts := make([]int64, len(objects))
	for i, name := range objects {
		shifts[i] = table.JoinLine(objectKey(name)-i, 0)
	}
	return shifts
}

// NameRows words some lines of the blocks of a log with these objects, as in "rows 3 and 7 of a.csv and row 2 of b.csv".
func NameRows(objects []string, lines []int64) string {
	rows, names := map[int][]string{}, map[int][]string{}
	for _, line := range slices.Compact(slices.Sorted(slices.Values(lines))) {
		key, row := table.SplitLine(line)
		rows[key] = append(rows[key], strconv.FormatInt(row, 10))
	}
	var keys []int
	for _, name := range objects {
		if key := objectKey(name); rows[key] != nil {
			if names[key] == nil {
				keys = append(keys, key)
			}
			names[key] = append(names[key], name)
		}
	}
	var places []string
	for _, key := range keys {
		noun := "rows"
		if len(rows[key]) == 1 {
			noun = "row"
		}
		// Two names may share a key.
		places = append(places, fmt.Sprintf("%s %s of %s", noun, listed(rows[key]), strings.Join(names[key], " or ")))
	}
	return listed(places)
}

func listed(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
