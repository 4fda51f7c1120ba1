package autoscaler

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/background"
)

// A model is a plant with its curve, and the baseline's replay on them.
type model struct {
	plant
	*curve
	// saturated marks the rows in which no number of pods would have changed a breach. It may be nil.
	saturated []bool
	baseline  tally
	// assumed is the share of the time that the baseline spends beyond the curve's limit, and the logger does not.
	assumed float64
}

// newModel fits its curve on the rows since any drift, but for those of a saturated dependency.
func (s *Study) newModel(p plant, saturated []bool) *model {
	m, chosen := &model{plant: p, saturated: saturated}, slices.Clone(s.seen)
	clear(chosen[:s.drift.first])
	for row, is := range saturated {
		chosen[row] = chosen[row] && !is
	}
	var replaying background.Group
	replaying.Go(func() { s.replay(s.baseline(), &m.plant, &s.scratch) })
	m.curve = s.fitCurve(&m.plant, chosen)
	replaying.Wait()
	m.baseline = s.tally(m, &s.scratch)
	if s.problem.Baseline != nil {
		s.replay(s.problem.Logger, &m.plant, &s.scratch)
		m.assumed = max(0, -s.further(s.tally(m, &s.scratch), m.baseline)[bins])
	}
	return m
}

// A tally has, for each group, a path's replicas summed over the rows, and its rows in each bin of the demand for each pod.
type tally struct {
	replicas []float64
	exposure [][]float64
	// few counts the rows with fewer pods than the log says anything of, and changed those in the aftermath of a change.
	few     float64
	changed [directions]float64
	started int
}

func (s *Study) tally(m *model, p *path) tally {
	t := tally{started: p.started, replicas: make([]float64, s.groups), exposure: make([][]float64, s.groups)}
	for g := range t.exposure {
		t.exposure[g] = make([]float64, bins+1)
	}
	m.along(p, func(row int, each float64) {
		if !s.seen[row] {
			return
		}
		if p.ready[row] < s.fewestPods {
			each, t.few = math.Inf(1), t.few+1
		}
		g := s.groupOf[row]
		if t.replicas[g] += p.replicas[row]; m.saturated == nil || !m.saturated[row] || !s.breached(row) {
			t.exposure[g][m.bin(each)]++
		}
	})
	if m.churn != [directions]churn{} {
		s.afterChanges(p.ready, func(_, direction int) { t.changed[direction]++ })
	}
	return t
}

// An outcome sets a plan against the baseline, in mean replicas and in shares of the time in breach.
type outcome struct {
	replicas, slo evaluation.Comparison
	// unsupported is the further share of the time that is counted as breached only because it lies beyond the curve's limit.
	// few is the part of it with too few pods.
	unsupported, few float64
}

// compare allows for the days that were logged, and for the error of the curve.
func (s *Study) compare(m *model, p *path) (o outcome) {
	plan := s.tally(m, p)
	o.replicas = s.comparison(plan, m.baseline, func(t tally, without int) float64 { return sumWithout(t.replicas, without) })
	// A saving that no day reverses is skewed away from 0, so its bound on that side is taken on the scale of logarithms.
	if d := &o.replicas.Difference; d.Value < 0 && slices.EqualFunc(plan.replicas, m.baseline.replicas, func(a, b float64) bool { return a <= b }) {
		d.Upper = d.Value * math.Exp((d.Upper-d.Value)/d.Value)
	}
	o.slo = s.comparison(plan, m.baseline, breachedBy(m.without))
	var less, more, credit float64
	if s.Indicator != nil {
		// The baseline's time beyond the limit may be no breach either, and is then none that the plan saves.
		further, unknown := s.further(plan, m.baseline), 1-m.without(none)[bins-1]
		o.unsupported, credit = max(0, further[bins]+m.assumed)*unknown, m.assumed*unknown
		o.few = (plan.few - m.baseline.few) / float64(s.count)
		less, more = m.unseenShifts(further)
	}
	d := &o.slo.Difference
	d.Lower, d.Upper = d.Value-floats.Norm([]float64{d.Value - d.Lower, s.luck(), less}, 2), d.Value+floats.Norm([]float64{d.Upper - d.Value, s.luck(), more}, 2)
	if s.Indicator != nil && d.Value > 0 {
		// The least chances allow for the curve's error themselves, so with them only the days are left to allow for.
		atLeast := s.comparison(plan, m.baseline, breachedBy(func(int) []float64 { return m.least })).Difference
		d.Lower = min(d.Value, max(d.Lower, atLeast.Lower-s.luck()-o.slo.Baseline))
	}
	churned := s.churned(m, plan)
	d.Value, d.Lower, d.Upper = d.Value+churned.Value, d.Lower+churned.Lower, d.Upper+churned.Upper+credit
	o.slo.Plan = o.slo.Plan.Moved(churned.Value)
	return o
}

// breachedBy totals a tally's rows in breach, by a curve that may depend on the group that is left out.
func breachedBy(chance func(without int) []float64) func(tally, int) float64 {
	return func(t tally, without int) (breached float64) {
		for g, exposure := range t.exposure {
			if g != without {
				breached += floats.Dot(exposure, chance(without))
			}
		}
		return breached
	}
}

// further is the share of the time that one tally has in each bin, less another's.
func (s *Study) further(t, other tally) []float64 {
	further := make([]float64, bins+1)
	for g := range s.groups {
		floats.AddScaled(further, 1/float64(s.count), t.exposure[g])
		floats.AddScaled(further, -1/float64(s.count), other.exposure[g])
	}
	return further
}

// luck is the share of the time of a short breach, which chance alone moves into the log's days or out of them.
func (s *Study) luck() float64 { return 2 * float64(s.rowsIn(independentAfter)) / float64(s.count) }

// comparison is that of a total for each row.
func (s *Study) comparison(plan, baseline tally, total func(t tally, without int) float64) evaluation.Comparison {
	mean := func(t tally, without int) float64 { return total(t, without) / sumWithout(s.rowsOf, without) }
	return evaluation.Comparison{
		Plan:       evaluation.Around(jackknife(s.groups, s.level, func(g int) float64 { return mean(plan, g) })),
		Baseline:   mean(baseline, none),
		Difference: evaluation.Around(jackknife(s.groups, s.level, func(g int) float64 { return mean(plan, g) - mean(baseline, g) })),
		Freedom:    float64(s.groups - 1),
	}
}

// widened moves each bound out by the furthest that any of some other values lies on its side.
func widened(i evaluation.Interval, others ...float64) evaluation.Interval {
	others = append(others, i.Value)
	return i.Holding(i.Lower+slices.Min(others)-i.Value, i.Upper+slices.Max(others)-i.Value)
}
