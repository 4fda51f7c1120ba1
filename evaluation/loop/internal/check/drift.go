package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/excitation"
	"github.com/plangate/plangate/evaluation/loop/internal/fit"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/loop/internal/sums"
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

// changes names what may change.
var changes = [...]string{"The plant's response", "The plant's noise", "The logger's rule", "The logger's dither"}

// A change is the evidence that the last stretches of the timeline differ from those before.
type change struct {
	stretches int
	what      string
	test      fit.Test
}

// checkDrift asks whether the plant or the logger at the log's end is the one before it.
// The plan will meet the last plant, and replace the last logger.
func (s *subject) checkDrift(ctx context.Context) (evaluation.Finding, error) {
	timeline, v := s.Summary.Timeline, s.Summary.SeenAs(s.Layout).WithHistory(s.Summary.TimelineHistory)
	v.Seen.Instruments = model.Instruments{}
	suffixes := v.Suffixes(timeline)
	// After one change is found there may be a later one.
	first := s.lastChange(suffixes)
	if first.stretches == 0 {
		return passed("The plant and the logger are the same at the end of the logs as before it."), nil
	}
	last := first
	for next := first; next.stretches > 0; next = s.lastChange(suffixes.UpTo(next.stretches)) {
		last = next
	}
	rows := suffixes.Rows(last.stretches)
	relaxed, err := s.inWindow(ctx, last.stretches, suffixes)
	remedy := "Evaluate on the rows since the change alone, once there are enough of them."
	if s.Identification.Source == excitation.SetPoint {
		remedy = "Log more steps of the set point, and evaluate on the rows since the change."
	}
	return failed(relaxed, fmt.Sprintf("%s in the last %.2g%% of the logs (%.0f transitions) differs from before.", last.what, 100*rows/suffixes.Rows(len(timeline)), rows), remedy), err
}

// lastChange tests ever shorter windows at the end against the rest of the longest suffix,
// and gives the clearest change, or none.
func (s *subject) lastChange(suffixes sums.Suffixes) (clearest change) {
	whole, l := suffixes.Gram(suffixes.Longest()), s.WithHistory(s.Summary.TimelineHistory)
	causes := slices.DeleteFunc(l.Causes(), func(at int) bool { return at >= s.Size() && at < l.Size() })
	noise := sums.NoiseSumsOf(s.plain.Layout, s.Summary.Total[sums.NoiseGram])
	plantTails, loggerTails := noise.Tails(noise.OfPlant()), noise.Tails(noise.OfLogger())
	var ofPlant, ofLogger *fit.Dispersion
	if s.Summary.Units > 1 || s.Replay != nil {
		// Shared shocks make stretches differ, and so does a clamp that binds in spells.
		ofPlant, ofLogger = fit.DispersionOf(suffixes, causes, l.NextStates()), fit.DispersionOf(suffixes, l.Known(), l.ActionsAt(0))
		plantTails, loggerTails = max(plantTails, ofPlant.Noise), max(loggerTails, ofLogger.Noise)
	}
	// The logger does not matter if it is no baseline. Nor does a linear rule's fit if it was tested on every row by what it really does.
	settled := s.Replay != nil && (s.Baseline != nil || s.Identification.Logger.BorneOut() && s.Whole)
	// tests is one for each of the changes.
	tests := func(whole, part linalg.Matrix) [len(changes)]fit.Test {
		var rule, dither fit.Test
		response, disturbance := fit.TestSplit(whole, part, causes, l.NextStates(), plantTails)
		if !settled {
			rule, dither = fit.TestSplit(s.blurred(whole, l), s.blurred(part, l), l.Known(), l.ActionsAt(0), loggerTails)
		}
		if ofPlant != nil {
			response, rule = ofPlant.Discounted(response, part), ofLogger.Discounted(rule, part)
		}
		// A test signal that is held for long has all its evidence in a few switches.
		return [...]fit.Test{response, disturbance, rule.Over(loggerTails), dither}
	}
	windows, longest, fewest := 0.0, 0.55*whole.At(0, 0), float64(3*l.Size())
	for stretches := suffixes.Longest(); stretches > 0; stretches-- {
		if rows := suffixes.Rows(stretches); rows <= longest && rows >= fewest {
			windows, longest = windows+1, shrinkage*rows
			found := tests(whole, suffixes.Gram(stretches))
			if s.Replay != nil && slices.ContainsFunc(found[:], fit.Test.Rejects) {
				discountUsual(found[:], suffixes, stretches, tests)
			}
			for i, test := range found {
				if test.Strength() > clearest.test.Strength() {
					clearest = change{stretches, changes[i], test}
				}
			}
		}
	}
	// Windows overlap: it takes about three to halve one, and so to make a new test.
	if clearest.test.PValue()*max(1, windows/3) >= fit.CheckLevel {
		return change{}
	}
	return clearest
}

// blur is the variance, in scaled units, below which a replay's logger is not told from a linear rule.
const blur = 0.01

// blurred adds that to each action of a replay's sums. A logger with little dither is never quite the fitted rule, and by how much changes with the inputs.
func (s *subject) blurred(gram linalg.Matrix, l model.Layout) linalg.Matrix {
	if s.Replay == nil || s.Identification.Source != excitation.SetPoint {
		return gram
	}
	gram = linalg.Scaled(1, gram)
	for _, at := range l.ActionsAt(0) {
		gram.Set(at, at, gram.At(at, at)+blur*gram.At(0, 0))
	}
	return gram
}

// earlierWindows is how many windows show how much stretches usually differ.
const earlierWindows = 8

