package estimator

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/certificate"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
	"github.com/plangate/plangate/internal/background"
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
func (s *scanner) bootstrap(ctx context.Context, own [2]*certificate.Side, draws int) (weighedPair, error) {
	evidence, err := s.drawnEvidence(ctx, draws)
	if err != nil {
		return weighedPair{}, err
	}
	// The log itself is weighed in the same scan, as the last draw.
	weighed := append(make([]draw, draws), newDraw(own, s.Horizon))
	onAllCores(draws, func(d int) {
		if ctx.Err() != nil {
			return
		}
		if sides, ok := own[0].Recertify(evidence[d]); ok {
			weighed[d] = newDraw(sides, s.Horizon)
		}
	})
	if err := cmp.Or(ctx.Err(), s.weighDraws(ctx, weighed)); err != nil {
		return weighedPair{}, err
	}
	pair := pairOf(weighed[draws].sums[0], weighed[draws].sums[1])
	var plans, differences []float64
	for _, d := range weighed[:draws] {
		if d.accepted() {
			plan := d.sums[0].value() - d.sides[0].Correction
			plans, differences = append(plans, plan), append(differences, plan-d.sums[1].value()+correctionOf(d.sides[1]))
		}
	}
	// Resamples of few units spread too little, and their spread is itself uncertain.
	pair.freedom = float64(s.summary.Units - 1)
	unbiased := math.Sqrt(float64(s.summary.Units) / pair.freedom)
	pair.planError, pair.differenceError = unbiased*stat.StdDev(plans, nil), unbiased*stat.StdDev(differences, nil)
	if len(plans) < 2 {
		pair.planError, pair.differenceError = math.NaN(), math.NaN()
	}
	pair.resamples, pair.refused = draws, draws-len(plans)
	return pair, nil
}

// A draw is the plan and the baseline as one resample has them, with their sums. It is empty if it was refused.
type draw struct {
	sides [2]*certificate.Side
	sums  [2]perDecision
}

func newDraw(sides [2]*certificate.Side, horizon int) draw {
	var sums evaluation.Sums
	return draw{sides, [2]perDecision{perDecisionIn(&sums, 0, horizon), perDecisionIn(&sums, 1, horizon)}}
}

func (d draw) accepted() bool { return d.sides[0] != nil }

// weighDraws scans the log for the draws' sums. The last draw takes each unit once.
func (s *scanner) weighDraws(ctx context.Context, draws []draw) error {
	units, shared := newResampler(s.summary.Units, len(draws)-1), linalg.BorrowScratch()
	defer shared.Free()
	// The resampler needs the units in order, so one block is weighed at a time, with its draws on all cores.
	p := background.NewPipeline(ctx, 1, background.Stages[block]{Collect: func(l *block) error {
		if len(l.places) == 0 {
			return nil
		}
		defer shared.Release(0)
		e, times := s.episodesOf(shared, l), shared.Columns(len(draws), len(l.places))
		linalg.FillOnes(times.Unpadded(len(draws) - 1))
		for i, start := range l.places {
			for d, count := range units.at(start.unit) {
				times.At(d)[i] = count
			}
		}
		onAllCores(len(draws), func(d int) {
			if !draws[d].accepted() {
				return
			}
			scratch := linalg.BorrowScratch()
			defer scratch.Free()
			weights := scratch.Columns(s.Horizon, len(l.places))
			for side, w := range draws[d].sides {
				e.weigh(scratch, weights, w, times.At(d))
				draws[d].sums[side].add(scratch, weights, e.costs, times.At(d))
			}
		})
		return nil
	}})
	defer p.Close()
	return s.eachEpisode(ctx, func(int64) int { return 0 }, p)
}

// drawnEvidence scans the log for each draw's evidence.
func (s *scanner) drawnEvidence(ctx context.Context, draws int) ([]evaluation.Sums, error) {
	var (
		evidence = make([]evaluation.Sums, draws)
		units    = newResampler(s.summary.Units, draws)
		cut, v   = sums.Segmenter{Horizon: s.Horizon}, s.summary.SeenAs(s.Layout)
		unit     int
		tables   evaluation.Sums
		y, start []float64
	)
	add := func(table int, vector []float64) {
		gram := tables.Table(table, len(vector)*len(vector))
		for i, x := range vector {
			floats.AddScaled(gram[i*len(vector):(i+1)*len(vector)], x, vector)
		}
	}
	endUnit := func() {
		for draw, count := range units.at(unit) {
			if count > 0 {
				evidence[draw].Add(count, tables)
			}
		}
		tables.Reset()
	}
	err := s.source.Each(ctx, func(r *sums.Row) {
		if r.Unit != unit {
			endUnit()
			unit = r.Unit
		}
		if r.Depth > 0 {
			y = append(y, r.Values[:s.Observed()]...)
			add(fit.PooledGram, y)
		}
		y = v.Present(y, r.Values)
		step, ok := cut.Next(r)
		if ok && step == 0 {
			start = v.Present(start, r.Values)
		}
		if ok && step == s.Horizon-1 {
			add(fit.StartGram(0), start)
		}
	})
	endUnit()
	return evidence, err
}

// onAllCores works on each index below count, in no order.
func onAllCores(count int, work func(i int)) {
	var next atomic.Int64
	var workers background.Group
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				work(i - 1)
			}
		})
	}
	workers.Wait()
}
