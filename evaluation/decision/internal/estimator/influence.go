package estimator

import (
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision/internal/series"
	"github.com/plangate/plangate/evaluation/decision/internal/sums"
)

// Influences returns how far the plan's reward and its difference would move if all episodes were like each group's,
// to first order. For SNIPS the latter is the group's mean of (w / w̄)(r − V) + V − r, less the difference.
func Influences(f Form, groups []evaluation.Sums, plans int) (reward, difference series.Series) {
	const nudge, rounding = 1e-3, 1e-9
	statistic, total := f.statistic(plans), evaluation.Total(groups)
	plan, baseline := statistic(total)
	var nudged evaluation.Sums
	for _, group := range groups {
		nudged.Reset()
		nudged.Add(1, total)
		nudged.Add(nudge, group)
		p, b := statistic(nudged)
		size := group[sums.EpisodeTable][sums.EpisodeCount]
		scaled := func(move float64) series.Group {
			if move *= total[sums.EpisodeTable][sums.EpisodeCount] / size / nudge; math.Abs(move) < rounding*math.Abs(baseline) {
				move = 0
			}
			return series.Group{Size: size, Mean: move}
		}
		reward, difference = append(reward, scaled(p-plan)), append(difference, scaled(p-b-(plan-baseline)))
	}
	return reward, difference
}

// Spells reports whether neighbouring stretches of time seem to err together. It asks for little evidence, since
// a wrong yes only widens an interval.
func Spells(f Form, inTime []evaluation.Sums, plans int) bool {
	const standardErrors = 1.3
	if len(inTime) < 2*longStretches {
		return false
	}
	reward, difference := Influences(f, inTime, plans)
	return max(reward.Autocorrelation(), difference.Autocorrelation())*math.Sqrt(float64(len(inTime))) > standardErrors
}