// discountUsual allows for a loop that is not linear, in which any stretch differs from the rest, by where it ran and
// how often it was clamped. It divides each test of the last stretches by its usual size on windows before them (after Andrews, 2003).
func discountUsual(found []fit.Test, suffixes sums.Suffixes, stretches int, tests func(whole, part linalg.Matrix) [len(changes)]fit.Test) {
	before := suffixes.Longest() - stretches
	length, earlier := min(stretches, before/earlierWindows), linalg.Plus(suffixes.Gram(suffixes.Longest()), -1, suffixes.Gram(stretches))
	usual := make([]float64, len(found))
	for window := 0; length > 0 && window < earlierWindows; window++ {
		from := stretches + window*before/earlierWindows
		for i, test := range tests(earlier, linalg.Plus(suffixes.Gram(from+length), -1, suffixes.Gram(from))) {
			usual[i] += test.PerFreedom() / earlierWindows
		}
	}
	for i := range found {
		found[i] = found[i].Over(max(1, usual[i]))
	}
}

// stretchEvidence is the evidence of some stretches of the timeline, in at most so many groups.
func (s *subject) stretchEvidence(stretches []evaluation.Sums, most int) []evaluation.Sums {
	return fit.Evidence(s.Problem, s.Summary, evaluation.Merged(stretches, most), sums.AllRows)
}

// inWindow compares on the last stretches. Too few stretches cannot show their own spread,
// so a short window takes that of a longer one, scaled to its rows.
func (s *subject) inWindow(ctx context.Context, stretches int, suffixes sums.Suffixes) (evaluation.Comparison, error) {
	timeline := s.Summary.Timeline
	last := func(count int) []evaluation.Sums { return timeline[len(timeline)-count:] }
	share := suffixes.Rows(stretches) / suffixes.Rows(len(timeline))
	statistic := s.carriedStatistic(s.stretchEvidence(timeline[:len(timeline)-stretches], 1)[0], share)

	longer := min(max(stretches, fewestWindowGroups), len(timeline))
	j := evaluation.Jackknife{Groups: s.stretchEvidence(last(longer), mostWindowGroups), Level: s.Level}
	if s.Replay != nil {
		j = s.Jackknife(s.stretchEvidence(last(longer), sums.MostGroups))
	}
	j.Level.Inflation = 0 // Stretches of time hold what the units share.
	c, err := j.Compare(ctx, statistic)
	if longer > stretches {
		plan, baseline := statistic(s.stretchEvidence(last(stretches), 1)[0])
		scale := math.Sqrt(suffixes.Rows(longer) / suffixes.Rows(stretches))
		c.Plan, c.Difference = evaluation.Around(plan, scale*c.Plan.HalfWidth()), evaluation.Around(plan-baseline, scale*c.Difference.HalfWidth())
	}
	return c, err
}

// carriedStatistic is Model on the evidence of a window that holds a share of the log, from
// the whole log's starts, with the plant and the baseline carried on in the direction in which
// they moved from before.
func (s *subject) carriedStatistic(before evaluation.Sums, share float64) evaluation.Statistic {
	// Under a steady trend, the log's end lies beyond the window's middle by that share of the
	// distance from the middle of the rows before it.
	carry, whole, fixed := max(leastCarry, share), fit.WholeEvidence(s.Problem, s.Summary), s.starts(fallback*share)
	// A window has too few of a set point's moves for a fit on those alone. How it differs is then read by least squares.
	plain := s.WithLags(s.History)
	plain.Instruments.Used = s.Instruments.Used && len(s.Dithers) > 0
	pooled, _ := s.LinearModel(whole)
	centre, _ := plain.LinearModel(whole)
	earlier, _ := plain.LinearModel(before)
	earlierLogger := fit.Logger(s.Problem, before)

	statistic := s.Statistic(func(e evaluation.Sums) (model.Model, bool) {
		m, ok := plain.LinearModel(e)
		own := m.Linear().Stages
		if plain.Instruments != s.Instruments {
			own = moved(pooled.Linear().Stages, centre.Linear().Stages, own, 1)
		}
		m.Plant = model.LinearPlant{Stages: moved(own, earlier.Linear().Stages, m.Linear().Stages, carry), Inputs: m.Linear().Inputs}
		return m, ok
	}, func(p *model.Problem, m model.Model, e evaluation.Sums) float64 {
		if p.Horizon == 0 {
			return fit.MeanLoggedCost(e) + carry*(fit.MeanLoggedCost(e)-fit.MeanLoggedCost(before)) + s.transients
		}
		logger := fit.Logger(p, e)
		logger.Stages = moved(logger.Stages, earlierLogger.Stages, logger.Stages, carry)
		return m.Value(logger, p.Cost)
	})
	return func(e evaluation.Sums) (plan, baseline float64) {
		return statistic(evaluation.Total([]evaluation.Sums{e, fixed}))
	}
}

// moved is some stages, moved by a share of a change: the coefficients along a line, and the noise's size by a ratio.
func moved(stages, from, to []model.LinearGaussian, share float64) []model.LinearGaussian {
	stages = slices.Clone(stages)
	for i, r := range stages {
		growth := make([]float64, linalg.Rows(r.Noise))
		for j := range growth {
			growth[j] = math.Pow(max(to[i].Noise.At(j, j), linalg.Dependence)/max(from[i].Noise.At(j, j), linalg.Dependence), share/2)
		}
		stages[i].Coefficients = linalg.Plus(r.Coefficients, share, linalg.Plus(to[i].Coefficients, -1, from[i].Coefficients))
		stages[i].Noise = linalg.Rescaled(r.Noise, growth)
	}
	return stages
}
