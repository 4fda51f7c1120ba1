package loop

import (
	"errors"
	"maps"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// A unit's sums may lie off their true place in time by one part in tickSlack of their part's span.
const tickSlack = 64

// A Tally is the sums of a log's first parts. Nothing changes it, so it may be shared.
type Tally struct {
	key    string
	totals *totals
	trails map[int]*trail
	// misled says that some part was summed with wrong guides.
	misled bool
}

// Bytes is about the memory that the tally takes.
func (t *Tally) Bytes() int {
	bytes := t.totals.ByTime.Bytes() + t.totals.ByCluster.Bytes() + t.totals.Stretches.Bytes()
	for _, trail := range t.trails {
		bytes += 200 + 8*(cap(trail.Rows)+cap(trail.Filters)+cap(trail.Start))
	}
	return bytes
}

func (t *Tally) summary(r *Recipe) (*summary, error) {
	if t.misled || t.key != r.Key() {
		return nil, errors.New("the sums are not those that were asked for")
	}
	z := t.totals.summary(r.recipe)
	for _, trail := range t.trails {
		z.longestRuns = longest(z.longestRuns, trail.Run)
	}
	return z, nil
}

// Join returns the tally of the parts before, which is nil if there are none, and of the next. A unit
// without a seam begins in that part. The tally takes over the part's tables, so a part is joined only once.
//
// If it returns guides, the part must be summed again with them. The tally then serves only to
// learn the guides of the parts after it.
func (r *Recipe) Join(before *Tally, next *Part, seams map[int]evaluation.Seam) (*Tally, []Guide, error) {
	t, part := &Tally{key: r.Key(), totals: newTotals(r.source.layout), trails: map[int]*trail{}}, next.content
	if before != nil {
		t.totals.join(before.totals, 0, 0, (*evaluation.Groups).Join)
		t.key, t.trails, t.misled = before.key, maps.Clone(before.trails), before.misled
	}
	// Without units, the episodes are the clusters, and each part numbers its own from 1.
	episodesBefore, clusters := t.totals.LastEpisode, 0
	for _, p := range part.Pieces {
		if seams[p.Unit].SameEpisode {
			episodesBefore--
		}
		if p.Unit == 0 {
			clusters = episodesBefore
		}
	}
	ticks, misled := part.ticks(seams)
	t.totals.join(part.Totals, ticks, clusters, (*evaluation.Groups).Take)

	z := newSummariser(r.source, r.ready(), t.totals)
	var guides []Guide
	for _, p := range part.Pieces {
		guide, inStep, err := t.follow(z, p, seams, clusters)
		if err != nil {
			z.finish()
			return nil, nil, err
		}
		guides, misled = append(guides, guide), misled || !inStep
	}
	z.finish()

	t.totals.LastEpisode, t.totals.Units = episodesBefore+part.Totals.LastEpisode, len(t.trails)
	if t.trails[0] != nil {
		t.totals.Units = 0
	}
	if before != nil && (t.totals.Units >= fewestClusters || t.totals.Units == 0 && t.totals.LastEpisode >= fewestClusters) {
		t.totals.Clustered = true
	}
	if t.misled = t.misled || misled; !misled {
		guides = nil
	}
	return t, guides, nil
}

// ticks is how far in time the part's sums are to be moved. They are misled if its units disagree.
func (p partContent) ticks(seams map[int]evaluation.Seam) (ticks int64, misled bool) {
	var moves []int64
	for _, piece := range p.Pieces {
		if piece.Summed {
			moves = append(moves, seams[piece.Unit].Ticks-piece.Ticks)
		}
	}
	if len(moves) == 0 {
		return 0, false
	}
	return slices.Min(moves), slices.Max(moves)-slices.Min(moves) > max(1, p.Span/tickSlack)
}

// follow sums a piece's lead, and reports whether the rest was cut into windows as it should have been.
func (t *Tally) follow(z *summariser, p piece, seams map[int]evaluation.Seam, episodesBefore int) (_ Guide, inStep bool, _ error) {
	seam, joined := seams[p.Unit]
	guide := Guide{Unit: p.Unit, Ticks: seam.Ticks}
	if last := t.trails[p.Unit]; last != nil {
		if z.resume(p.Unit, *last); last.Depth > 0 && seam.Link == evaluation.Continues && z.LastEpisode == 0 {
			guide.Step = last.Step
		}
	}
	for i, b := range p.Lead {
		if i == 0 && joined {
			b.Link = seam.Link
		}
		if b.Tick += seam.Ticks; b.Episode > 0 {
			b.Episode += episodesBefore
		}
		if err := z.take(b); err != nil {
			return guide, false, err
		}
	}
	end := z.leave()
	inStep = !p.Summed || len(p.Lead) == 0 || end.Step == p.LeadStep || z.LastEpisode > 0
	if p.Summed {
		behind := end.Step - p.LeadStep
		if end = p.End; !inStep && end.Depth == p.Rows {
			end.Step = (end.Step + behind + z.horizon) % z.horizon
		}
	}
	t.trails[p.Unit] = &end
	return guide, inStep, nil
}
