package logs

import (
	"cmp"
	"maps"
	"slices"
)

// A selection is what a table reads of each row, whatever the format.
type selection struct {
	numbers, texts []column
	// observed counts the first numbers, which a run's last row needs as well.
	observed int
	// time, unit and episode are empty for the columns with the usual names.
	time, unit, episode string
	where               map[string][]string
	// everyRow says that no row is left out for an empty cell: a number that it lacks is NaN.
	everyRow bool
	// timeless says that time is needed only to order episodes.
	timeless bool
	Options
}

// A column is one that a selection asks for. Without a name, it only holds a place.
type column struct {
	name string
	// An optional column may be missing, and a shared one may have another use too.
	optional, shared bool
	// advice says what to do if it is missing.
	advice string
}

// required lists the names that a header must have.
func (s selection) required() (names []string) {
	for _, c := range slices.Concat(s.numbers, s.texts) {
		if c.name != "" && !c.optional {
			names = append(names, c.name)
		}
	}
	return names
}

// sought lists, as the file would spell them, the names of all columns that might be read.
func (s selection) sought() (names []string) {
	all := slices.AppendSeq([]string{cmp.Or(s.time, "time"), cmp.Or(s.time, "timestamp"), cmp.Or(s.unit, "unit"), cmp.Or(s.episode, "episode")}, maps.Keys(s.where))
	for _, c := range slices.Concat(s.numbers, s.texts) {
		all = append(all, c.name)
	}
	for _, name := range all {
		if name != "" {
			names = append(names, cmp.Or(s.Rename[name], name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
