package looplog

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/table"
)

// A boundaryRecorder is the stage that notes where each unit's rows begin and end, on their way to a filter.
type boundaryRecorder struct {
	filter    *filter
	unique    *deduplicator
	segmenter *segmenter
	partition Partition
}

func (rec *boundaryRecorder) Begin(s table.Shape) {
	rec.partition.Keys = logs.KeysOf(s)
	rec.filter.Begin(s)
}

func (rec *boundaryRecorder) Write(b table.Batch) error {
	for width := rec.filter.shape.Width; len(b.Rows) > 0; {
		first := &b.Rows[0]
		if all := rec.partition.Boundaries; len(all) == 0 || first.Unit != all[len(all)-1].Unit {
			if err := rec.close(); err != nil {
				return err
			}
			at := position{first.Time, first.Episode}
			rec.partition.Boundaries, rec.segmenter.opening = append(rec.partition.Boundaries, boundary{Unit: strings.Clone(first.Unit), First: at, Last: at}), opening{}
			rec.noteEpisode(first)
		}
		n := rec.note(b.Rows)
		if err := rec.filter.Write(table.Batch{Rows: b.Rows[:n], Values: b.Values[:n*width]}); err != nil {
			return err
		}
		b.Rows, b.Values = b.Rows[n:], b.Values[n*width:]
	}
	return nil
}

// note takes the rows of the last boundary's unit, and counts them.
func (rec *boundaryRecorder) note(rows []table.Row) int {
	end := &rec.partition.Boundaries[len(rec.partition.Boundaries)-1]
	for i := range rows {
		r := &rows[i]
		if r.Unit != end.Unit {
			return i
		}
		if r.Episode != end.Last.Episode {
			if rec.noteEpisode(r); !end.Placed {
				end.Filtered, end.FilteredAt = 0, nil
			}
		}
		switch end.Last = (position{r.Time, r.Episode}); {
		case end.Placed:
		case r.Presence != table.Filtered:
			end.Placed, end.Head = true, end.Last
		default:
			if end.Filtered++; len(end.FilteredAt) < 2 && !slices.Contains(end.FilteredAt, r.Time) {
				end.FilteredAt = append(end.FilteredAt, r.Time)
			}
		}
	}
	return len(rows)
}

func (rec *boundaryRecorder) noteEpisode(first *table.Row) {
	if rec.partition.Keys.Episode != "" {
		rec.partition.Episodes = append(rec.partition.Episodes, table.EpisodeKey(first.Unit, first.Episode))
	}
}

// close notes where the last boundary has left the stages.
func (rec *boundaryRecorder) close() error {
	if len(rec.partition.Boundaries) == 0 {
		return nil
	}
	err := rec.unique.flush()
	end, f, s := &rec.partition.Boundaries[len(rec.partition.Boundaries)-1], rec.filter, rec.segmenter
	end.Kept, end.Earliest, end.Since = f.kept, f.earliest, f.since
	end.Number, end.Opening, end.KeptEpisode = s.unit, s.opening, s.episode
	end.Tail, end.Start, end.Tick, end.Shift, end.Link = position{s.order.Last.Time, s.order.Last.Episode}, s.order.Start, s.tick, s.shift, s.link
	return err
}

// Finish leaves it to a MergeState to judge the whole log.
func (rec *boundaryRecorder) Finish(unplaced table.Skipped) (logs.Summary, error) {
	if err := rec.close(); err != nil {
		return logs.Summary{}, err
	}
	s := rec.segmenter.summary
	s.Skipped.Add(unplaced)
	s.Skipped.Duplicate += rec.unique.skipped
	return s, rec.segmenter.flush()
}

// boundaryBytes is about the memory of a boundary, besides its texts.
const boundaryBytes = 512

func (rec *boundaryRecorder) Bytes() int {
	return boundaryBytes*len(rec.partition.Boundaries) + 16*cap(rec.partition.Episodes) + rec.filter.Bytes()
}
