package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/report"
)

// sections are a report's details, in order.
var sections = []func(answer) section{
	differenceSection, checksSection, warningsSection, certificateSection, logsSection,
}

// decisionSections are those of a decision plan's report.
var decisionSections = []func(answer) section{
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
	_, err := io.WriteString(w, strings.Join(reports, "\n"+strings.Repeat("-", textWidth)+"\n\n"))
	return err
}

func plainReport(a answer, on screen) string {
	headline := a.headline()
	verdict := on.paint(headline.Tone(), headline.Outcome) + strings.TrimPrefix(verdictSection(a).String(), headline.Outcome)
	parts := []string{verdict}
	if bar := report.Bar(a.Status); on.drawing && bar != nil {
		parts = append(parts, indent+on.paint(headline.Tone(), bar[0])+"\n"+indent+bar[1]+"\n")
	}
	for _, s := range append(details(a), nextSection(a)) {
		if len(s.lines) > 0 {
			parts = append(parts, s.String())
		}
	}
	return strings.Join(parts, "\n")
}

// details are the sections between the verdict and what to do next. An error has none.
func details(a answer) (filled []section) {
	if a.Err != nil {
		return nil
	}
	builders := sections
	if a.Status.Goal != "" {
		builders = decisionSections
	}
	for _, build := range builders {
		if s := build(a); len(s.lines) > 0 {
			filled = append(filled, s)
		}
	}
	return filled
}

func verdictSection(a answer) section {
	headline := a.headline()
	verdict := headline.Outcome
	if headline.Reason != "" {
		verdict += " (" + headline.Reason + ")"
	}
	s := section{title: fmt.Sprintf("%s: plan %s, in PlanEvaluation %s", verdict, headline.Plan, headline.Name)}
	if goal := a.Status.Goal; goal != "" {
		s.fact("goal", fmt.Sprintf("%s %s", goal, a.evaluation.Spec.RewardColumn()))
	}
	s.prose(a.Finding)
	return s
}

// comparison starts a section with the plan, the baseline and their difference. It is empty without an estimate.
func comparison(a answer, title string) section {
	status, spec := a.Status, a.evaluation.Spec
	if status.Estimate == nil || status.Baseline == nil || status.Difference == nil {
		return section{}
	}
	s := section{title: title}
	s.fact("plan", interval(status.Estimate.Interval))
	against, value := "logs", figure(status.Baseline.Value)
	if spec.BaselineRef != nil {
		against, value = "baseline", fmt.Sprintf("%-10s plan %s", value, spec.BaselineRef.Name)
	}
	s.fact(against, value)
	s.fact("plan less "+against, interval(*status.Difference))
	return s
}

func differenceSection(a answer) section {
	status := a.Status
	s := comparison(a, "Difference in cost a step")
	if len(s.lines) == 0 {
		return s
	}
	if horizon := status.Estimate.Horizon; horizon > 0 {
		s.title = fmt.Sprintf("Difference in cost over a horizon of %d", horizon)
	}
	s.fact("passes below", figure(status.Tolerance))
	if share := status.Estimate.DitherShare; share != nil && *share >= 0.005 {
		s.fact("dither's share", fmt.Sprintf("%.0f%% of the gain", 100**share))
	}
	if steps := status.Estimate.History; steps > 0 {
		s.fact("steps of history", fmt.Sprint(steps))
	}
	if b := status.Estimate.Bootstrap; b != nil {
		s.fact("bootstrap", fmt.Sprintf("%s: %d of %d resamples refused", b.Reading, b.Refused, b.Resamples))
	}
	s.fact("normalisation bias", figure(status.Estimate.NormalisationBias))
	if correction := status.Estimate.ModelCorrection; correction != nil && *correction != 0 {
		s.fact("model correction", figure(correction))
	}
	return s
}

func certificateSection(a answer) section {
	c := a.Status.Certificate
	s := section{title: "Certificate"}
	s.fact("method", c.Method)
	s.fact("samples", count(&c.Samples))
	if c.EffectiveSamples != nil {
		s.fact("effective samples", fmt.Sprintf("%.1f", *c.EffectiveSamples))
	}
	if radius := a.Status.SpectralRadius; radius != nil {
		s.fact("spectral radius", interval(*radius))
	}
	s.fact("smoothing", figure(c.Smoothing))
	s.fact("smoothing limit", figure(c.SmoothingLimit))
	s.fact("state margin", figure(c.StateMargin))
	s.fact("action margin", figure(c.ActionMargin))
	s.fact("certified horizon", count(c.CertifiedHorizon))
	s.fact("escape horizon", count(c.EscapeHorizon))
	if c.CIReliable != nil && !*c.CIReliable {
		s.fact("interval", "may be too narrow: the weights are heavy-tailed")
	}
	return s
}

func logsSection(a answer) section {
	read := a.Status.Inputs.Logs
	if read == nil {
		return section{}
	}
	s := section{title: "Logs"}
	s.fact("rows", count(&read.RowsRead))
	s.fact("step", figure(read.Step))
	if read.Sorted {
		s.fact("order", "sorted, since the rows were out of order")
	}
	if read.Objects > 1 {
		s.fact("files", count(&read.Objects))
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
			s.fact(part.label, count(&part.n)+part.note)
		}
	}
	return s
}

func nextSection(a answer) section {
	s := section{title: "Next"}
	for way := range strings.SplitSeq(strings.ReplaceAll(a.Remedy, ". Or ", ".\nOr "), "\n") {
		s.prose(way)
	}
	if advice := a.Status.Advice; advice != nil && advice.Step != nil && advice.Step.Policy != nil {
		s.prose("The smaller step, as a new Plan's spec:")
		s.yaml(policyYAML(advice.Step.Policy))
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

func interval(i v1alpha1.Interval) string {
	return fmt.Sprintf("%-10s [%s, %s]", cmp.Or(figure(i.Value), "unknown"), cmp.Or(figure(i.Lower), "-Inf"), cmp.Or(figure(i.Upper), "+Inf"))
}

// figure and count are empty for a number that the status leaves out.
func figure(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'g', 5, 64)
}

func count(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}
