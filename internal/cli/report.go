package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/report"
)

// sections are a report's details, in order.
var sections = []func(answer) terminal.Section{
	differenceSection, checksSection, warningsSection, certificateSection, logsSection,
}

// decisionSections are those of a decision plan's report.
var decisionSections = []func(answer) terminal.Section{
	rewardSection, estimatorSection, weightsSection, supportSection, logsSection, warningsSection,
}

// writeReports writes a report for each answer. Errors have gone to standard error.
func writeReports(w io.Writer, answers []answer) error {
	var reports []string
	for _, a := range answers {
		if a.Err == nil {
			reports = append(reports, plainReport(a, screenOf(w)))
		}
	}
	_, err := io.WriteString(w, strings.Join(reports, "\n"+strings.Repeat("-", terminal.TextWidth)+"\n\n"))
	return err
}

func plainReport(a answer, on screen) string {
	headline := a.headline()
	verdict := on.paint(headline.Tone(), headline.Outcome) + strings.TrimPrefix(verdictSection(a).String(), headline.Outcome)
	parts := []string{verdict}
	if bar := report.Bar(a.Status); on.drawing && bar != nil {
		parts = append(parts, terminal.Indent+on.paint(headline.Tone(), bar[0])+"\n"+terminal.Indent+bar[1]+"\n")
	}
	for _, s := range append(details(a), nextSection(a)) {
		if len(s.Lines) > 0 {
			parts = append(parts, s.String())
		}
	}
	return strings.Join(parts, "\n")
}

// details are the sections between the verdict and what to do next. An error has none.
func details(a answer) (filled []terminal.Section) {
	if a.Err != nil {
		return nil
	}
	builders := sections
	if a.Status.Goal != "" {
		builders = decisionSections
	}
	for _, build := range builders {
		if s := build(a); len(s.Lines) > 0 {
			filled = append(filled, s)
		}
	}
	return filled
}

func verdictSection(a answer) terminal.Section {
	headline := a.headline()
	verdict := headline.Outcome
	if headline.Reason != "" {
		verdict += " (" + headline.Reason + ")"
	}
	s := terminal.Section{Title: fmt.Sprintf("%s: plan %s, in PlanEvaluation %s", verdict, headline.Plan, headline.Name)}
	if goal := a.Status.Goal; goal != "" {
		s.Fact("goal", fmt.Sprintf("%s %s", goal, a.evaluation.Spec.RewardColumn()))
	}
	s.Prose(a.Finding)
	return s
}

// comparison starts a section with the plan, the baseline and their difference. It is empty without an estimate.
func comparison(a answer, title string) terminal.Section {
	status, spec := a.Status, a.evaluation.Spec
	if status.Estimate == nil || status.Baseline == nil || status.Difference == nil {
		return terminal.Section{}
	}
	s := terminal.Section{Title: title}
	s.Fact("plan", terminal.Interval(status.Estimate.Interval))
	against, value := "logs", terminal.Figure(status.Baseline.Value)
	if spec.BaselineRef != nil {
		against, value = "baseline", fmt.Sprintf("%-10s plan %s", value, spec.BaselineRef.Name)
	}
	s.Fact(against, value)
	s.Fact("plan less "+against, terminal.Interval(*status.Difference))
	return s
}

func differenceSection(a answer) terminal.Section {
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

func certificateSection(a answer) terminal.Section {
	c := a.Status.Certificate
	s := terminal.Section{Title: "Certificate"}
	s.Fact("method", c.Method)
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

func logsSection(a answer) terminal.Section {
	read := a.Status.Inputs.Logs
	if read == nil {
		return terminal.Section{}
	}
	s := terminal.Section{Title: "Logs"}
	s.Fact("rows", count(&read.RowsRead))
	s.Fact("step", terminal.Figure(read.Step))
	if read.Sorted {
		s.Fact("order", "sorted, since the rows were out of order")
	}
	if read.Objects > 1 {
		s.Fact("files", count(&read.Objects))
	}
	for _, part := range []struct {
		label, note string
		n           int64
	}{
		{"filtered out", ", by logs.where", read.RowsFiltered},
		{"filtered out", ", by logs.since and logs.until", read.RowsOutOfRange},
		{"skipped", ", by logs.duplicates", read.RowsDuplicate},
		{"skipped", ", for an empty cell", read.RowsIncomplete},
		{"skipped", ", the last, which has no line end and may be cut short", read.RowsUnfinished},
		{"left out", ", too young for reward.settleAfter", read.RowsPending},
		{"left out", fmt.Sprintf(", in episodes that are not done (%d)", read.EpisodesNotDone), read.RowsNotDone},
		{"units", "", read.Units},
		{"gaps in time", "", read.Gaps},
		{"transitions", "", read.Transitions},
		{"episodes", "", read.Episodes},
		{"short episodes", ", which end before the horizon", read.ShortEpisodes},
	} {
		if part.n > 0 {
			s.Fact(part.label, count(&part.n)+part.note)
		}
	}
	return s
}

func nextSection(a answer) terminal.Section {
	s := terminal.Section{Title: "Next"}
	for way := range strings.SplitSeq(strings.ReplaceAll(a.Remedy, ". Or ", ".\nOr "), "\n") {
		s.Prose(way)
	}
	if advice := a.Status.Advice; advice != nil && advice.Step != nil && advice.Step.Policy != nil {
		s.Prose("The smaller step, as a new Plan's spec:")
		s.YAML(policyYAML(advice.Step.Policy))
	}
	return s
}

func policyYAML(p *v1alpha1.Policy) string {
	// A status has only finite numbers, which JSON takes.
	gain, _ := json.Marshal(p.Gain)
	offset, _ := json.Marshal(p.Offset)
	text := fmt.Sprintf("policy:\n  gain: %s\n  offset: %s", gain, offset)
	if len(p.Covariance) > 0 {
		covariance, _ := json.Marshal(p.Covariance)
		text += fmt.Sprintf("\n  covariance: %s", covariance)
	}
	return strings.ReplaceAll(text, ",", ", ")
}

// count is empty for a number that the status leaves out.
func count(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}
