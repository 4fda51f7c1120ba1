package decision

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A record is a tally as plain data. Sightings are by side.
type record struct {
	Key       string
	Totals    totals
	Sightings [][]sighting
}

func (t *Tally) record() *record {
	r := &record{Key: t.key, Totals: t.sums}
	for _, side := range t.sums.Sides {
		r.Sightings = append(r.Sightings, side.situations.sightings())
	}
	return r
}

// Encode writes the tally with encoding/gob, for [DecodeTally]. The same tally gives the same sums back,
// bit for bit. They hold the log's contexts and actions, and not the problem.
func (t *Tally) Encode() ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(t.record())
	return out.Bytes(), err
}

// DecodeTally reads what [Tally.Encode] wrote for a problem with p's key, and returns it under p. Sums of
// another problem or version give [ErrOtherProblem], and those of the wrong shape another error. It cannot
// tell that a number was altered: where that may happen, keep a digest.
func DecodeTally(p Problem, encoded []byte) (*Tally, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	var r record
	in, t := bytes.NewReader(encoded), newTally(p, p.Key())
	err := gob.NewDecoder(in).Decode(&r)
	switch {
	case err != nil:
	case r.Key != t.key:
		return nil, ErrOtherProblem
	case in.Len() > 0:
		err = errors.New("other bytes follow them")
	default:
		if err = r.check(len(t.sums.Sides)); err == nil {
			err = t.absorb(&r)
		}
	}
	if err != nil {
		// The cause is not wrapped, or it might be taken for a fault in a row of the log.
		return nil, fmt.Errorf("the sums are damaged, so sum the log again: %s", err.Error())
	}
	t.settle()
	return t, nil
}

// mostCounted bounds a count, so that it is exact as a float and many can be added.
const mostCounted = 1 << 44

func isCount(n int) bool { return n >= 0 && n <= mostCounted }

func isWhole(v float64) bool { return v >= 0 && v <= mostCounted && v == math.Trunc(v) }

// check refuses a record that no log could have given.
func (r *record) check(sides int) error {
	t := &r.Totals
	if len(t.Sides) != sides || len(r.Sightings) != sides || slices.Contains(t.Sides, nil) {
		return errors.New("they are of another number of plans")
	}
	stages := len(t.Sides[0].Stages)
	lastStage, _ := stageOf(MaxSteps - 1)
	switch left := t.LeftOut; {
	case !isCount(t.Rows) || !isCount(t.Episodes) || !isCount(left.PendingRows) || !isCount(left.UnfinishedRows) || !isCount(left.UnfinishedEpisodes):
		return errors.New("a count is out of range")
	case stages > lastStage+1 || (stages == 0) != (t.Episodes == 0) || t.Rows < t.Episodes || (stages > 1) != (t.Rows > t.Episodes):
		return errors.New("their rows, episodes and steps disagree")
	case t.Episodes > 0 && !(t.PlanRoom.Begun && t.DifferenceRoom.Begun && t.Rewards.width() >= 0 && t.Length >= float64(t.Episodes)):
		return errors.New("they lack their rewards")
	case !t.Groups.holds(t.Episodes, stages, sides):
		return errors.New("their groups do not hold their episodes")
	}
	for i, side := range t.Sides {
		if len(side.Stages) != stages || !side.Histogram.holds(t.Rows) || !covers(r.Sightings[i], t.Rows) {
			return errors.New("their weights are not those of their rows")
		}
	}
	return nil
}

func (g *grouping) holds(episodes, stages, sides int) bool {
	byUnit := len(g.ByUnit) == unitGroups && len(g.Stretches) == 0
	byStretch := len(g.ByUnit) == 0 && len(g.Stretches) <= mostStretches && g.Unit >= 0 && g.Unit < unitGroups
	longest, width := 0, sides*stageTerms
	for _, sums := range slices.Concat(g.Stretches, g.ByUnit) {
		if len(sums) == 0 && byUnit {
			continue
		}
		terms := len(sums) - episodeTerms
		if terms <= 0 || terms%width != 0 || !isWhole(sums[episodeCount]) || sums[episodeCount] == 0 {
			return false
		}
		longest, episodes = max(longest, terms/width), episodes-int(sums[episodeCount])
	}
	return (byUnit || byStretch) && episodes == 0 && longest == stages
}

func (h histogram) holds(rows int) bool {
	return len(h) <= bins && h.total() == rows && !slices.ContainsFunc(h, func(b bin) bool { return !isCount(b.Count) || !(b.Largest >= 0) })
}

func covers(sightings []sighting, rows int) bool {
	left := float64(rows)
	for _, s := range sightings {
		if c := s.Coverage; !isWhole(c.Rows) || !(c.Weights >= 0 && c.Squares >= 0 && c.Propensities >= 0) || math.IsNaN(c.Forgone) {
			return false
		}
		left -= s.Coverage.Rows
	}
	return left == 0
}
