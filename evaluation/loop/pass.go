package loop

import (
	"cmp"
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/background"
)

// A load is rows as the log states them, and their sums. Only copying them is left to the goroutine
// that scans: whichever core sums them turns them into columns in the frame.
type load struct {
	stated []float64
	// places has an entry for each transition or episode.
	places []origin
	// table is where the load's sums belong.
	table   int
	sums    evaluation.Sums
	summing background.Group
}

// An origin is where a transition or an episode starts: in its load, and in the log.
type origin struct {
	at, unit int
	tick     int64
}

func (l *load) emptied() *load {
	l.stated, l.places = l.stated[:0], l.places[:0]
	return l
}

// A handover takes a full load, and gives an empty one.
type handover func(*load) *load

// sumLoads sums on all cores the loads that scan hands over, and adds them up in order.
func sumLoads(scan func(handover) error, sum func(*scratch, *load)) (total evaluation.Sums, _ error) {
	var ring [ringSize]*load
	turn := 0
	next := func(full *load) *load {
		if len(full.places) > 0 {
			full.summing.Go(func() {
				room := borrowScratch()
				defer room.giveBack()
				sum(room, full)
			})
		}
		oldest := cmp.Or(ring[turn], new(load))
		ring[turn], turn = full, (turn+1)%len(ring)
		oldest.summing.Wait()
		total.Add(1, oldest.sums)
		oldest.sums.Reset()
		return oldest.emptied()
	}
	err := scan(next)
	for range ring {
		next(new(load))
	}
	return total, err
}

// loadTransitions hands over every transition, cut evenly into so many tables.
func (s *study) loadTransitions(ctx context.Context, tables int, next handover) error {
	l, width, all := new(load), s.source.layout.width(), s.summary.transitions
	var seen, used, table, tableEnd int
	err := s.source.eachStated(ctx, func(r *row) {
		if r.depth == 0 {
			l.stated = l.stated[:used] // A run of one row is written over.
		} else {
			if seen == tableEnd {
				table = min(seen*tables/all, tables-1)
				tableEnd = ((table+1)*all + tables - 1) / tables
			}
			if len(l.places) == chunkRows || table != l.table {
				last := l.stated[len(l.stated)-width:]
				l = next(l)
				l.stated, l.table = append(l.stated, last...), table
			}
			l.places = append(l.places, origin{at: len(l.stated) - width})
			seen, used = seen+1, len(l.stated)+width
		}
		l.stated = append(l.stated, r.values...)
	})
	next(l)
	return err
}

// A load has about episodeRows rows, but at least fewestLoaded episodes: each step is weighed over all of them at once.
const episodeRows, fewestLoaded = 4096, 8

// loadEpisodes hands over every complete episode or window. A load has one table, by the ticks at which they start.
func (s *study) loadEpisodes(ctx context.Context, tableOf func(tick int64) int, next handover) error {
	l, cut, size := new(load), cutter{horizon: s.horizon}, s.horizon*s.source.layout.width()
	most := min(max(episodeRows/s.horizon/lanes*lanes, fewestLoaded), chunkRows)
	var start origin
	err := s.source.eachStated(ctx, func(r *row) {
		step, ok := cut.next(r)
		if !ok {
			return
		}
		if step == 0 {
			if table := tableOf(r.tick); len(l.places) == most || table != l.table {
				l = next(l)
				l.table = table
			}
			// An episode that ended too soon is written over.
			start = origin{at: len(l.places) * size, unit: r.unit, tick: r.tick}
			l.stated = l.stated[:start.at]
		}
		if l.stated = append(l.stated, r.values...); step == s.horizon-1 {
			l.places = append(l.places, start)
		}
	})
	next(l)
	return err
}

// framed is 1 and the first seen columns, in the frame, so many steps after each of a load's places.
func (s *study) framed(room *scratch, l *load, step, columns int) sheet {
	out, stated := room.sheet(1+columns, len(l.places)), l.stated[step*s.source.layout.width():]
	copy(out.unpadded(0), ones)
	for column := range columns {
		values, from := out.unpadded(1 + column)[:len(l.places)], stated[s.view().column(column):]
		centre, perUnit := s.frame.centre[column], 1/s.frame.scale[column]
		for i := range l.places {
			values[i] = (from[l.places[i].at] - centre) * perUnit
		}
	}
	return out
}
