package logs

import (
	"slices"
	"strings"
)

const (
	// maxHeldRows bounds the rows of decisions that a part hands on unsummed.
	maxHeldRows = 200_000
	// heldRowBytes is about the memory of one. Rows with longer texts count as several.
	heldRowBytes = 256
)

// countedRows is what some rows with these texts count towards maxHeldRows.
func countedRows(rows int, texts []string) int {
	bytes := 0
	for _, text := range texts {
		bytes += len(text)
	}
	return max(rows, bytes/heldRowBytes)
}

// A heldEpisode is the rows that one part has of an episode which may lie in others too.
type heldEpisode struct {
	Unit    string
	Episode uint64
	Rows    []heldRow
	Values  []float64
	Texts   []string
}

type heldRow struct {
	// Object has the row, at Line.
	Object   string
	Line     int64
	Time     float64
	Filtered bool
}

func (h *heldEpisode) key() uint64 { return episodeKey(h.Unit, h.Episode) }

// A holder is the drain that keeps from a decoder the episodes that may be cut: each unit's first and
// last, as far as there is room, and those that are known to be.
type holder struct {
	to   drain
	from DecisionBearings

	shape shape
	units map[string]bool
	// open has the last batch's last episode, which may go on. first says that it is its unit's first.
	open     batch
	openRows int
	first    bool

	held     []heldEpisode
	heldRows int
	// passed has the keys of the other episodes.
	passed []uint64
}

func (h *holder) begin(s shape) {
	h.shape, h.units, h.first = s, map[string]bool{}, true
	h.to.begin(s)
}

func (h *holder) take(b batch) error {
	if h.shape.episode == "" || len(b.rows) == 0 {
		return h.to.take(b)
	}
	start := 0
	if len(h.open.rows) > 0 {
		start = endOf(&h.open.rows[0], b.rows, 0)
		if h.extend(h.shape.slice(b, 0, start)); start == len(b.rows) {
			return h.checkOpen()
		}
		if err := h.close(b.rows[start].unit != h.open.rows[0].unit); err != nil {
			return err
		}
	}
	// The episodes from passing up to start go on to the decoder together.
	for passing := start; ; {
		end := endOf(&b.rows[start], b.rows, start)
		if end == len(b.rows) {
			h.extend(h.shape.slice(b, start, end))
			return h.to.take(h.shape.slice(b, passing, start))
		}
		held, err := h.hold(h.shape.slice(b, start, end), b.rows[end].unit != b.rows[start].unit)
		if held && err == nil {
			err, passing = h.to.take(h.shape.slice(b, passing, start)), end
		}
		if start = end; err != nil {
			return err
		}
	}
}

// endOf is the place of the first row, from some on, that is not of the given row's episode.
func endOf(of *row, rows []row, from int) int {
	for from < len(rows) && rows[from].episode == of.episode && rows[from].unit == of.unit {
		from++
	}
	return from
}

func (h *holder) extend(b batch) {
	// A text that is not copied would keep its whole line or page in memory.
	for _, r := range b.rows {
		if len(h.open.rows) > 0 {
			r.unit = h.open.rows[0].unit
		} else {
			r.unit = strings.Clone(r.unit)
		}
		h.open.rows = append(h.open.rows, r)
	}
	h.open.values, h.open.texts = append(h.open.values, b.values...), appendClones(h.open.texts, b.texts)
	h.openRows += countedRows(len(b.rows), b.texts)
}

func appendClones(to, texts []string) []string {
	for _, text := range texts {
		to = append(to, strings.Clone(text))
	}
	return to
}

// checkOpen bounds the open episode. One so long is too long to hold, and is passed on piecemeal.
func (h *holder) checkOpen() error {
	last := len(h.open.rows) - 1
	if h.openRows <= maxHeldRows {
		return nil
	}
	if _, cut := slices.BinarySearch(h.from.Cut, episodeKey(h.open.rows[0].unit, h.open.rows[0].episode)); cut {
		return ErrTangled
	}
	err := h.shape.inPieces(h.shape.slice(h.open, 0, last), h.to.take)
	rest := h.shape.slice(h.open, last, last+1)
	h.open, h.openRows, h.heldRows = batch{}, 0, maxHeldRows
	h.extend(rest)
	return err
}

func (h *holder) close(last bool) error {
	defer h.open.reset()
	h.openRows = 0
	held, err := h.hold(h.open, last)
	if held || err != nil {
		return err
	}
	return h.shape.inPieces(h.open, h.to.take)
}

// hold takes one episode's rows, unless they are to be passed on.
func (h *holder) hold(b batch, last bool) (held bool, err error) {
	start, first := &b.rows[0], h.first
	if h.first = last; first && h.units[start.unit] {
		return false, errUnordered
	} else if first {
		h.units[strings.Clone(start.unit)] = true
	}
	key := episodeKey(start.unit, start.episode)
	_, cut := slices.BinarySearch(h.from.Cut, key)
	counted := countedRows(len(b.rows), b.texts)
	switch fits := h.heldRows+counted <= maxHeldRows; {
	case cut && !fits:
		return false, ErrTangled
	case !cut && (!fits || !last && (!first || !h.from.Midway)):
		h.passed = append(h.passed, key)
		return false, nil
	}
	e := heldEpisode{Unit: strings.Clone(start.unit), Episode: start.episode, Values: slices.Clone(b.values), Texts: appendClones(nil, b.texts)}
	for i, r := range b.rows {
		if i > 0 && r.time < b.rows[i-1].time {
			return false, errUnordered
		}
		e.Rows = append(e.Rows, heldRow{h.shape.objects[r.line>>lineBits].Name, r.line & lineMask, r.time, r.content == filtered})
	}
	h.held, h.heldRows = append(h.held, e), h.heldRows+counted
	return true, nil
}

func (h *holder) finish(unplaced Skipped) (Summary, error) {
	if len(h.open.rows) > 0 {
		if err := h.close(true); err != nil {
			return Summary{}, err
		}
	}
	// The decoder cannot see that the rows of an episode which it was not given lie apart.
	slices.Sort(h.passed)
	seen := map[uint64]bool{}
	for _, e := range h.held {
		if _, passed := slices.BinarySearch(h.passed, e.key()); passed || seen[e.key()] {
			return Summary{}, errUnordered
		}
		seen[e.key()] = true
	}
	return h.to.finish(unplaced)
}
