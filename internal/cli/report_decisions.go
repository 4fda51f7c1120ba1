package cli

import (
	"fmt"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/report"
)

func rewardSection(a answer) section {
	s := comparison(a, "Difference in "+a.evaluation.Spec.RewardColumn())
	switch tolerance := a.Status.Tolerance; {
	case tolerance == nil:
	case a.Status.Goal == v1alpha1.GoalMaximize:
		s.fact("passes above", figure(new(0-*tolerance)))
	default:
		s.fact("passes below", figure(tolerance))
	}
	return s
}

func estimatorSection(a answer) section {
	c, e := a.Status.Certificate, a.Status.Estimate
	s := section{title: "Estimator"}
	s.fact("method", c.Method)
	if e != nil {
		s.fact("clipping", e.Clipping)
		if share := e.ClippedShare; share != nil && *share > 0 {
			s.fact("clipped away", fmt.Sprintf("%.3g%% of the weight", 100**share))
		}
	}
	samples := " rows"
	if a.Status.Inputs.Logs.Episodes > 0 {
		samples = " episodes"
	}
	s.fact("samples", count(&c.Samples)+samples)
	s.fact("effective samples", figure(c.EffectiveSamples))
	s.fact("  by step", firstSteps(c.EffectiveByStep))
	if e != nil {
		s.fact("effective rewards", figure(e.EffectiveRewards))
		s.fact("standard error", figure(e.StandardError))
	}
	return s
}

func firstSteps(effective []float64) string {
	const shown = 8
	var each []string
	for _, n := range effective[:min(shown, len(effective))] {
		each = append(each, fmt.Sprintf("%.0f", n))
	}
	if len(effective) > shown {
		each = append(each, "…")
	}
	return strings.Join(each, ", ")
}

func weightsSection(a answer) section {
	s, w := section{title: "Weights"}, a.Status.Certificate.Weights
	mean := figure(w.Mean)
	if w.Mean != nil && w.MeanError != nil {
		mean = fmt.Sprintf("%-10s standard error %.2g; should be 1", mean, *w.MeanError)
	}
	s.fact("mean", mean)
	s.fact("median", figure(w.Median))
	s.fact("90th percentile", figure(w.P90))
	s.fact("99th percentile", figure(w.P99))
	s.fact("largest", figure(w.Max))
	return s
}

func supportSection(a answer) section {
	s := section{title: "Support, where the mean weight is lowest"}
	for _, support := range a.Status.Certificate.Support {
		weight, where := figure(support.MeanWeight), fmt.Sprintf("%s (%d rows)", support.Context, support.Rows)
		s.lines = append(s.lines, fmt.Sprintf("%-10s %s", weight, where))
		s.parts.Facts = append(s.parts.Facts, report.Fact{Label: weight, Value: printable(where)})
	}
	return s
}
