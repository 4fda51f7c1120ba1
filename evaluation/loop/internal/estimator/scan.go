package estimator

import (
	"cmp"
	"context"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
	"github.com/plangate/plangate/internal/background"
)

// A scanner reads a log again, for the weighted methods. Its problem has no history.
type scanner struct {
	*model.Problem
	source  sums.Source
	summary *sums.Summary
}

const (
	// blocksUnderWay is the size of a pipeline of blocks.
	blocksUnderWay = 9
	// mostInBlock is the most transitions or episodes in a block.
	mostInBlock = 1024
)

// A block is rows as the log states them, and their sums. Only copying them is left to the goroutine
// that scans: whichever core sums them turns them into columns in scaled units.
type block struct {
	stated []float64
	// places has an entry for each transition or episode.
	places []origin
	// table is where the block's sums belong.
	table int
	sums  evaluation.Sums
}

// An origin is where a transition or an episode starts: in its block, and in the log.
type origin struct {
	at, unit int
	tick     int64
}

type pipeline = background.Pipeline[block]

// nextBlock submits the pipeline's block, and gives an empty one.
func nextBlock(p *pipeline) *block {
	_ = p.Submit() // Only the context can fail it, and that ends the scan too. Flush repeats the error.
	l := p.Job()
	l.stated, l.places = l.stated[:0], l.places[:0]
	return l
}

// sumBlocks sums on all cores the blocks that scan submits, and adds them up in order.
func sumBlocks(ctx context.Context, scan func(*pipeline) error, sum func(*linalg.Scratch, *block)) (evaluation.Sums, error) {
	var total evaluation.Sums
	p := background.NewPipeline(ctx, blocksUnderWay, background.Stages[block]{
		Parallel: func(l *block) error {
			if l.sums.Reset(); len(l.places) > 0 {
				scratch := linalg.BorrowScratch()
				defer scratch.Free()
				sum(scratch, l)
			}
			return nil
		},
		Collect: func(l *block) error {
			total.Add(1, l.sums)
			return nil
		},
	})
	defer p.Close()
	err := scan(p)
	return total, err
}

// eachTransition submits every transition, cut evenly into so many tables.
func (s *scanner) eachTransition(ctx context.Context, tables int, p *pipeline) error {
	l, width, all := p.Job(), s.source.Layout.Width(), s.summary.Transitions
	var seen, used, table, tableEnd int
	err := s.source.EachStated(ctx, func(r *sums.Row) {
		if r.Depth == 0 {
			l.stated = l.stated[:used] // A run of one row is written over.
		} else {
			if seen == tableEnd {
				table = min(seen*tables/all, tables-1)
				tableEnd = ((table+1)*all + tables - 1) / tables
			}
			if len(l.places) == mostInBlock || table != l.table {
				last := l.stated[len(l.stated)-width:]
				l = nextBlock(p)
				l.stated, l.table = append(l.stated, last...), table
			}
			l.places = append(l.places, origin{at: len(l.stated) - width})
			seen, used = seen+1, len(l.stated)+width
		}
		l.stated = append(l.stated, r.Values...)
	})
	if err != nil {
		return err
	}
	return cmp.Or(p.Submit(), p.Flush())
}

// A block has about episodeRows rows, but at least fewestInBlock episodes: each step is weighed over all of them at once.
const episodeRows, fewestInBlock = 4096, 8

// eachEpisode submits every complete episode or window. A block has one table, by the ticks at which they start.
func (s *scanner) eachEpisode(ctx context.Context, tableOf func(tick int64) int, p *pipeline) error {
	l, cut, size := p.Job(), sums.Segmenter{Horizon: s.Horizon}, s.Horizon*s.source.Layout.Width()
	most := min(max(episodeRows/s.Horizon/linalg.Lanes*linalg.Lanes, fewestInBlock), mostInBlock)
	var start origin
	err := s.source.EachStated(ctx, func(r *sums.Row) {
		step, ok := cut.Next(r)
		if !ok {
			return
		}
		if step == 0 {
			if table := tableOf(r.Tick); len(l.places) == most || table != l.table {
				l = nextBlock(p)
				l.table = table
			}
			// An episode that ended too soon is written over.
			start = origin{at: len(l.places) * size, unit: r.Unit, tick: r.Tick}
			l.stated = l.stated[:start.at]
		}
		if l.stated = append(l.stated, r.Values...); step == s.Horizon-1 {
			l.places = append(l.places, start)
		}
	})
	if err != nil {
		return err
	}
	return cmp.Or(p.Submit(), p.Flush())
}

// scaled is 1 and the first seen columns, in scaled units, so many steps after each of a block's places.
func (s *scanner) scaled(scratch *linalg.Scratch, l *block, step, columns int) linalg.Columns {
	out, stated := scratch.Columns(1+columns, len(l.places)), l.stated[step*s.source.Layout.Width():]
	linalg.FillOnes(out.Unpadded(0))
	for column := range columns {
		values, from := out.Unpadded(1 + column)[:len(l.places)], stated[s.summary.SeenAs(s.Layout).Column(column):]
		centre, perUnit := s.Scaler.Centre[column], 1/s.Scaler.Scale[column]
		for i := range l.places {
			values[i] = (from[l.places[i].at] - centre) * perUnit
		}
	}
	return out
}
