package logs

import (
	"fmt"
	"slices"
)

// A layout says where in a file's rows the wanted cells are.
type layout struct {
	header
	// values and texts have the places of the selection's numbers and texts.
	values, texts []int
	observed      int
	everyRow      bool
	// time, unit and episode are absent in a log without them.
	time, unit, episode int
	where               []filter
	window              *window
	dateOrder           DateOrder
	ending              ending

	// used has every place that is read, and keys those of time, unit and episode, where the log has them.
	used, keys []int
	// presentValues and presentTexts leave out what is absent.
	presentValues, presentTexts []link
	// lineBase makes a line of the log of one of this object.
	lineBase int64
}

// A link joins a place in a file's row to a slot among the values or the texts of a batch's.
type link struct{ place, slot int }

func linksOf(places []int) (links []link) {
	for slot, place := range places {
		if place != absent {
			links = append(links, link{place, slot})
		}
	}
	return links
}

// locate finds the columns in the header.
func (h header) locate(s selection) (layout, error) {
	l := layout{header: h, observed: s.observed, everyRow: s.everyRow, window: s.window(), dateOrder: s.DateOrder, time: absent, unit: absent, episode: absent}
	if len(h.names) > maxColumns {
		return l, h.fault("", fmt.Sprintf("has %d columns, and the limit is %d", len(h.names), maxColumns))
	}
	l.values, l.texts = slices.Repeat([]int{absent}, len(s.numbers)), slices.Repeat([]int{absent}, len(s.texts))
	if err := l.place(s, false); err != nil {
		return l, err
	}
	keys := []struct {
		place *int
		named string
		usual []string
	}{
		{&l.time, s.time, []string{"time", "timestamp"}},
		{&l.unit, s.unit, []string{"unit"}},
		{&l.episode, s.episode, []string{"episode"}},
	}
	// Named columns go first, so that one called "unit" may be named as the episode.
	var err error
	for i, key := range keys {
		if renamed := slices.IndexFunc(key.usual, h.isRenamed); key.named == "" && renamed >= 0 {
			key.named = key.usual[renamed]
			keys[i] = key
		}
		if key.named != "" && err == nil {
			*key.place, err = l.claim(key.named)
		}
	}
	for _, key := range keys {
		if key.named == "" && err == nil {
			*key.place, err = l.guess(key.usual)
		}
	}
	if err == nil {
		err = l.place(s, true)
	}
	if err == nil {
		l.where, err = h.filters(s.where)
	}
	if err == nil && l.window != nil && l.time == absent {
		err = &InputError{Source: h.source, Row: h.line, Window: true, Problem: "has no time column, and logs.since and logs.until need one; name it in logs.columns.time"}
	}
	if s.timeless && l.episode == absent && l.window == nil {
		l.time = absent
	}
	l.index()
	return l, err
}

// index lists the places that each row is read from.
func (l *layout) index() {
	for place := range l.names {
		if l.uses(place) {
			l.used = append(l.used, place)
		}
	}
	l.keys = slices.DeleteFunc([]int{l.time, l.unit, l.episode}, func(place int) bool { return place == absent })
	l.used, l.keys, l.presentValues, l.presentTexts = apart(l.used), apart(l.keys), apart(linksOf(l.values)), apart(linksOf(l.texts))
}

// apart copies a list that is touched for each row to memory of its own. A small one would share a cache
// line with what another core writes, and slow both.
func apart[T int | link | cell](list []T) []T {
	const least = 64
	return append(make([]T, 0, len(list)+least), list...)
}

// place finds the selection's columns that are shared, or those that are not.
func (l *layout) place(s selection, shared bool) (err error) {
	for i, c := range slices.Concat(s.numbers, s.texts) {
		var place int
		switch {
		case c.name == "" || c.shared != shared || c.optional && !l.isRenamed(c.name) && len(l.places(c.name)) == 0:
			continue
		case c.advice != "" && len(l.places(c.name)) == 0:
			return l.fault(c.name, fmt.Sprintf("is missing (%s); %s", l.explainMissing(c.name), c.advice))
		case shared:
			place, err = l.find(c.name)
		case c.optional && !l.isRenamed(c.name):
			place, err = l.guess([]string{c.name})
		default:
			place, err = l.claim(c.name)
		}
		if err != nil {
			return err
		}
		if i < len(l.values) {
			l.values[i] = place
		} else {
			l.texts[i-len(l.values)] = place
		}
	}
	return nil
}

func (l *layout) uses(place int) bool {
	return place == l.time || slices.Contains(l.values, place) || l.isLabel(place)
}

// isLabel reports whether a column is read as text.
func (l *layout) isLabel(place int) bool {
	return place == l.unit || place == l.episode || slices.Contains(l.texts, place) ||
		slices.ContainsFunc(l.where, func(f filter) bool { return f.place == place })
}

// claim finds the one unused column of that name.
func (l *layout) claim(name string) (int, error) {
	place, err := l.find(name)
	if err == nil && l.uses(place) {
		return absent, l.fault(name, "is asked for twice; each state, input, action, reward, propensity, time, unit and episode needs its own column")
	}
	return place, err
}

// guess finds the unused column with one of the usual names, if there is one.
func (l *layout) guess(usual []string) (int, error) {
	var places []int
	for _, name := range usual {
		places = append(places, slices.DeleteFunc(l.places(name), l.uses)...)
	}
	switch len(places) {
	case 0:
		return absent, nil
	case 1:
		return places[0], nil
	default:
		return absent, l.fault("", fmt.Sprintf("both %s and %s could be the %s; remove one, or name it in logs.columns.%[3]s",
			quote(l.name(places[0])), quote(l.name(places[1])), usual[0]))
	}
}

func (l *layout) isFiltered() bool { return len(l.where) > 0 || l.window != nil }

func (l *layout) shape() shape {
	return shape{
		source: l.source, width: len(l.values), numbers: l.namesOf(l.values), texts: l.namesOf(l.texts),
		time: l.name(l.time), unit: l.name(l.unit), episode: l.name(l.episode), filtered: l.isFiltered(),
	}
}

func (l *layout) namesOf(places []int) (names []string) {
	for _, place := range places {
		names = append(names, l.name(place))
	}
	return names
}
