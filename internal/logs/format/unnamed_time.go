package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs/cells"
)

// PreviewRows is the most rows in a Preview.
const PreviewRows = 64

// A Preview is what a format can tell of a column before the rows are read.
type Preview struct {
	// Cells are the first, as texts.
	Cells []string
	// Zoneless says that the column's type is a timestamp without a zone.
	Zoneless bool
	// TimeOfDay says that its type is a time of day, which it gives as the seconds since midnight.
	TimeOfDay bool
}

// A timeColumn is one that is not read, and holds times.
type timeColumn struct {
	name   string
	trend  int
	varies bool
}

// unreadTimes names the columns that are not read and hold times. The best is the first that varies.
func (l *Layout) unreadTimes(preview func(column string) (Preview, error)) (found []string, best timeColumn, _ error) {
	for place, spelt := range l.Names {
		name := l.ColumnName(place)
		if name == "" || l.uses(place) || l.isAside(place) {
			continue
		}
		top, err := preview(spelt)
		if err != nil {
			return nil, best, err
		}
		if holds, trend := cells.HoldsTimes(name, top.Cells, l.dateOrder); holds {
			if found = append(found, name); !best.varies {
				best = timeColumn{name, trend, top.stretches() > 1}
			}
		}
	}
	return found, best, nil
}

// stretches counts the runs of equal cells.
func (p Preview) stretches() int { return len(slices.Compact(slices.Clone(p.Cells))) }

// checkUnnamedTime refuses a file without a time column if one that is not read holds times. Its rows would be taken
// to be in order and without gaps, and a log that is read backwards can pass a plan that is unstable.
func (l *Layout) checkUnnamedTime(preview func(column string) (Preview, error)) error {
	found, best, err := l.unreadTimes(preview)
	if len(found) == 0 {
		return err
	}
	what := "holds times, but the log has no time column, so its rows would be taken in the file's order"
	if best.trend < 0 {
		what = "may hold times that descend, but the log has no time column, so its rows would be read backwards"
	}
	return l.Fault(best.name, fmt.Sprintf("%s; set logs.columns.time: %s or, if the file's order is the true one, logs.columns.ignore: [%s]",
		what, cells.Quote(best.name), quoteSome(found)))
}

// previewTime learns from the time column's first cells whether they have a zone, and refuses those that are ambiguous.
func (l *Layout) previewTime(preview func(column string) (Preview, error)) error {
	top, err := preview(l.Names[l.time])
	if err != nil {
		return err
	}
	l.takeTimeType(top)
	return cmp.Or(l.checkHiddenTime(top, preview), l.checkCompactTime(top))
}

func (l *Layout) takeTimeType(top Preview) {
	l.zoneless = top.Zoneless && l.location != nil
	if top.TimeOfDay {
		l.timeUnit = "s"
	}
}

// checkHiddenTime refuses a column that is the time only by its name, if it could be a latency or the stamp of an export, and another holds times.
func (l *Layout) checkHiddenTime(top Preview, preview func(column string) (Preview, error)) error {
	const fewest = 3
	if l.timeNamed || l.date != Absent || len(top.Cells) < fewest {
		return nil
	}
	name, doubt := l.ColumnName(l.time), "does not change"
	if stretches := top.stretches(); stretches > 1 {
		if holds, _ := cells.HoldsTimes(name, top.Cells, l.dateOrder); holds || stretches < fewest {
			return nil
		}
		doubt = "does not seem to hold times"
	}
	_, best, err := l.unreadTimes(preview)
	if !best.varies {
		return err
	}
	return l.Fault(name, fmt.Sprintf("%s in the first rows, while column %s holds times; say which of the two orders the rows in logs.columns.time", doubt, cells.Quote(best.name)))
}

// checkCompactTime refuses numbers that could be dates without separators. Taken for Unix times, they would fall outside every window.
func (l *Layout) checkCompactTime(top Preview) error {
	if l.timeFormat != "" || l.timeUnit != "" || l.date != Absent {
		return nil
	}
	compact := cells.CompactFormat(top.Cells)
	if compact == "" {
		return nil
	}
	return l.Fault(l.ColumnName(l.time), fmt.Sprintf("holds numbers that could be dates without separators; if they are, set logs.timeFormat: %s "+
		"(a fraction of a second needs a point before it), and if not, give their unit in logs.timeUnit", cells.Quote(string(compact))))
}

// PreviewOf is the preview of a text format's cells.
func PreviewOf(texts []string) Preview {
	p := Preview{Cells: slices.Clone(texts)}
	for i, text := range texts {
		p.Cells[i] = strings.TrimSpace(text)
	}
	return p
}
