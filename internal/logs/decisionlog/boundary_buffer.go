package decisionlog

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/table"
)

const (
	// maxHeldRows bounds the rows of decisions that a partition hands on unsummed.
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

// A heldEpisode is the rows that one partition has of an episode which may lie in others too.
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

func (e *heldEpisode) key() uint64 { return table.EpisodeKey(e.Unit, e.Episode) }

// A boundaryBuffer is the stage that keeps from a decoder the episodes that may be cut: each unit's first and
// last, as far as there is room, and those that are known to be.
type boundaryBuffer struct {
	to   logs.Stage
	from PartitionParams

	shape table.Shape
	units map[string]bool
	// open has the last batch's last episode, which may go on. first says that it is its unit's first.
	open     table.Batch
	openRows int
	first    bool

	held     []heldEpisode
	heldRows int
	// passed has the keys of the other episodes.
	passed []uint64
}

func (buf *boundaryBuffer) Begin(s table.Shape) {
	buf.shape, buf.units, buf.first = s, map[string]bool{}, true
	buf.to.Begin(s)
}

func (buf *boundaryBuffer) Write(b table.Batch) error {
	if buf.shape.Episode == "" || len(b.Rows) == 0 {
		return buf.to.Write(b)
	}
	start := 0
	if len(buf.open.Rows) > 0 {
		start = endOf(&buf.open.Rows[0], b.Rows, 0)
		if buf.extend(buf.shape.Slice(b, 0, start)); start == len(b.Rows) {
			return buf.checkOpen()
		}
		if err := buf.close(b.Rows[start].Unit != buf.open.Rows[0].Unit); err != nil {
			return err
		}
	}
	// The episodes from passing up to start go on to the decoder together.
	for passing := start; ; {
		end := endOf(&b.Rows[start], b.Rows, start)
		if end == len(b.Rows) {
			buf.extend(buf.shape.Slice(b, start, end))
			return buf.to.Write(buf.shape.Slice(b, passing, start))
		}
		held, err := buf.hold(buf.shape.Slice(b, start, end), b.Rows[end].Unit != b.Rows[start].Unit)
		if held && err == nil {
			err, passing = buf.to.Write(buf.shape.Slice(b, passing, start)), end
		}
		if start = end; err != nil {
			return err
		}
	}
}

// endOf is the place of the first row, from some on, that is not of the given row's episode.
func endOf(of *table.Row, rows []table.Row, from int) int {
	for from < len(rows) && rows[from].Episode == of.Episode && rows[from].Unit == of.Unit {
		from++
	}
	return from
}

func (buf *boundaryBuffer) extend(b table.Batch) {
	// A text that is not copied would keep its whole line or page in memory.
	for _, r := range b.Rows {
		if len(buf.open.Rows) > 0 {
			r.Unit = buf.open.Rows[0].Unit
		} else {
			r.Unit = strings.Clone(r.Unit)
		}
		buf.open.Rows = append(buf.open.Rows, r)
	}
	buf.open.Values, buf.open.Texts = append(buf.open.Values, b.Values...), appendClones(buf.open.Texts, b.Texts)
	buf.openRows += countedRows(len(b.Rows), b.Texts)
}

func appendClones(to, texts []string) []string {
	for _, text := range texts {
		to = append(to, strings.Clone(text))
	}
	return to
}

// checkOpen bounds the open episode. One so long is too long to hold, and is passed on piecemeal.
func (buf *boundaryBuffer) checkOpen() error {
	last := len(buf.open.Rows) - 1
	if buf.openRows <= maxHeldRows {
		return nil
	}
	if _, cut := slices.BinarySearch(buf.from.Cut, table.EpisodeKey(buf.open.Rows[0].Unit, buf.open.Rows[0].Episode)); cut {
		return logs.ErrNotMergeable
	}
	err := buf.shape.InPieces(buf.shape.Slice(buf.open, 0, last), buf.to.Write)
	rest := buf.shape.Slice(buf.open, last, last+1)
	buf.open, buf.openRows, buf.heldRows = table.Batch{}, 0, maxHeldRows
	buf.extend(rest)
	return err
}

func (buf *boundaryBuffer) close(last bool) error {
	defer buf.open.Reset()
	buf.openRows = 0
	held, err := buf.hold(buf.open, last)
	if held || err != nil {
		return err
	}
	return buf.shape.InPieces(buf.open, buf.to.Write)
}

// hold takes one episode's rows, unless they are to be passed on.
func (buf *boundaryBuffer) hold(b table.Batch, last bool) (held bool, err error) {
	start, first := &b.Rows[0], buf.first
	if buf.first = last; first && buf.units[start.Unit] {
		return false, table.ErrUnordered
	} else if first {
		buf.units[strings.Clone(start.Unit)] = true
	}
	key := table.EpisodeKey(start.Unit, start.Episode)
	_, cut := slices.BinarySearch(buf.from.Cut, key)
	counted := countedRows(len(b.Rows), b.Texts)
	switch fits := buf.heldRows+counted <= maxHeldRows; {
	case cut && !fits:
		return false, logs.ErrNotMergeable
	case !cut && (!fits || !last && (!first || !buf.from.Midway)):
		buf.passed = append(buf.passed, key)
		return false, nil
	}
	e := heldEpisode{Unit: strings.Clone(start.Unit), Episode: start.Episode, Values: slices.Clone(b.Values), Texts: appendClones(nil, b.Texts)}
	for i, r := range b.Rows {
		if i > 0 && r.Time < b.Rows[i-1].Time {
			return false, table.ErrUnordered
		}
		object, line := buf.shape.Position(r.Line)
		e.Rows = append(e.Rows, heldRow{object, line, r.Time, r.Presence == table.Filtered})
	}
	buf.held, buf.heldRows = append(buf.held, e), buf.heldRows+counted
	return true, nil
}

func (buf *boundaryBuffer) Finish(unplaced table.Skipped) (logs.Summary, error) {
	if len(buf.open.Rows) > 0 {
		if err := buf.close(true); err != nil {
			return logs.Summary{}, err
		}
	}
	// The decoder cannot see that the rows of an episode which it was not given lie apart.
	slices.Sort(buf.passed)
	seen := map[uint64]bool{}
	for _, e := range buf.held {
		if _, passed := slices.BinarySearch(buf.passed, e.key()); passed || seen[e.key()] {
			return logs.Summary{}, table.ErrUnordered
		}
		seen[e.key()] = true
	}
	return buf.to.Finish(unplaced)
}

func (buf *boundaryBuffer) Bytes() int {
	const unitBytes = 512
	return heldRowBytes*(buf.heldRows+buf.openRows) + unitBytes*len(buf.units) + 16*cap(buf.passed) + buf.to.Bytes()
}
