package cli

import (
	"fmt"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/cli/terminal"
)

func costSection(a assessment) terminal.Section {
	status := a.Status
	s := comparison(a, "Difference in cost a step")
	if len(s.Lines) == 0 {
		return s
	}
	if horizon := status.Estimate.Horizon; horizon > 0 {
		s.Title = fmt.Sprintf("Difference in cost over a horizon of %d", horizon)
	}
	s.Fact("passes below", terminal.Figure(status.Tolerance))
	if share := status.Estimate.DitherShare; share != nil && *share >= 0.005 {
		s.Fact("dither's share", fmt.Sprintf("%.0f%% of the gain", 100**share))
	}
	if steps := status.Estimate.History; steps > 0 {
		s.Fact("steps of history", fmt.Sprint(steps))
	}
	if b := status.Estimate.Bootstrap; b != nil {
		s.Fact("bootstrap", fmt.Sprintf("%s: %d of %d resamples refused", b.Reading, b.Refused, b.Resamples))
	}
	s.Fact("normalisation bias", terminal.Figure(status.Estimate.NormalisationBias))
	if correction := status.Estimate.ModelCorrection; correction != nil && *correction != 0 {
		s.Fact("model correction", terminal.Figure(correction))
	}
	return s
}

// deadTimes lists the actions that have one.
func deadTimes(all []v1alpha1.DeadTime) string {
	var texts []string
	for _, d := range all {
		if d.Steps == 1 {
			texts = append(texts, "1 step for "+d.Action)
		} else if d.Steps > 1 {
			texts = append(texts, fmt.Sprintf("%d steps for %s", d.Steps, d.Action))
		}
	}
	return strings.Join(texts, ", ")
}

func certificateSection(a assessment) terminal.Section {
	c := a.Status.Certificate
	s := terminal.Section{Title: "Certificate"}
	s.Fact("method", c.Method)
	s.Fact("evidence", a.Status.Evidence)
	s.Fact("samples", count(&c.Samples))
	if c.EffectiveSamples != nil {
		s.Fact("effective samples", fmt.Sprintf("%.1f", *c.EffectiveSamples))
	}
	if c.Unsupported != nil {
		s.Fact("unsupported", fmt.Sprintf("%.3g%% of the replayed steps", 100**c.Unsupported))
	}
	s.Fact("dead time", deadTimes(a.Status.DeadTimes))
	if radius := a.Status.SpectralRadius; radius != nil {
		s.Fact("spectral radius", terminal.Interval(*radius))
	}
	s.Fact("smoothing", terminal.Figure(c.Smoothing))
	s.Fact("smoothing limit", terminal.Figure(c.SmoothingLimit))
	s.Fact("state margin", terminal.Figure(c.StateMargin))
	s.Fact("action margin", terminal.Figure(c.ActionMargin))
	s.Fact("certified horizon", count(c.CertifiedHorizon))
	s.Fact("escape horizon", count(c.EscapeHorizon))
	if c.CIReliable != nil && !*c.CIReliable {
		s.Fact("interval", "may be too narrow: the weights are heavy-tailed")
	}
	return s
}
