package assess

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
)

// maxContextName is the schema's bound on a support's context.
const maxContextName = 512

type decisionStudy struct {
	*logs.Decisions
	job *Job
}

func (s decisionStudy) evaluate(ctx context.Context) (Report, error) {
	var result decision.Result
	summary, err := s.Read(ctx, func(log decision.Log) (err error) {
		result, err = decision.Evaluate(ctx, s.job.decisionProblem(), log)
		return err
	})
	if err != nil {
		return Report{}, err
	}
	return s.report(result, summary), nil
}

func (s decisionStudy) report(result decision.Result, read logs.Summary) Report {
	r := s.job.decided(result, read)
	if s.job.Interval() > 0 && s.Unmarked() {
		r.warn("The log grows and has no done column, so an episode that is still under way counts as if it had ended. " +
			"Add that column, or append each episode whole.")
	}
	return r
}

// decided translates the library's answer into a report.
func (j *Job) decided(result decision.Result, read logs.Summary) Report {
	c, refusal := result.Certificate, result.Certificate.Refusal
	goal := fmt.Sprintf("The goal is to %s %s.", result.Goal, j.evaluation.Spec.RewardColumn())
	if refusal != nil {
		refusal = &evaluation.Refusal{Reason: refusal.Reason, Finding: refusal.Finding + " " + goal, Remedy: refusal.Remedy}
	}
	r := j.certification(decisionCertificateOf(c), c.EffectiveSamples, refusal)
	r.Status.Goal, r.Status.Inputs.Logs = v1alpha1.Goal(result.Goal), decisionsReadOf(result, read)
	r.warn(result.Warnings...)
	r.Figures.Octaves = c.Weights.Octaves
	if refusal != nil {
		r.adviseRefused(decisionAdvice(result, 0), refusal)
	}
	e := result.Estimate
	if !c.Certified() || e == nil {
		return r
	}
	tolerance := j.tolerance(e.Baseline)
	verdict := result.Verdict(tolerance)
	r.setVerdict(verdict, tolerance, e.Baseline, e.Difference)
	r.Status.Estimate = &v1alpha1.Estimate{
		Interval:         intervalOf(e.Reward),
		StandardError:    finite(e.StandardError),
		DegreesOfFreedom: finiteIfSet(e.DegreesOfFreedom),
		EffectiveRewards: finite(e.EffectiveRewards),
		Clipping:         e.Clipping,
		ClippedShare:     finite(e.ClippedShare),
	}
	r.Finding, r.Remedy = j.decisionMessage(verdict, result, tolerance)
	r.Finding = goal + " " + r.Finding
	r.adviseEstimated(decisionAdvice(result, tolerance))
	r.conclude(metav1.ConditionTrue, string(verdict))
	return r
}

// decisionMessage explains a verdict that has an estimate.
func (j *Job) decisionMessage(verdict evaluation.Verdict, result decision.Result, tolerance float64) (finding, remedy string) {
	e, span := result.Estimate, "a decision"
	if result.Episodes > 0 {
		span = "an episode"
	}
	worse, rule := e.Difference, "below "+Figure(tolerance)
	if result.Goal == decision.Maximize {
		worse, rule = evaluation.Interval{Value: -worse.Value, Lower: -worse.Upper, Upper: -worse.Lower}, "above "+Figure(0-tolerance)
	}
	var outcome string
	switch verdict {
	case evaluation.Favourable:
		outcome, remedy = "all of it does", "Roll it out."
	case evaluation.Unfavourable:
		outcome, remedy = "none of it does", fmt.Sprintf("Change the plan, or raise %s if that loss is acceptable.", j.toleranceField())
	default:
		outcome, remedy = "only part of it does", j.inconclusiveRemedy(worse, e.Baseline, tolerance,
			"These logs set no bound on the loss. %s, or state reward.min and max.")
	}
	return fmt.Sprintf("Plan %s gets %s %s %s. With a tolerance of %s it must lie %s, and %s.", j.referents.Plan.Name,
		Figure(e.Reward.Value), span, j.against(e.Baseline, e.Difference), j.toleranceText(tolerance), rule, outcome), remedy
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
