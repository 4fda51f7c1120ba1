package assess

import (
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
)

// maxContextName is the schema's bound on a support's context.
const maxContextName = 512

// notableMissingShare is the share of a plan without support from which an inconclusive answer speaks of it.
const notableMissingShare = 0.01

// A decisionResult is the library's result for a job, with what was read for it.
type decisionResult struct {
	decision.Result
	job  *Job
	read logs.Summary
	// unmarked says that the log has episodes, and no column to say which are done.
	unmarked bool
	// stated says that the propensities are those of the logger's table.
	stated bool
}

func (d decisionResult) goalSentence() string {
	return fmt.Sprintf("The goal is to %s %s.", d.Goal, d.job.evaluation.Spec.RewardColumn())
}

func (d decisionResult) certification() certification {
	c := certification{certificate: decisionCertificateOf(d.Certificate), effective: d.Certificate.EffectiveSamples}
	if refusal := d.Certificate.Refusal; refusal != nil {
		c.refusal = new(*refusal)
		c.refusal.Finding += " " + d.goalSentence()
	}
	return c
}

func (d decisionResult) comparison() (float64, evaluation.Interval, bool) {
	if d.Estimate == nil {
		return 0, evaluation.Interval{}, false
	}
	return d.Estimate.Baseline, d.Estimate.Difference, true
}

func (d decisionResult) checks() []evaluation.Check { return d.Checks }

func (d decisionResult) describe(r *Report) {
	r.Status.Goal, r.Status.Inputs.Logs = v1alpha1.Goal(d.Goal), decisionsReadOf(d.Result, d.read)
	if !d.stated {
		r.Status.Inputs.Logger = "" // The propensities are in the logs, so the result does not depend on that Plan.
	}
	r.Figures.Octaves = d.Certificate.Weights.Octaves
	r.warn(d.Warnings...)
	if d.job.Interval() > 0 && d.unmarked {
		r.warn("The log grows and has no done column, so an episode that is still under way counts as if it had ended. " +
			"Add that column, or append each episode whole.")
	}
	if e := d.Estimate; d.Certificate.Certified() && e != nil {
		r.Status.Estimate = &v1alpha1.Estimate{
			Interval:         intervalOf(e.Reward),
			StandardError:    finite(e.StandardError),
			DegreesOfFreedom: finiteIfSet(e.DegreesOfFreedom),
			EffectiveRewards: finite(e.EffectiveRewards),
			Clipping:         e.Clipping,
			ClippedShare:     finite(e.ClippedShare),
		}
	}
}

func (d decisionResult) explain(verdict evaluation.Verdict, tolerance float64) (finding, remedy string) {
	j, e, span := d.job, d.Estimate, "a decision"
	if d.Episodes > 0 {
		span = "an episode"
	}
	worse, rule := d.Loss(), "below "+Figure(tolerance)
	if d.Goal == decision.Maximize {
		rule = "above " + Figure(0-tolerance)
	}
	var outcome string
	switch verdict {
	case evaluation.Favourable:
		outcome, remedy = "all of it does", "Roll it out."
	case evaluation.Unfavourable:
		outcome, remedy = "none of it does", changePlan
	default:
		outcome, remedy = "only part of it does", j.inconclusiveRemedy(worse, tolerance,
			"These logs set no bound on the loss. %s, or state reward.min and reward.max.")
		if worse.Upper < tolerance {
			outcome = "all of it does, but a check holds the plan"
		} else if e.MissingShare >= notableMissingShare && evaluation.Obstacle(d.Checks, tolerance) == nil {
			outcome += fmt.Sprintf(". It counts %.2g%% of the plan at the worst reward, because the mean weight leaves open whether the logger ever does that much of it", 100*e.MissingShare)
		}
	}
	return fmt.Sprintf("%s Plan %s gets %s %s %s. With a tolerance of %s it must lie %s, and %s.", d.goalSentence(), j.referents.Plan.Name,
		Figure(e.Reward.Value), span, j.against(e.Baseline, e.Difference), j.toleranceText(tolerance), rule, outcome), remedy
}

func (d decisionResult) advice(tolerance float64) (*v1alpha1.Advice, []string) {
	from, unit := d.Advice(tolerance), unitRows
	if d.Episodes > 0 {
		unit = unitEpisodes
	}
	advice := &v1alpha1.Advice{Samples: samplesAdvice(unit, from.Samples, int64(d.Certificate.Samples))}
	if from.Step > 0 {
		advice.Step = &v1alpha1.Step{Share: from.Step}
	}
	explore := "Raise the logger's smallest probabilities."
	if len(decisionCertificateOf(d.Certificate).EffectiveByStep) > 0 {
		explore += " Weights multiply along an episode, so shorter episodes or a lower discount help too."
	}
	return advice, []string{explore}
}

func decisionCertificateOf(c decision.Certificate) *v1alpha1.Certificate {
	w := c.Weights
	certificate := &v1alpha1.Certificate{
		Method: string(c.Method), Certified: c.Certified(), Samples: int64(c.Samples), EffectiveSamples: finite(c.EffectiveSamples),
		Weights: &v1alpha1.Weights{
			Mean: finite(w.Mean), MeanError: finite(w.MeanError), Median: finite(w.Median), P90: finite(w.P90), P99: finite(w.P99), Max: finite(w.Max),
		},
	}
	for _, effective := range c.EffectiveByStep {
		if finite(effective) == nil {
			break // A gap would shift the later steps.
		}
		certificate.EffectiveByStep = append(certificate.EffectiveByStep, effective)
	}
	for _, s := range c.Support {
		certificate.Support = append(certificate.Support, v1alpha1.Support{
			Context: Clip(s.Context, maxContextName), Rows: int64(s.Rows), MeanWeight: finite(s.MeanWeight),
		})
	}
	return certificate
}

func decisionsReadOf(result decision.Result, read logs.Summary) *v1alpha1.LogsRead {
	counts := logsReadOf(read)
	counts.RowsKept, counts.Episodes = int64(result.Rows), int64(result.Episodes)
	counts.RowsSkipped = counts.RowsRead - counts.RowsKept
	counts.RowsPending, counts.RowsNotDone, counts.EpisodesNotDone = int64(result.PendingRows), int64(result.UnfinishedRows), int64(result.UnfinishedEpisodes)
	return counts
}
