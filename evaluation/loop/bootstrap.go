package loop

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
)

const (
	defaultResamples  = 200
	defaultMaxRefused = 0.05
)

// A resampler draws the units with replacement, many times over, as they stream past.
// Each unit's count is binomial given those before it, so none need be remembered, and
// every resampler for one log gives the same draws.
type resampler struct {
	random      *rand.PCG
	unit, units int
	// counts is how often each draw took the present unit, and left how many it has yet to take.
	counts, left []float64
}

func newResampler(units, draws int) *resampler {
	r := &resampler{random: rand.NewPCG(1, 2), units: units, counts: make([]float64, draws), left: make([]float64, draws)}
	floats.AddConst(float64(units), r.left)
	return r
}

// at gives each draw's count of a unit, which must not precede the last one asked for.
func (r *resampler) at(unit int) []float64 {
	for ; r.unit < min(unit, r.units); r.unit++ {
		for draw, left := range r.left {
			r.counts[draw] = left
			if r.unit < r.units-1 && left > 0 {
				r.counts[draw] = distuv.Binomial{N: left, P: 1 / float64(r.units-r.unit), Src: r.random}.Rand()
			}
			r.left[draw] -= r.counts[draw]
		}
	}
	return r.counts
}

// bootstrap reads the errors of PDIS from resamples of the units. Each draw redoes all
// that the logs decided: the fitted plant and logger, the starts, τ and the certificate.
func (s *study) bootstrap(ctx context.Context, own [2]*weighted) (weighedPair, error) {
	draws := cmp.Or(s.problem.Resamples, defaultResamples)
	evidence, err := s.drawnEvidence(ctx, draws)
	if err != nil {
		return weighedPair{}, err
	}
	// The log itself is weighed in the same scan, as the last draw.
	weighed := append(make([]draw, draws), newDraw(own, s.horizon))
	onAllCores(draws, func(d int) {
		if ctx.Err() != nil {
			return
		}
		if sides, ok := s.redo(evidence[d]); ok {
			weighed[d] = newDraw(sides, s.horizon)
		}
	})
	if err := cmp.Or(ctx.Err(), s.weighDraws(ctx, weighed)); err != nil {
		return weighedPair{}, err
	}
	pair := pairOf(weighed[draws].sums[0], weighed[draws].sums[1])
	var plans, differences []float64
	for _, d := range weighed[:draws] {
		if d.accepted() {
			plan := d.sums[0].value() - d.sides[0].correction
			plans, differences = append(plans, plan), append(differences, plan-d.sums[1].value()+d.sides[1].correctionOrZero())
		}
	}
	// Resamples of few units spread too little, and their spread is itself uncertain.
	pair.freedom = float64(s.summary.units - 1)
	unbiased := math.Sqrt(float64(s.summary.units) / pair.freedom)
	pair.planError, pair.differenceError = unbiased*stat.StdDev(plans, nil), unbiased*stat.StdDev(differences, nil)
	if len(plans) < 2 {
		pair.planError, pair.differenceError = math.NaN(), math.NaN()
	}
	pair.bootstrap = &Bootstrap{Resamples: draws, Refused: draws - len(plans), Reading: Complete}
	switch refused := float64(pair.bootstrap.Refused); {
	case refused > *cmp.Or(s.problem.MaxRefused, new(defaultMaxRefused))*float64(draws):
		pair.bootstrap.Reading = Inconclusive
	case refused > 0:
		pair.bootstrap.Reading = Conditional
	}
	return pair, nil
}

// A draw is the plan and the baseline as one resample has them, with their sums. It is empty if it was refused.
type draw struct {
	sides [2]*weighted
	sums  [2]perDecision
}

func newDraw(sides [2]*weighted, horizon int) draw {
	var sums evaluation.Sums
	return draw{sides, [2]perDecision{perDecisionIn(&sums, 0, horizon), perDecisionIn(&sums, 1, horizon)}}
}

func (d draw) accepted() bool { return d.sides[0] != nil }

// weighDraws scans the log for the draws' sums. The last draw takes each unit once.
func (s *study) weighDraws(ctx context.Context, draws []draw) error {
	units, shared := newResampler(s.summary.units, len(draws)-1), borrowScratch()
	defer shared.giveBack()
	return s.loadEpisodes(ctx, func(int64) int { return 0 }, func(l *load) *load {
		if len(l.places) == 0 {
			return l.emptied()
		}
		defer shared.release(0)
		e, times := s.episodesOf(shared, l), shared.sheet(len(draws), len(l.places))
		copy(times.unpadded(len(draws)-1), ones)
		for i, start := range l.places {
			for d, count := range units.at(start.unit) {
				times.at(d)[i] = count
			}
		}
		onAllCores(len(draws), func(d int) {
			if !draws[d].accepted() {
				return
			}
			room := borrowScratch()
			defer room.giveBack()
			weights := room.sheet(s.horizon, len(l.places))
			for side, w := range draws[d].sides {
				e.weigh(room, weights, w, times.at(d))
				draws[d].sums[side].add(room, weights, e.costs, times.at(d))
			}
		})
		return l.emptied()
	})
}

// redo certifies the plan and the baseline on one draw.
func (t *task) redo(e evaluation.Sums) (sides [2]*weighted, ok bool) {
	if len(e.At(pooledGram)) == 0 || len(e.At(startGram(0))) == 0 {
		return sides, false
	}
	m := t.assumedModel(e)
	if m.refuse(t.plan) != nil {
		return sides, false
	}
	w := m.weighing(PDIS, int(e[startGram(0)][0]))
	sides = w.sides(func(_ int, plan actor) float64 { return w.leastError(plan) })
	for _, side := range sides {
		if side != nil && !side.pdisCertificate(side.smoothed).Certified() {
			return sides, false
		}
	}
	return sides, true
}

// drawnEvidence scans the log for each draw's evidence. The study must have no history.
func (s *study) drawnEvidence(ctx context.Context, draws int) ([]evaluation.Sums, error) {
	var (
		evidence = make([]evaluation.Sums, draws)
		units    = newResampler(s.summary.units, draws)
		cut, v   = cutter{horizon: s.horizon}, s.view()
		unit     int
		sums     evaluation.Sums
		y, start []float64
	)
	add := func(table int, vector []float64) {
		gram := sums.Table(table, len(vector)*len(vector))
		for i, x := range vector {
			floats.AddScaled(gram[i*len(vector):(i+1)*len(vector)], x, vector)
		}
	}
	endUnit := func() {
		for draw, count := range units.at(unit) {
			if count > 0 {
				evidence[draw].Add(count, sums)
			}
		}
		sums.Reset()
	}
	err := s.source.each(ctx, func(r *row) {
		if r.unit != unit {
			endUnit()
			unit = r.unit
		}
		if r.depth > 0 {
			y = append(y, r.values[:s.observed()]...)
			add(pooledGram, y)
		}
		y = v.present(y, r)
		step, ok := cut.next(r)
		if ok && step == 0 {
			start = v.present(start, r)
		}
		if ok && step == s.horizon-1 {
			add(startGram(0), start)
		}
	})
	endUnit()
	return evidence, err
}
