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
	// leastCarry is the least share of a change by which it is carried on: it may have begun
	// inside the window, or may still be going on.
	leastCarry = 0.25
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
	timeline, v := a.summary.timeline, a.view().withHistory(a.summary.timelineHistory)
	// suffixes[i] sums the last i stretches.
	suffixes := []matrix{zeros(v.seen.size()+a.observed(), v.seen.size()+a.observed())}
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
	rows := suffixes[last.stretches].At(0, 0)
	relaxed, err := a.inWindow(ctx, last.stretches, suffixes)
	return failed(relaxed, fmt.Sprintf("%s in the last %.2g%% of the logs (%.0f transitions) differs from before.", last.what, 100*rows/suffixes[len(timeline)].At(0, 0), rows),
		"Evaluate on the rows since the change alone, once there are enough of them."), err
}

// lastChange tests ever shorter windows at the end against the rest of the longest suffix,
// and gives the clearest change, or none.
func (a *audit) lastChange(suffixes []matrix) (clearest change) {
	whole, l := suffixes[len(suffixes)-1], a.withHistory(a.summary.timelineHistory)
	causes := slices.DeleteFunc(l.causes(), func(at int) bool { return at >= a.size() && at < l.size() })
	noise := noiseSumsOf(a.plain.layout, a.summary.total[noiseGram])
	plantTails, loggerTails := noise.tails(noise.ofPlant()), noise.tails(noise.ofLogger())
	windows, longest, fewest := 0.0, 0.55*whole.At(0, 0), float64(3*l.size())
	for stretches, part := range slices.Backward(suffixes) {
		if rows := part.At(0, 0); rows <= longest && rows >= fewest {
			windows, longest = windows+1, shrinkage*rows
			response, disturbance := testSplit(whole, part, causes, l.nextStates(), plantTails)
			rule, dither := testSplit(whole, part, l.known(), l.actionsAt(0), loggerTails)
			// A test signal that is held for long has all its evidence in a few switches.
			rule.statistic /= loggerTails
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

// stretchEvidence is the evidence of some stretches of the timeline, in at most so many groups.
func (a *audit) stretchEvidence(stretches []evaluation.Sums, most int) []evaluation.Sums {
	return a.evidence(evaluation.Merged(stretches, most), allRows)
}

// inWindow compares on the last stretches. Too few stretches cannot show their own spread,
// so a short window takes that of a longer one, scaled to its rows.
func (a *audit) inWindow(ctx context.Context, stretches int, suffixes []matrix) (evaluation.Comparison, error) {
	timeline := a.summary.timeline
	last := func(count int) []evaluation.Sums { return timeline[len(timeline)-count:] }
	share := suffixes[stretches].At(0, 0) / suffixes[len(timeline)].At(0, 0)
	statistic := a.carriedStatistic(a.stretchEvidence(timeline[:len(timeline)-stretches], 1)[0], share)

	longer := min(max(stretches, fewestWindowGroups), len(timeline))
	c, err := evaluation.Jackknife{Groups: a.stretchEvidence(last(longer), mostWindowGroups), Level: a.level}.Compare(ctx, statistic)
	if longer > stretches {
		plan, baseline := statistic(a.stretchEvidence(last(stretches), 1)[0])
		scale := math.Sqrt(suffixes[longer].At(0, 0) / suffixes[stretches].At(0, 0))
		c.Plan, c.Difference = evaluation.Around(plan, scale*c.Plan.HalfWidth()), evaluation.Around(plan-baseline, scale*c.Difference.HalfWidth())
	}
	return c, err
}

// carriedStatistic is Model on the evidence of a window that holds a share of the log, from
// the whole log's starts, with the plant and the baseline carried on in the direction in which
// they moved from before.
func (a *audit) carriedStatistic(before evaluation.Sums, share float64) evaluation.Statistic {
	// Under a steady trend, the log's end lies beyond the window's middle by that share of the
	// distance from the middle of the rows before it.
	carry, whole := max(leastCarry, share), a.whole()
	var fixed evaluation.Sums
	fixed.Add(fallback*share, whole)
	for depth := 0; a.horizon > 0 && depth <= a.history; depth++ {
		fixed[startGram(depth)] = whole[startGram(depth)]
	}
	earlier, _ := a.fittedWorld(before)
	earlierLogger := a.fittedLogger(before)

	statistic := a.statistic(func(e evaluation.Sums) (world, bool) {
		w, ok := a.fittedWorld(e)
		w.plant = linearPlant{rules: carried(earlier.linear().rules, w.linear().rules, carry), drive: w.linear().drive}
		return w, ok
	}, func(t *task, w world, e evaluation.Sums) float64 {
		if t.horizon == 0 {
			return meanLoggedCost(e) + carry*(meanLoggedCost(e)-meanLoggedCost(before)) + a.transients
		}
		logger := t.fittedLogger(e)
		logger.rules = carried(earlierLogger.rules, logger.rules, carry)
		return w.value(logger, t.cost)
	})
	return func(e evaluation.Sums) (plan, baseline float64) {
		return statistic(evaluation.Total([]evaluation.Sums{e, fixed}))
	}
}

// carried moves rules on by a share of their change: the coefficients along a line, and the
// noise's size by a ratio.
func carried(from, to []rule, share float64) []rule {
	rules := slices.Clone(to)
	for i, r := range to {
		growth := make([]float64, order(r.noise))
		for j := range growth {
			growth[j] = math.Pow(max(r.noise.At(j, j), dependence)/max(from[i].noise.At(j, j), dependence), share/2)
		}
		rules[i].coefficients = plus(r.coefficients, share, plus(r.coefficients, -1, from[i].coefficients))
		rules[i].noise = rescaled(r.noise, growth)
	}
	return rules
}
