package extsort

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/table"
)

// A ranking is the sink that learns the order in which a log's runs are to be read:
// units by name, and a unit's episodes by start time, then by appearance.
type ranking struct {
	shape     table.Shape
	units     map[string]string
	unitBytes int
	index     map[runKey]int
	runs      []run
}

type runKey struct {
	unit    string
	episode uint64
}

type run struct {
	runKey
	// start is the time of its first kept row, and first that of any.
	start, first float64
}

func (k *ranking) Begin(s table.Shape) {
	*k = ranking{shape: s, units: map[string]string{}, index: map[runKey]int{}}
}

func (k *ranking) Write(b table.Batch) error {
	for _, r := range b.Rows {
		start := r.Time
		if r.Presence == table.Filtered {
			start = math.Inf(1)
		}
		if i, seen := k.index[runKey{r.Unit, r.Episode}]; seen {
			k.runs[i].start, k.runs[i].first = min(k.runs[i].start, start), min(k.runs[i].first, r.Time)
			continue
		}
		unit, seen := k.units[r.Unit]
		if !seen {
			unit = strings.Clone(r.Unit) // The original would keep its whole row in memory.
			k.units[unit], k.unitBytes = unit, k.unitBytes+table.MapEntryBytes+len(unit)
		}
		key := runKey{unit, r.Episode}
		k.index[key] = len(k.runs)
		k.runs = append(k.runs, run{key, start, r.Time})
		if err := k.shape.CheckCounts(r.Line, len(k.units), len(k.runs)); err != nil {
			return err
		}
	}
	return nil
}

// sort puts the runs in order. Shorter names go first, so that unit 9 precedes unit 10.
func (k *ranking) sort() {
	for i, r := range k.runs {
		if math.IsInf(r.start, 1) {
			k.runs[i].start = r.first // In a part, it may be the end of a run that has kept rows.
		}
	}
	slices.SortStableFunc(k.runs, func(a, b run) int {
		return cmp.Or(cmp.Compare(len(a.unit), len(b.unit)), cmp.Compare(a.unit, b.unit), cmp.Compare(a.start, b.start))
	})
	for i, r := range k.runs {
		k.index[r.runKey] = i
	}
}

// runBytes is about the memory of a run's place in a ranking.
const runBytes = 128

func (k *ranking) Bytes() int { return k.unitBytes + runBytes*len(k.runs) }
