package cli

import (
	"fmt"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/report"
)

func rewardSection(a answer) terminal.Section {
	s := comparison(a, "Difference in "+a.evaluation.Spec.RewardColumn())
	switch tolerance := a.Status.Tolerance; {
	case tolerance == nil:
	case a.Status.Goal == v1alpha1.GoalMaximize:
		s.Fact("passes above", terminal.Figure(new(0-*tolerance)))
	default:
		s.Fact("passes below", terminal.Figure(tolerance))
	}
	return s
}

func estimatorSection(a answer) terminal.Section {
	c, e := a.Status.Certificate, a.Status.Estimate
	s := terminal.Section{Title: "Estimator"}
	s.Fact("method", c.Method)
	if e != nil {
		s.Fact("clipping", e.Clipping)
		if share := e.ClippedShare; share != nil && *share > 0 {
			s.Fact("clipped away", fmt.Sprintf("%.3g%% of the weight", 100**share))
		}
	}
	samples := " rows"
	if a.Status.Inputs.Logs.Episodes > 0 {
		samples = " episodes"
	}
	s.Fact("samples", count(&c.Samples)+samples)
	s.Fact("effective samples", terminal.Figure(c.EffectiveSamples))
	s.Fact("  by step", firstSteps(c.EffectiveByStep))
	if e != nil {
		s.Fact("effective rewards", terminal.Figure(e.EffectiveRewards))
		s.Fact("standard error", terminal.Figure(e.StandardError))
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

func weightsSection(a answer) terminal.Section {
	s, w := terminal.Section{Title: "Weights"}, a.Status.Certificate.Weights
	mean := terminal.Figure(w.Mean)
	if w.Mean != nil && w.MeanError != nil {
		mean = fmt.Sprintf("%-10s standard error %.2g; should be 1", mean, *w.MeanError)
	}
	s.Fact("mean", mean)
	s.Fact("median", terminal.Figure(w.Median))
	s.Fact("90th percentile", terminal.Figure(w.P90))
	s.Fact("99th percentile", terminal.Figure(w.P99))
	s.Fact("largest", terminal.Figure(w.Max))
	return s
}

func supportSection(a answer) terminal.Section {
	s := terminal.Section{Title: "Support, where the mean weight is lowest"}
	for _, support := range a.Status.Certificate.Support {
		weight, where := terminal.Figure(support.MeanWeight), fmt.Sprintf("%s (%d rows)", support.Context, support.Rows)
		s.Lines = append(s.Lines, fmt.Sprintf("%-10s %s", weight, where))
		s.Parts.Facts = append(s.Parts.Facts, report.Fact{Label: weight, Value: terminal.Printable(where)})
	}
	return s
}
