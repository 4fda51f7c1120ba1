package partial

import (
	"context"
	"maps"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
)

// A Boundary says how a unit's first block in one part of a log follows its last in the
// parts before, which that part's reader could not know.
type Boundary struct {
	Link evaluation.Link
	// SameEpisode says that the two blocks are of one episode.
	SameEpisode bool
	// Ticks is to be added to the unit's ticks in this part.
	Ticks int64
}

// A unit's sums may lie off their true place in time by one part in tickSlack of their part's span.
const tickSlack = 64

// A Total is the sums of a log's first parts. Nothing changes it, so it may be shared.
type Total struct {
	key     string
	totals  *sums.Totals
	carries map[int]*sums.Carry
	// misaligned says that some part was summed with wrong alignments.
	misaligned bool
}

// Bytes is about the memory that the total takes.
func (t *Total) Bytes() int {
	bytes := t.totals.Bytes()
	for _, carry := range t.carries {
		bytes += 200 + 8*(cap(carry.Rows)+cap(carry.Filters)+cap(carry.Start))
	}
	return bytes
}

// Join returns the total of the parts before, which is nil if there are none, and of the next. A unit
// without a boundary begins in that part. The total takes over the part's tables, so a part is joined only once.
//
// If it returns alignments, the part must be summed again with them. The total then serves only to
// learn the alignments of the parts after it.
func (s *SumSpec) Join(before *Total, next *Part, boundaries map[int]Boundary) (*Total, []Alignment, error) {
	t, part := &Total{key: s.Key(), totals: sums.NewTotals(s.spec.Source.Layout), carries: map[int]*sums.Carry{}}, next.content
	if before != nil {
		t.totals.Join(before.totals, 0, 0, (*evaluation.Groups).Join)
		t.key, t.carries, t.misaligned = before.key, maps.Clone(before.carries), before.misaligned
	}
	// Without units, the episodes are the clusters, and each part numbers its own from 1.
	episodesBefore, clusters := t.totals.LastEpisode, 0
	for _, u := range part.Units {
		if boundaries[u.Unit].SameEpisode {
			episodesBefore--
		}
		if u.Unit == 0 {
			clusters = episodesBefore
		}
	}
	ticks, misaligned := part.ticks(boundaries)
	t.totals.Join(part.Totals, ticks, clusters, (*evaluation.Groups).Take)

	var alignments []Alignment
	err := sums.AddRows(context.Background(), s.spec, t.totals, func(summariser *sums.Summariser) error {
		for _, u := range part.Units {
			alignment, inStep, err := t.follow(summariser, u, boundaries, clusters)
			if err != nil {
				return err
			}
			alignments, misaligned = append(alignments, alignment), misaligned || !inStep
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}

	t.totals.LastEpisode, t.totals.Units = episodesBefore+part.Totals.LastEpisode, len(t.carries)
	if t.carries[0] != nil {
		t.totals.Units = 0
	}
	if before != nil && (t.totals.Units >= sums.FewestClusters || t.totals.Units == 0 && t.totals.LastEpisode >= sums.FewestClusters) {
		t.totals.Clustered = true
	}
	if t.misaligned = t.misaligned || misaligned; !misaligned {
		alignments = nil
	}
	return t, alignments, nil
}

// ticks is how far in time the part's sums are to be moved. They are misaligned if its units disagree.
func (p partContent) ticks(boundaries map[int]Boundary) (ticks int64, misaligned bool) {
	var moves []int64
	for _, unit := range p.Units {
		if unit.Summed {
			moves = append(moves, boundaries[unit.Unit].Ticks-unit.Ticks)
		}
	}
	if len(moves) == 0 {
		return 0, false
	}
	return slices.Min(moves), slices.Max(moves)-slices.Min(moves) > max(1, p.Span/tickSlack)
}

// follow sums a unit's prefix, and reports whether the rest was cut into windows as it should have been.
func (t *Total) follow(s *sums.Summariser, u unitRows, boundaries map[int]Boundary, episodesBefore int) (_ Alignment, inStep bool, _ error) {
	boundary, joined := boundaries[u.Unit]
	alignment := Alignment{Unit: u.Unit, Ticks: boundary.Ticks}
	if last := t.carries[u.Unit]; last != nil {
		if s.Resume(u.Unit, *last); last.Depth > 0 && boundary.Link == evaluation.Continues && t.totals.LastEpisode == 0 {
			alignment.Step = last.Step
		}
	}
	for i, b := range u.Prefix {
		if i == 0 && joined {
			b.Link = boundary.Link
		}
		if b.Tick += boundary.Ticks; b.Episode > 0 {
			b.Episode += episodesBefore
		}
		if err := s.Take(b); err != nil {
			return alignment, false, err
		}
	}
	end := s.Leave()
	inStep = !u.Summed || len(u.Prefix) == 0 || end.Step == u.PrefixStep || t.totals.LastEpisode > 0
	if u.Summed {
		behind := end.Step - u.PrefixStep
		if end = u.End; !inStep && end.Depth == u.Rows {
			end.Step = (end.Step + behind + s.Horizon) % s.Horizon
		}
	}
	t.carries[u.Unit] = &end
	return alignment, inStep, nil
}
