package cli

import (
	"fmt"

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

func certificateSection(a assessment) terminal.Section {
	c := a.Status.Certificate
	s := terminal.Section{Title: "Certificate"}
	s.Fact("method", c.Method)
	s.Fact("evidence", a.Status.Evidence)
	s.Fact("samples", count(&c.Samples))
	if c.EffectiveSamples != nil {
		s.Fact("effective samples", fmt.Sprintf("%.1f", *c.EffectiveSamples))
	}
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
