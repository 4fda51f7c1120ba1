package loop

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

const (
	// shrinkage is the ratio of the lengths of successive windows at the log's end.
	shrinkage = 0.8
	// leastCarry is how many times over a window's shift is carried: the change may have
	// begun inside the window, or may still be going on.
	leastCarry = 1.5
	// A window's interval is read from at least fewestWindowGroups stretches, merged into
	// at most mostWindowGroups groups.
	fewestWindowGroups, mostWindowGroups = 8, 24
)

// A change is the evidence that the last stretches of the timeline differ from those before.
type change struct {
	stretches int
	what      string
	test      test
}

// checkDrift asks whether the plant or the logger at the log's end is the one before it.
// The plan will meet the last plant, and replace the last logger.
func (a *audit) checkDrift(ctx context.Context) (finding, error) {
	timeline, v := a.summary.timeline, a.view()
	// suffixes[i] sums the last i stretches.
	suffixes := []matrix{zeros(a.size()+a.observed(), a.size()+a.observed())}
	for _, stretch := range slices.Backward(timeline) {
		suffixes = append(suffixes, plus(suffixes[len(suffixes)-1], 1, v.gram(stretch, allRows, maxLags)))
	}
	// After one change is found there may be a later one.
	first := a.lastChange(suffixes)
	if first.stretches == 0 {
		return passed("The plant and the logger are the same at the end of the logs as before it."), nil
	}
	last := first
	for next := first; next.stretches > 0; next = a.lastChange(suffixes[:next.stretches+1]) {
		last = next
	}
	share := suffixes[last.stretches].At(0, 0) / suffixes[len(timeline)].At(0, 0)
	relaxed, err := a.inWindow(ctx, last.stretches, suffixes)
	// Under a steady trend, a window's middle lies this much short of the log's end.
	carry, whole := max(leastCarry, 1/(1-share)), a.windowless()
	relaxed.Plan, relaxed.Difference = carried(relaxed.Plan, whole.Plan.Value, carry), carried(relaxed.Difference, whole.Difference.Value, carry)
	return failed(relaxed, fmt.Sprintf("%s in the last %.2g%% of the logs (%.0f transitions) differs from before.", last.what, 100*share, suffixes[last.stretches].At(0, 0)),
		"Evaluate on the rows since the change alone, once there are enough of them."), err
}

// carried grows an interval to hold itself moved on, until its shift from the origin is
// so many times as large.
func carried(i evaluation.Interval, origin, times float64) evaluation.Interval {
	further := (times - 1) * (i.Value - origin)
	return i.Holding(i.Lower+further, i.Upper+further)
}

// lastChange tests ever shorter windows at the end against the rest of the longest suffix,
// and gives the clearest change, or none.
func (a *audit) lastChange(suffixes []matrix) (clearest change) {
	whole := suffixes[len(suffixes)-1]
	noise := noiseSumsOf(a.plain.layout, a.summary.total[noiseGram])
	plantTails, loggerTails := noise.tails(noise.ofPlant()), noise.tails(noise.ofLogger())
	windows, longest, fewest := 0.0, 0.55*whole.At(0, 0), float64(3*a.size())
	for stretches, part := range slices.Backward(suffixes) {
		if rows := part.At(0, 0); rows <= longest && rows >= fewest {
			windows, longest = windows+1, shrinkage*rows
			response, disturbance := testSplit(whole, part, span(0, a.size()), a.next()[:a.states], plantTails)
			rule, dither := testSplit(whole, part, a.known(), a.actionsAt(0), loggerTails)
			for _, c := range []change{
				{stretches, "The plant's response", response}, {stretches, "The plant's noise", disturbance},
				{stretches, "The logger's rule", rule}, {stretches, "The logger's dither", dither},
			} {
				if c.test.strength() > clearest.test.strength() {
					clearest = c
				}
			}
		}
	}
	// Windows overlap: it takes about three to halve one, and so to make a new test.
	if clearest.test.pValue()*max(1, windows/3) >= checkLevel {
		return change{}
	}
	return clearest
}

// windowStatistic is Model on a window's evidence, from the whole log's starts. The baseline
// is the window's own logger or, where that does not settle, the window's mean cost.
func (a *audit) windowStatistic() (evaluation.Statistic, evaluation.Sums) {
	var fixed evaluation.Sums
	fixed.Add(fallback, a.whole())
	for depth := 0; a.horizon > 0 && depth <= a.history; depth++ {
		fixed[startGram(depth)] = a.whole()[startGram(depth)]
	}
	statistic := a.statistic(a.fittedWorld, func(t *task, w world, e evaluation.Sums) float64 {
		if value := modelledBaseline(t, w, e); !math.IsNaN(value) || t.horizon > 0 {
			return value
		}
		return meanLoggedCost(e)
	})
	return func(e evaluation.Sums) (plan, baseline float64) {
		return statistic(evaluation.Total([]evaluation.Sums{e, fixed}))
	}, fixed
}

// windowless is the value of the windows' statistic on the whole timeline.
func (a *audit) windowless() evaluation.Comparison {
	statistic, _ := a.windowStatistic()
	plan, baseline := statistic(a.windowEvidence(len(a.summary.timeline), 1)[0])
	return evaluation.Comparison{Plan: evaluation.Around(plan, 0), Difference: evaluation.Around(plan-baseline, 0)}
}

// windowEvidence is the evidence of the last stretches, in at most so many groups.
func (a *audit) windowEvidence(stretches, most int) []evaluation.Sums {
	groups := make([]evaluation.Sums, min(stretches, most))
	for i, stretch := range a.summary.timeline[len(a.summary.timeline)-stretches:] {
		groups[i*len(groups)/stretches].Add(1, stretch)
	}
	return a.evidence(groups, allRows)
}

// inWindow compares on the last stretches. Too few stretches cannot show their own spread,
// so a short window takes that of a longer one, scaled to its rows.
func (a *audit) inWindow(ctx context.Context, stretches int, suffixes []matrix) (evaluation.Comparison, error) {
	statistic, fixed := a.windowStatistic()
	longer := min(max(stretches, fewestWindowGroups), len(a.summary.timeline))
	c, err := evaluation.Jackknife{Groups: a.windowEvidence(longer, mostWindowGroups), Level: a.level}.Compare(ctx, statistic)
	window := a.windowEvidence(stretches, 1)[0]
	if longer > stretches {
		plan, baseline := statistic(window)
		scale := math.Sqrt(suffixes[longer].At(0, 0) / suffixes[stretches].At(0, 0))
		c.Plan, c.Difference = evaluation.Around(plan, scale*c.Plan.HalfWidth()), evaluation.Around(plan-baseline, scale*c.Difference.HalfWidth())
	}
	return a.unlessDiverging(c, evaluation.Total([]evaluation.Sums{window, fixed})), err
}
