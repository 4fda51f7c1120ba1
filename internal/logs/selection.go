package logs

import "slices"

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
